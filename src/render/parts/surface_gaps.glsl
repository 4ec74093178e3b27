// Each blur pass draws a sharp copy of the solids. This measures the gap from one copy to the next,
// as the matrix (xx, xy, yy) of the squared sides of the box that would fill it, in pixels. The
// alpha is the coverage, by which the rest is weighted.
#include "parts/surface_pass.glsl"

const float WIDEST_GAP = 32.0;

vec4 shade(ivec2 pixel) {
    vec4 near = fetch(near_colors, pixel);
    if (!(near.a > 0.0))
        return vec4(0.0);

    float depth = fetch(near_normals, pixel).w;
    vec3 at = view_at(vec2(pixel), depth);
    vec3 moved = (gap_seconds > 0.0 ? near.rgb * gap_seconds : vec3(0.0)) - gap_position;
    moved = moved * mat3(eye_right, eye_up, eye_forward) + world_vector(at) * mat3(gap_right, gap_up, gap_forward);

    vec2 way = (moved.xy + at.xy * (gap_zoom - perspective * moved.z / depth)) / pixel_width(depth);
    way *= WIDEST_GAP / max(length(way), WIDEST_GAP);
    float lens = min(gap_lens * abs(depth / focus - 1.0) / pixel_width(depth), WIDEST_GAP);

    // Motion pulls the copies apart, so that fewer of them share the lens at any one place.
    lens = sqrt(lens * clamp(4.0 * length(way), lens, 6.0 * lens));
    return vec4(way.x * way.x + lens * lens, -way.x * way.y, way.y * way.y + lens * lens, 1.0) *
           (coverage_in(near.a) * weight);
}
