// What the passes of render/lighting/surface_passes.h have in common: their uniforms and images,
// and the ground's plane.
#include "parts/lighting.glsl"

uniform vec3 ground_centre, ground_normal, ground_color;
uniform float ground_roughness, ground_reflection, ground_radius;
uniform float occlusion, gain, weight;
uniform int catches_shadows, has_host_depths, is_mirror, is_far;
uniform float gap_seconds, gap_lens;
uniform vec3 gap_position, gap_right, gap_up, gap_forward;
uniform float gap_zoom;

uniform sampler2D shadow_maps;
uniform sampler2D materials;
uniform sampler2D limits;
uniform sampler2D near_colors;
uniform sampler2D near_normals;
uniform sampler2D far_colors;
uniform sampler2D far_normals;
uniform sampler2D visibilities;
uniform sampler2D mirror;
uniform sampler2D reflections;
uniform sampler2D host_depths;
uniform sampler2D copies;
uniform sampler2D gaps;

const int GAP_TILE = 8; // pixels

// The alpha of a layer's colours holds the coverage, plus twice the solid's number.
float coverage_in(float alpha) {
    return alpha - 2.0 * floor(0.5 * alpha);
}

// NO_DEPTH where it is not seen, as from below.
float ground_depth(vec2 pixel) {
    float start = dot(seen_at(pixel, 0.0) - ground_centre, ground_normal);
    float fall = dot(world_vector(view_at(pixel, 0.0) - view_at(pixel, 1.0)), ground_normal);
    return HAS_GROUND != 0 && start > 0.0 && fall > 1e-6 ? start / fall : NO_DEPTH;
}

// How much of the ground is left, as it melts into the background.
float ground_fade(vec3 position) {
    vec3 aside = (position - ground_centre) / ground_radius;
    float left = max(1.0 - dot(aside, aside) / 9.0, 0.0);
    left *= left;
    return left * left * left * left;
}

// The mean of `visibilities` over those of 3 x 3 pixels that are at about this depth. `facing` is
// the cosine at which the surface is seen.
vec4 smooth_visibility(ivec2 pixel, float depth, float facing) {
    float strictness = max(facing, 0.1) / (4.0 * pixel_width(depth));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 at = pixel + ivec2(i % 3 - 1, i / 3 - 1);
        float share = max(1.0 - abs(fetch(near_normals, at).w - depth) * strictness, 1e-3);

        // Less is known of a surface that only just reaches into a pixel.
        float coverage = coverage_in(fetch(near_colors, at).a);
        share *= coverage > 0.0 ? coverage * coverage : 1.0;
        sum += share * fetch(visibilities, at);
        total += share;
    }
    return sum / total;
}

vec4 stored(vec3 light, float coverage) {
#ifndef INTERPRETED
    light = min(light * gain, MOST_LIGHT);
#endif
    return vec4(light, 1.0) * (coverage * weight);
}
