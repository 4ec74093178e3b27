// A liquid's surface from its smoothed depth: the normal times the share of the pixel that it
// covers, and the depth.
#include "parts/liquid_ripples.glsl"

uniform sampler2D smoothed;

const float OUTLINE = 0.63;

// Across a step, the depth of the other side does not count.
float slope_of(float before, float own, float after) {
    vec2 steps = vec2(own - before, after - own) * (1.0 / spacing);
    vec2 weights = steps.yx * steps.yx + 1e-6;
    return spacing * dot(steps, weights) / (weights.x + weights.y);
}

vec4 shade(ivec2 pixel) {
    vec3 own = fetch(smoothed, pixel).xyz;
    if (own.x <= 0.0)
        return vec4(0.0);

    vec2 left = fetch(smoothed, pixel - ivec2(1, 0)).xy, right = fetch(smoothed, pixel + ivec2(1, 0)).xy;
    vec2 above = fetch(smoothed, pixel - ivec2(0, 1)).xy, below = fetch(smoothed, pixel + ivec2(0, 1)).xy;
    vec2 inward = 0.5 * vec2(right.y - left.y, above.y - below.y);
    float rise = max(length(inward), 1e-4);
    float coverage = clamp((own.y - OUTLINE) / (1.3 * rise) + 0.5, 0.0, 1.0);

    // Depth for each metre to the right and up.
    vec2 slope = vec2(slope_of(left.x, own.x, right.x), slope_of(below.x, own.x, above.x)) / metres_per_pixel(own.x);

    // The surface turns away at its outline.
    vec3 at = point_of(vec2(pixel), own.x);
    float rim = clamp((1.0 - own.y) / (1.0 - OUTLINE), 0.0, 1.0);
    vec3 normal = normalize(vec3(slope, -1.0 - convergence * dot(slope, at.xy) / at.z));
    normal = normalize(normal - vec3(inward, 0.0) * (1.5 * rim * rim / rise));
    return vec4(rippled(normal, at, own.z) * coverage, own.x);
}
