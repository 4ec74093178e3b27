// A liquid's surface from its smoothed depth: the normal times the share of the pixel that it
// covers, and the depth.
#include "parts/liquid_ripples.glsl"

uniform sampler2D smoothed;

const float OUTLINE = 0.63;

// Across an edge, the depth of the other side does not count.
float slope_of(float before, float own, float after) {
    vec2 steps = vec2(own - before, after - own);
    vec2 weights = steps.yx * steps.yx + 1e-6 * spacing * spacing;
    return dot(steps, weights) / (weights.x + weights.y);
}

// `rise` is that of the outline's measure, for each pixel to the right and down.
vec3 normal_at(ivec2 pixel, float depth, out vec2 rise) {
    vec2 left = fetch(smoothed, pixel - ivec2(1, 0)).xy, right = fetch(smoothed, pixel + ivec2(1, 0)).xy;
    vec2 above = fetch(smoothed, pixel - ivec2(0, 1)).xy, below = fetch(smoothed, pixel + ivec2(0, 1)).xy;
    vec4 inside = vec4(left.y, right.y, above.y, below.y) * step(vec4(left.x, right.x, above.x, below.x), vec4(depth + 3.0 * spacing));
    rise = 0.5 * (inside.yw - inside.xz);

    // Depth for each metre to the right and up.
    vec3 at = point_of(vec2(pixel), depth);
    vec2 slope = vec2(slope_of(left.x, depth, right.x), slope_of(below.x, depth, above.x)) / metres_per_pixel(depth);
    return normalize(vec3(slope, -1.0 - convergence * dot(slope, at.xy) / at.z));
}

vec4 shade(ivec2 pixel) {
    vec3 own = fetch(smoothed, pixel).xyz;
    if (own.x <= 0.0)
        return vec4(0.0);

    vec2 rise;
    vec3 normal = normal_at(pixel, own.x, rise);
    float steepness = max(length(rise), 1e-4);
    float coverage = clamp((own.y - OUTLINE) / (1.3 * steepness) + 0.5, 0.0, 1.0);

    // The surface turns away at its outline.
    float rim = clamp((1.0 - own.y) / (1.0 - OUTLINE), 0.0, 1.0);
    normal = normalize(normal + vec3(-rise.x, rise.y, 0.0) * (1.5 * rim * rim / steepness));
    vec4 surface = vec4(rippled(normal, point_of(vec2(pixel), own.x), own.z) * coverage, own.x);

    // The outline lies within the spheres. Liquid that they hid there is like that just beyond them.
    if (coverage < 1.0) {
        ivec2 beyond = ivec2(vec2(pixel) + 0.5 - rise / steepness * (1.5 + own.y * spacing / metres_per_pixel(own.x)));
        vec3 other = fetch(smoothed, beyond).xyz;
        if (other.x > 0.0 && other.y > OUTLINE) {
            surface.xyz += (1.0 - coverage) * rippled(normal_at(beyond, other.x, rise), point_of(vec2(pixel), other.x), other.z);
            surface = vec4(normalize(surface.xyz), coverage > 0.5 ? own.x : other.x);
        }
    }
    return surface;
}
