/// Ties each particle to a position, by Hooke's law. Set `position` to an attribute to give each
/// particle its own anchor.
/// @lists forces

/// The spring's other end.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The force for each metre of stretch.
/// @unit N/m @min 0
uniform float stiffness = 10.0;

/// The distance at which the spring neither pulls nor pushes.
/// @unit m @min 0
uniform float rest_length = 0.0;

/// At 0 a particle oscillates for ever, and at 1 it settles soonest without overshooting.
/// @min 0
uniform float damping_ratio = 0.0;

void main() {
    // A spring that swings in about three substeps would gain energy without end.
    float stable = min(stiffness, 2.0 * mass / (dt * dt));
    vec3 inward = position - P;
    force += stable * (inward - rest_length * normalize(inward));
    damping += 2.0 * damping_ratio * sqrt(stable / mass);
}
