/// Drags particles toward the air's velocity: the difference decays as e^(-rate t).
/// @lists forces

/// The air's mean velocity.
/// @unit m/s
uniform vec3 velocity = vec3(1.0, 0.0, 0.0);

/// How quickly particles match the air's velocity: high for smoke, low for hail.
/// @unit 1/s @min 0
uniform float rate = 1.0;

/// The most that gusts add or take away, as a fraction of `velocity`. Gusts travel with the air.
/// @min 0
uniform float gusts = 0.0;

/// About how many gusts pass in a second.
/// @unit 1/s @min 0
uniform float frequency = 0.3;

// Waves whose frequencies have no common beat.
const vec3 WAVES = vec3(1.0, 0.382, 2.414);
const vec3 SHARES = vec3(0.45, 0.35, 0.2);

void main() {
    float surge = 0.0;
    if (gusts != 0.0) {
        vec3 rates = frequency * WAVES;
        vec3 now = vec3(phase(rates.x), phase(rates.y), phase(rates.z));
        float delay = dot(P - sceneOrigin, velocity) / max(dot(velocity, velocity), 1e-6);
        surge = gusts * dot(SHARES, sin(radians(360.0) * (now - rates * delay)));
    }
    damping += rate;
    accel += rate * (1.0 + surge) * velocity;
}
