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

vec4 shade(ivec2 pixel) {
    vec3 own = fetch(rough, pixel).xyz;
    float metres = float(stride) * metres_per_pixel(own.x);
    if (own.x <= 0.0 || (stride > 1 && metres >= DEPTH_REACH * spacing))
        return vec4(own, 0.0);

    vec2 strengths = clamp(2.0 - metres * (2.0 / spacing) / vec2(DEPTH_REACH, OUTLINE_REACH), 0.0, 1.0);
    strengths = max(strengths, stride == 1 ? 1.0 : 0.0);
    float limit = STEEPEST * metres, per_range = 1.0 / (RANGE * spacing);

    vec3 change = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 offset = stride * ivec2(i == 3 ? -1 : i == 1 ? 0 : 1, i == 0 ? 0 : 1);
        vec3 a = fetch(rough, pixel + offset).xyz;
        vec3 b = fetch(rough, pixel - offset).xyz;
        vec3 gaps = (a + b) * 0.5 - own;
        gaps.x = min(a.x, b.x) > 0.0 ? min(gaps.x, limit) * clamp(gaps.x * per_range + 2.0, 0.0, 1.0) : limit;
        change += gaps * (i < 2 ? 0.25 : 0.125);
    }
    return vec4(own + change * strengths.xyx, 0.0);
}
