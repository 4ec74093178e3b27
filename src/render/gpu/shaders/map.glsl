// A crowd's ground, goals and overlays, as in render/software/crowd_map.c. Positions are in cells.
#include "screen.glsl"
#include "view.glsl"

#ifdef FRAGMENT
uniform sampler2D costs;
uniform sampler2D words; // as four bytes
uniform sampler2D goals; // a row for each: its centre and half size, and then its radius
uniform sampler2D overlay;
uniform sampler2D host_depths;
uniform vec2 map_size;
uniform int goal_count;
uniform float per_cell;
uniform int shows_density, shows_pressure, shows_flow, has_host_depths;

out vec4 result;

const float STROKE_SPACING = 22.0; // pixels

const vec4 ground_light = vec4(0.004, 0.006, 0.012, 0.0);
const vec4 rough_light = vec4(0.012, 0.05, 0.026, 0.6);
const vec4 wall_light = vec4(0.075, 0.082, 0.11, 1.0);
const vec4 goal_light = vec4(0.5, 2.2, 0.9, 1.0);
const vec4 flow_light = vec4(0.35, 0.4, 0.45, 0.8);
const vec4 density_light = vec4(0.02, 0.3, 0.22, 0.5);
const vec4 pressure_light = vec4(1.1, 0.09, 0.02, 1.0);

bool is_on_map(vec2 at) {
    return all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, map_size));
}

// 0 for a wall, and -1 off the map.
float cost_at(vec2 at) {
    return is_on_map(at) ? texelFetch(costs, ivec2(at), 0).r : -1.0;
}

vec4 cell_light(vec2 at) {
    float cost = cost_at(at);
    return cost < 0.0 ? vec4(0.0) : cost == 0.0 ? wall_light : mix(rough_light, ground_light, 1.0 / cost);
}

vec4 terrain_light(vec2 at, float pixel) {
    vec2 corner = floor(at + 0.5);
    vec2 share = clamp((at - corner) / min(pixel, 1.0) + 0.5, 0.0, 1.0);
    return mix(mix(cell_light(corner - 1.0), cell_light(corner - vec2(0.0, 1.0)), share.x),
               mix(cell_light(corner - vec2(1.0, 0.0)), cell_light(corner), share.x), share.y);
}

// The bits of a cell's word are those of solvers/crowd/navigation/nav_grid.h.
float goal_coverage(vec2 at, float pixel) {
    int first = 0;
    int end = goal_count;
    if (end > MAX_OUTLINED_GOALS) {
        uvec4 bytes = uvec4(255.0 * texelFetch(words, ivec2(at), 0) + 0.5) << uvec4(0u, 8u, 16u, 24u);
        uint word = bytes.x | bytes.y | bytes.z | bytes.w;
        first = int(word >> HEADING_X_SHIFT) % MOTE_CROWD_MAX_GOALS;
        end = (word & uint(IN_GOAL)) != 0u ? first + 1 : first;
    }

    float coverage = 0.0;
    for (int i = first; i < end; i++) {
        vec4 box = texelFetch(goals, ivec2(0, i), 0);
        vec2 outside = abs(at - box.xy) - box.zw;
        float edge = min(outside.x, outside.y) > 0.0 ? length(outside) : max(outside.x, outside.y);
        edge -= texelFetch(goals, ivec2(1, i), 0).r;
        coverage = max(coverage, max(1.0 - abs(edge) / (1.2 * pixel), edge < 0.0 ? 0.04 : 0.0));
    }
    return coverage;
}

float stroke_coverage(vec2 at, float pixel) {
    float side = ceil(STROKE_SPACING * pixel);
    vec2 centre = (floor(at / side) + 0.5) * side;
    vec2 heading = is_on_map(centre) ? texelFetch(overlay, ivec2(centre), 0).zw : vec2(0.0);

    vec2 offset = at - centre;
    float along = dot(offset, heading) / (0.8 * side) + 0.5;
    float aside = abs(offset.x * heading.y - offset.y * heading.x) / pixel;
    if (along < 0.0 || along > 1.0 || heading == vec2(0.0))
        return 0.0;
    return along * along * clamp(0.6 + along - aside, 0.0, 1.0);
}

vec2 density_and_pressure(vec2 at) {
    vec2 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = texelFetch(overlay, ivec2(at) + ivec2(i % 2, i / 2), 0).xy;
    return mix(mix(corners[0], corners[1], fract(at.x)), mix(corners[2], corners[3], fract(at.x)), fract(at.y));
}

vec4 light_at(vec2 at, float pixel) {
    vec4 light = terrain_light(at, pixel);
    if (cost_at(at) <= 0.0)
        return light;

    light += goal_light * goal_coverage(at, pixel);
    if (shows_flow != 0)
        light += flow_light * stroke_coverage(at, pixel);
    if (shows_density != 0)
        light += density_light * density_and_pressure(at).x;
    if (shows_pressure != 0)
        light += pressure_light * pow(max(density_and_pressure(at).y, 1e-9), 2.0);
    return light;
}

void main() {
    vec2 metres = (gl_FragCoord.xy - framebuffer_size / 2.0) / pixels_per_metre;
    vec3 aside = eye_right * metres.x - eye_up * metres.y;
    vec3 origin = perspective != 0 ? eye_position : eye_position + aside;
    vec3 ray = perspective != 0 ? eye_forward + aside : eye_forward;
    float depth = -origin.z / ray.z;

    // A floor of the host's in the map's own plane does not hide it.
    float limit = has_host_depths != 0 ? 1.01 * texelFetch(host_depths, ivec2(gl_FragCoord.xy), 0).r : FARTHEST;
    result = vec4(0.0);
    if (depth > 0.0 && depth < min(limit, FARTHEST))
        result = light_at((origin.xy + depth * ray.xy) * per_cell, divisor_at(depth) / pixels_per_metre * per_cell);
    result.a = min(result.a, 1.0);
}
#endif
