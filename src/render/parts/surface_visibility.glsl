// What solids leave of the light on the nearest surface in each pixel: of the ambient light, and of
// each of the first three lights. Nine patterns of samples tile the picture, so that the mean of
// any 3 x 3 pixels has no noise.
#include "parts/surface_pass.glsl"

const float GOLDEN_ANGLE = 2.3999632;
const int SHADOW_TAPS = 8;
const float WIDEST_PENUMBRA = 0.016; // a radius, as a share of a shadow map's side
const float WIDEST_OCCLUSION = 0.16; // a radius, in picture heights

vec2 turned(vec2 v, float angle) {
    return v.x * vec2(cos(angle), sin(angle)) + v.y * vec2(-sin(angle), cos(angle));
}

// The horizon is sought in three directions (Bavoil, Sainz and Dimitrov, "Image-Space Horizon-Based
// Ambient Occlusion", 2008). The steps grow, and each ignores what is much further off than its own
// length, so the gaps between grains darken as well as the floor under a ball.
float openness(vec2 pixel, vec3 at, vec3 normal, vec2 heading, float phase) {
    float widest = max(WIDEST_OCCLUSION * 2.0 * picture_centre.y, 4.0);
    float growth = sqrt(sqrt(widest / 1.5));
    float first = 1.5 * exp(phase * log(growth));
    float width = pixel_width(at.z);

    float hidden = 0.0;
    for (int way = 0; way < 3; way++) {
        vec2 direction = turned(heading, 2.0943951 * float(way));
        float horizon = 0.0, radius = first;
        for (int i = 0; i < 4; i++) {
            vec2 other = clamp(floor(pixel + direction * radius + 0.5), vec2(0.0), 2.0 * picture_centre);
            vec3 to = view_at(other, min(fetch(near_normals, ivec2(other)).w, NO_DEPTH)) - at;
            float gap = sqrt(dot(to, to)) + 0.5 * width;
            float nearness = clamp(1.5 - gap / (3.0 * radius * width), 0.0, 1.0) * (1.0 - radius / widest);
            horizon = max(horizon, (dot(to, normal) / gap - 0.1) * nearness);
            radius *= growth;
        }
        hidden += horizon;
    }
    return max(1.0 - occlusion * 0.45 * hidden, 0.0);
}

// How far a solid is above the surface's plane, some texels aside.
float blocker_gap(ShadowPoint point, vec2 aside) {
    vec2 here = vec2(point.x, point.y), middle = vec2(point.middle_x, point.middle_y);
    vec2 texel = floor(clamp(here + aside, -point.reach, point.reach) + middle + 0.5);
    float plane = point.height + dot(texel - middle - here, vec2(point.slope_x, point.slope_y));
    return fetch(shadow_maps, ivec2(texel)).r - max(plane, 0.0);
}

// The blockers' mean distance gives the penumbra's width (Fernando, "Percentage-Closer Soft
// Shadows", 2005). A wider filter needs more slack, as surfaces are not flat. Only a solid is in the
// maps, and must be lifted clear of its own shadow.
float lit_share(int index, bool is_solid, vec3 position, vec3 normal, float width, vec2 heading, float phase) {
    Incident light = incidentLight(0, index, position);
    vec3 side = dot(normal, light.direction) < 0.0 ? -normal : normal;
    float slack = shadowPoint(0, index, position, side).texel + 0.5 * width;
    ShadowPoint point = shadowPoint(0, index, position + side * (is_solid ? slack : 0.0), side);
    float widest = max(WIDEST_PENUMBRA * shadow_side, 1.0);

    float gaps = 0.0, count = 0.0;
    for (int i = 0; i < SHADOW_TAPS; i++) {
        float radius = (float(i) + phase) / float(SHADOW_TAPS);
        radius *= radius * widest;
        float gap = blocker_gap(point, turned(heading, GOLDEN_ANGLE * float(i)) * radius);

        // Only a blocker whose penumbra reaches this far counts.
        bool blocks = gap > slack && gap * light.spread > 0.5 * (radius - 1.5) * point.texel;
        gaps += blocks ? gap : 0.0;
        count += blocks ? 1.0 : 0.0;
    }
    if (count == 0.0)
        return 1.0;

    float penumbra = clamp(gaps / count * light.spread / point.texel, 0.8, widest);
    float blocked = 0.0;
    for (int i = 0; i < SHADOW_TAPS; i++) {
        float radius = penumbra * sqrt((float(i) + phase) / float(SHADOW_TAPS));
        float gap = blocker_gap(point, turned(heading, GOLDEN_ANGLE * float(i)) * radius);
        blocked += gap > 0.5 * slack + 0.3 * radius * point.texel ? 1.0 : 0.0;
    }
    return 1.0 - blocked / float(SHADOW_TAPS) * shadowFade(0, index, point);
}

vec4 shade(ivec2 pixel) {
    vec2 here = vec2(pixel);
    vec4 nearest = fetch(near_normals, pixel);
    bool is_solid = fetch(near_colors, pixel).a > 0.0;
    vec3 position = seen_at(here, nearest.w);
    vec4 result = vec4(1.0);
    if (!is_solid && !(HAS_GROUND != 0 && nearest.w < NO_DEPTH && ground_fade(position) > 0.01))
        return result;

    vec3 normal = is_solid ? unit(nearest.xyz) : ground_normal * mat3(eye_right, eye_up, eye_forward);
    vec2 cell = here - 3.0 * floor((here + 0.5) / 3.0);
    float pattern = cell.x + 3.0 * cell.y;
    float phase = fract((4.0 * pattern + 0.5) / 9.0);
    vec2 heading = turned(vec2(1.0, 0.0), 0.69813170 * pattern);

    if (occlusion > 0.0)
        result.x = openness(here, view_at(here, nearest.w), normal, turned(vec2(1.0, 0.0), 0.23271057 * pattern), phase);
    for (int i = 0; i < min(LIGHT_COUNT, 3); i++)
        if (hasBit(casting_lights, i))
            result[i + 1] = lit_share(i, is_solid, position, world_vector(normal), pixel_width(nearest.w), heading, phase);
    return result;
}
