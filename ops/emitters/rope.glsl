/// Emits a chain of particles at time 0, for `constraints` to hold together. Their `uv.x` runs from
/// 0 to 1.
/// @lists emit

/// The number of particles in the rope.
/// @fixed @min 2 @max 1000000
uniform int count = 50;

/// The position of the rope's first particle.
/// @unit m
uniform vec3 from = vec3(0.0);

/// The position of the rope's last particle.
/// @unit m
uniform vec3 to = vec3(1.0, 0.0, 0.0);

/// How far the rope's middle starts below the line between its ends, which gives it slack.
/// @unit m
uniform float sag = 0.0;

// P starts as uv.
void main() {
    P = mix(from, to, P.x) - vec3(0.0, 4.0 * sag * P.x * (1.0 - P.x), 0.0);
}
