// Ripples that are finer than a liquid's particles: a sum of waves in space, each of which bends the
// next.
#include "parts/liquid_view.glsl"

uniform vec3 wave_vectors[6]; // radians for each metre, in the camera's frame
uniform float wave_phases[6]; // at the camera

const float RIPPLE_SLOPE = 0.09;

// The slope, and the height up to 1.
vec4 waves_at(vec3 at) {
    vec4 sum = vec4(0.0);
    float bend = 0.0, pixel = metres_per_pixel(at.z);
    for (int i = 0; i < 6; i++) {
        float frequency = length(wave_vectors[i]);
        float wave = sin(dot(at, wave_vectors[i]) + wave_phases[i] + bend);
        bend = 1.3 * wave - 0.5 * bend;
        sum += vec4(wave_vectors[i] / frequency, 1.0 / 3.0) * (wave * clamp(2.0 - 1.5 * frequency * pixel, 0.0, 1.0));
    }
    return sum;
}

vec3 rippled(vec3 normal, vec3 at, float height) {
    vec3 slope = waves_at(at).xyz * (RIPPLE_SLOPE * height);
    return normalize(normal - slope + normal * dot(normal, slope));
}
