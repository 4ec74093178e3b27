/// Adds turbulence with curl noise, a swirling field that has no sources or sinks.
/// @lists forces

/// The force's typical magnitude.
/// @unit N
uniform float strength = 1.0;

/// The noise's spatial frequency. An eddy is about 1 / frequency across.
/// @unit 1/m @min 0
uniform float frequency = 1.0;

/// How fast the noise pattern scrolls; 0 holds it still.
/// @unit eddies/s
uniform float drift = 0.3;

/// Picks another pattern for the same scene seed.
uniform uint seed = 0u;

// In the noise's own units. It repeats along y, so the drift can wrap without a seam.
const float EDDY = 1.0 / 3.0;
const float PERIOD = 768.0;
const float TURN = 6.283185307179586;

void main() {
    vec3 corner = sceneOrigin * (frequency * EDDY);
    if (loopSeconds() > 0.0) {
        // Round a circle, the noise comes back with no cross-fade, and keeps its pace.
        float angle = TURN * phase(1.0 / loopSeconds());
        float radius = drift * EDDY * loopSeconds() / TURN;
        corner -= radius * vec3(0.8 * cos(angle), sin(angle), 0.6 * cos(angle));
    } else {
        corner.y -= PERIOD * phase(drift * (EDDY / PERIOD));
    }
    vec3 at = P * (frequency * EDDY) - corner;
    force += strength * curlNoise(at, sceneSeed + seed * 0x9e3779b9u);
}
