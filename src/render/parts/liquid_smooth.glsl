// One round of smoothing a liquid's depth (x; 0 where there is none), its outline (y), and the
// height of its ripples (z).
//
// This is the narrow-range filter of Truong and Yuksel (2018). Depths far behind are clamped, which
// rounds edges, and those far in front are left out together with the opposite sample. Here the
// test is on the mean of each such pair, so that a plane stays a plane at any slope. Rounds with
// ever shorter strides add up to a Gaussian, and each fades out where its stride is too long in
// metres, so that the surface is the same at any picture size and never jumps as it moves.
#include "parts/liquid_view.glsl"

uniform int stride;
uniform sampler2D rough;

// In spacings.
const float DEPTH_REACH = 2.0;
const float OUTLINE_REACH = 0.9;
const float RANGE = 1.2;

const float STEEPEST = 0.9; // a gap, over the stride

float strength(float reach, float metres) {
    return clamp(2.0 - metres * (2.0 / (reach * spacing)), 0.0, 1.0);
}

vec4 shade(ivec2 pixel) {
    vec3 own = fetch(rough, pixel).xyz;
    float metres = float(stride) * metres_per_pixel(own.x);
    vec2 strengths = vec2(strength(DEPTH_REACH, metres), strength(OUTLINE_REACH, metres));
    if (stride == 1)
        strengths = vec2(1.0);
    if (own.x > 0.0 && strengths.x > 0.0) {
        vec3 change = vec3(0.0);
        for (int i = 0; i < 4; i++) {
            ivec2 offset = stride * ivec2(i == 3 ? -1 : i == 1 ? 0 : 1, i == 0 ? 0 : 1);
            vec3 a = fetch(rough, pixel + offset).xyz;
            vec3 b = fetch(rough, pixel - offset).xyz;
            vec3 mean = (a + b) * 0.5;
            float gap = min(a.x, b.x) > 0.0 ? mean.x - own.x : 1e30;

            // What is far behind is outside the outline too.
            float ranges = gap * (1.0 / (RANGE * spacing));
            float inside = mean.y - 0.5 * clamp(ranges - 1.0, 0.0, 1.0) * min(a.y, b.y);
            float weight = clamp(ranges + 2.0, 0.0, 1.0) * (i < 2 ? 0.25 : 0.125);
            change += weight * vec3(min(gap, STEEPEST * metres), inside - own.y, mean.z - own.z);
        }
        own += change * strengths.xyx;
    }
    return vec4(own, 0.0);
}
