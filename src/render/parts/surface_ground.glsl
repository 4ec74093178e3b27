// Lights the ground, in the part of each pixel that the solids leave.
#include "parts/surface_pass.glsl"

vec4 shade(ivec2 pixel) {
    vec2 here = vec2(pixel);
    float depth = ground_depth(here);
    vec3 position = seen_at(here, depth);
    float open = 1.0 - coverage_in(fetch(near_colors, pixel).a) - coverage_in(fetch(far_colors, pixel).a);
    float coverage = open * ground_fade(position);
    if (!(depth < NO_DEPTH && coverage > 1e-4 && depth <= 1.0001 * fetch(limits, pixel).r))
        return vec4(0.0);

    vec3 to_eye = direction_to_eye(here);
    float facing = dot(to_eye, ground_normal);
    Surface surface = Surface(position, ground_normal, to_eye, ground_color, 1.0, 0.0, 0.0);
    vec4 visibility = HAS_SOLIDS != 0 ? smooth_visibility(pixel, depth, facing) : vec4(1.0);
    vec3 light = shade_surface(surface, visibility);
    if (catches_shadows != 0) {
        float shadow = 1.0 - meanOf(light) / max(meanOf(light_surface(surface, vec4(1.0), false)), 1e-12);
        return stored(vec3(0.0), coverage * clamp(shadow, 0.0, 1.0));
    }

    vec4 result = stored(light, coverage);
    if (HAS_SOLIDS != 0 && ground_reflection > 0.0) {
        // The mirror's picture is half the size, and upside down.
        vec2 at = 0.5 * (here - picture_centre) * vec2(1.0, -1.0) + 0.5 * floor(picture_centre);
        vec4 mirrored = interpolate(reflections, at);
        float grazing = (1.0 - facing) * (1.0 - facing);
        float share = ground_reflection * (1.0 + (1.0 - ground_reflection) * grazing);
        result.rgb += share * (mirrored.rgb * result.a - mirrored.a * result.rgb);
    }
    return result;
}
