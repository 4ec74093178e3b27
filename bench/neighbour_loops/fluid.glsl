/// Only the first of a fluid's two sweeps: the density, by Wendland's kernel.
/// @lists forces

uniform float spacing;

void main() {
    float reach = 2.0 * spacing;
    float density = 0.0;
    for (uint other : neighbours(reach)) {
        float within = distance(TDIn_P(0, other), P);
        float rest = (reach - within) * (reach - within);
        density += rest * (0.25 * reach + within) * rest;
    }
    accel.y += density;
}
