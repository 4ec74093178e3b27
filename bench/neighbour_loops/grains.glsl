/// Grains with sliding friction alone. They keep no memory of their contacts, so they cannot rest.
/// @lists forces

uniform float radius;
uniform float stiffness = 1e4;
uniform float loss = 10.0;
uniform float friction = 0.5;

void main() {
    for (uint other : neighbours(2.0 * radius)) {
        vec3 offset = TDIn_P(0, other) - P;
        vec3 relative = TDIn_vel(0, other) - vel;
        float gap = length(offset);
        vec3 normal = offset * (1.0 / max(gap, 1e-12));
        float separating = dot(relative, normal);
        float load = max(stiffness * (2.0 * radius - gap) - loss * separating, 0.0);

        vec3 shear = loss * (relative - separating * normal);
        accel += shear * min(friction * load / length(shear), 1.0) - normal * load;
    }
}
