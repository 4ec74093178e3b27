// How an image pass lights a surface. It starts with light_uniforms, and with the images of the
// haze and the environment. render/lighting/lighting.h describes those, and the definitions.
#include "parts/light_uniforms.glsl"
#include "parts/light_sources.glsl"
#include "parts/reflectance.glsl"

uniform sampler2D haze_table;
uniform sampler2D environment_map;

#include "parts/haze_layout.glsl"
#define hazeAt(haze, word) fetch(haze_table, ivec2((word) & (HAZE_WIDTH - 1), (word) >> 9)).r
#include "parts/haze_lookup.glsl"

const float NO_DEPTH = 1e15;

// The camera's frame is to the right, up and away.

vec3 world_vector(vec3 v) {
    return eye_right * v.x + eye_up * v.y + eye_forward * v.z;
}

float pixel_width(float depth) {
    return (perspective > 0.0 ? depth : 1.0) / pixels_per_metre;
}

vec3 view_at(vec2 pixel, float depth) {
    vec2 aside = (pixel - picture_centre) * vec2(1.0, -1.0) * pixel_width(depth);
    return vec3(aside - lens_offset * (depth / focus - 1.0), depth);
}

vec3 seen_at(vec2 pixel, float depth) {
    return eye_position + world_vector(view_at(pixel, depth));
}

vec3 direction_to_eye(vec2 pixel) {
    return -unit(world_vector(vec3((pixel - picture_centre) * vec2(1.0, -1.0) * (perspective / pixels_per_metre), 1.0)));
}

#if HAS_ENVIRONMENT
// See render/lighting/environment.h.
vec3 environment_level(vec3 direction, int level) {
    vec3 own = direction * mat3(sky_side, sky, cross(sky_side, sky));
    own /= max(abs(own.x) + abs(own.y) + abs(own.z), 1e-6);
    vec2 at = own.y >= 0.0 ? own.xz : (1.0 - abs(own.zx)) * (2.0 * step(0.0, own.xz) - 1.0);

    int side = max(ENVIRONMENT_SIDE >> level, ENVIRONMENT_SIDE / 8);
    at = (0.5 + 0.4999 * at) * float(side - 1) + vec2(0, 2 * (ENVIRONMENT_SIDE - (ENVIRONMENT_SIDE >> level)));
    return environment_gain * interpolate(environment_map, at).rgb;
}

vec3 environment(vec3 direction, float roughness) {
    float level = min(4.0 * roughness, 2.999);
    return mix(environment_level(direction, int(level)), environment_level(direction, int(level) + 1), fract(level));
}

#define irradiance(normal) environment_level(normal, 4)
#else
#define environment(direction, roughness) studioRadiance(0, direction, roughness)
#define irradiance(normal) studioIrradiance(0, normal)
#endif

// What soft matter leaves of one of the first three lights. From outside the haze's grid, that is
// the same as where the ray enters it.
vec3 through_haze(int index, vec3 position, Incident light) {
    vec3 at = inHazeGrid(0, position);
    vec3 per_cell = 1.0 / mix(light.direction, vec3(1e-6), lessThan(abs(light.direction), vec3(1e-6)));
    vec3 to_low = -at * per_cell, to_high = (hazeVector(0, HAZE_COUNTS) - 1.0 - at) * per_cell;
    vec3 nearer = min(to_low, to_high), further = max(to_low, to_high);
    float enters = max(max(nearer.x, nearer.y), max(nearer.z, 0.0));
    float leaves = min(min(further.x, further.y), min(further.z, light.reach * hazeAt(0, HAZE_PER_METRE)));
    if (!(enters < leaves))
        return vec3(1.0);

    float depth = planeAt(0, index, cornersAt(0, at + light.direction * enters));
    return exp(-min(depth * hazeVector(0, HAZE_TINT), 60.0));
}

Incident from_lamp(int lamp, vec3 position) {
    int first = HAZE_LAMPS + lamp * LAMP_WORDS;
    return fromBall(hazeVector(0, first) - position, hazeAt(0, first + 3), hazeVector(0, first + 4));
}

// A lamp that is large and near lights what faces away from its centre too.
vec3 lamp_light(int lamp, Surface surface) {
    Incident light = from_lamp(lamp, surface.position);
    return directLight(surface, light) + 0.3 * light.spread * light.spread * light.color * matteColor(surface);
}

// `visibility` has the share of the ambient light that solids leave it, and then that of each of
// the first three lights.
vec3 light_surface(Surface surface, vec4 visibility, bool is_in_haze) {
    // What hides the sky has much the same colour, and gives some of the light back.
    float open = visibility.x;
    vec3 bounced = open / (1.0 - 0.7 * (1.0 - open) * min(matteColor(surface), 1.0));
    vec3 sum = indirectLight(surface, irradiance(surface.normal) * bounced,
                             environment(mirrorDirection(surface), surface.roughness) * open * open);

    for (int i = 0; i < LIGHT_COUNT; i++) {
        Incident light = incidentLight(0, i, surface.position);
        light.color *= i < 3 ? visibility[min(i + 1, 3)] : 1.0;
        if (is_in_haze && hasBit(HAZE_SHADING, i))
            light.color *= through_haze(i, surface.position, light);
        sum += directLight(surface, light);
    }
    for (int i = 0; i < LAMP_COUNT; i++)
        sum += lamp_light(i, surface) * bounced;
    return sum;
}

vec3 shade_surface(Surface surface, vec4 visibility) {
    return light_surface(surface, visibility, true);
}
