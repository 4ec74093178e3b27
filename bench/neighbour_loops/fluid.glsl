/// Only the first of a fluid's two sweeps: the density.
/// @lists forces

uniform float spacing;

void main() {
    float reach = 1.8 * spacing;
    float density = 0.0;
    for (uint other : neighbours(reach)) {
        vec3 offset = TDIn_P(0, other) - P;
        float u = 1.0 - dot(offset, offset) * (1.0 / (reach * reach));
        float square = u * u;
        density += square * u * (0.84 + square * square);
    }
    accel.y += density;
}
