/// Stirs points with the curl of a noise field, which has no sources and no sinks.
/// @lists forces

/// The typical force.
/// @unit N
uniform float strength = 1.0;

/// Higher gives smaller eddies.
/// @unit 1/m @min 0
uniform float frequency = 1.0;

/// How fast the pattern moves on; 0 holds it still.
/// @unit eddies/s
uniform float drift = 0.1;

/// Picks another pattern for the same scene seed.
uniform uint seed = 0u;

// The field repeats along y at this distance, so the drift can wrap without a seam.
const float PERIOD = 768.0;

void main() {
    vec3 at = P * frequency;
    at.y += PERIOD * phase(drift / PERIOD);
    force += strength * curlNoise(at, sceneSeed + seed * 0x9e3779b9u);
}
