// Lights one layer of the solids' surface buffer.
#include "parts/surface_pass.glsl"

vec4 shade(ivec2 pixel) {
    vec4 color = is_far != 0 ? fetch(far_colors, pixel) : fetch(near_colors, pixel);
    if (!(color.a > 0.0))
        return vec4(0.0);

    vec4 normal = is_far != 0 ? fetch(far_normals, pixel) : fetch(near_normals, pixel);
    int solid = int(0.5 * color.a);
    vec4 finish = fetch(materials, ivec2(solid, 0));

    // Normals that disagree have a shorter mean, and blur the highlights as roughness does.
    float scatter = 2.0 * max(0.99 - length(normal.xyz), 0.0);
    Surface surface = Surface(seen_at(vec2(pixel), normal.w), unit(world_vector(normal.xyz)),
                              direction_to_eye(vec2(pixel)), color.rgb,
                              min(sqrt(finish.x * finish.x + scatter), 1.0), finish.y, finish.w);

    vec4 visibility = vec4(1.0);
    float coverage = coverage_in(color.a) * fetch(materials, ivec2(solid, 1)).x;
    if (is_mirror != 0) {
        float height = dot(surface.position - ground_centre, ground_normal) / ground_radius;
        coverage *= height > 0.0 ? 1.0 / (1.0 + 40.0 * height * height) : 0.0;
    } else {
        visibility = smooth_visibility(pixel, normal.w, dot(surface.normal, surface.to_eye));
    }
    return stored(shade_surface(surface, visibility) + color.rgb * finish.z, coverage);
}
