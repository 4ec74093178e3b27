// Shades a liquid over the picture behind it.
#include "parts/lighting.glsl"
#include "parts/liquid_ripples.glsl"

uniform vec3 background;
uniform float clarity, middle_depth;
uniform float body_scale; // its pixels for each of the picture's
uniform float gain;       // on the liquid's own light
uniform float exposure;
uniform int is_transparent, has_backdrop, has_curve, has_layers;

uniform sampler2D surface_image;
uniform sampler2D smoothed;
uniform sampler2D body;
uniform sampler2D foam;
uniform sampler2D spray;
uniform sampler2D solid_depths;
uniform sampler2D near_colors; // these two as in render/lighting/surface_passes.h
uniform sampler2D near_normals;
uniform sampler2D backdrop;
uniform sampler2D behind;

const float REFRACTIVE_INDEX = 1.333;
const float LEAST_GLINT = 0.07; // radians; a narrower one would sparkle

// In spacings.
const float LONGEST_REFRACTION = 10.0;
const float LEAST_THICKNESS = 4.0; // so that drops and sheets have some colour

float least(vec3 v) {
    return min(min(v.x, v.y), v.z);
}

// The share of unpolarised light that is reflected, by the Fresnel equations.
float reflectance(float cosine) {
    float inside = sqrt(1.0 - (1.0 - cosine * cosine) / (REFRACTIVE_INDEX * REFRACTIVE_INDEX));
    vec2 outer = vec2(cosine, inside), inner = REFRACTIVE_INDEX * outer.yx;
    vec2 amplitudes = (outer - inner) / (outer + inner);
    return 0.5 * dot(amplitudes, amplitudes);
}

// Water mirrors a few hundredths of the light, so it looks like water only under a sky that is far
// brighter than the things below it. The built-in studio has none, and so gains one with clouds.
vec3 daylight(vec3 direction) {
    float up = dot(direction, sky);
    vec2 at = vec2(dot(direction, sky_side), dot(direction, cross(sky_side, sky))) / (max(up, 0.0) + 0.45);
    float clouds = sin(4.5 * at.x + 1.4 * sin(3.5 * at.y)) + sin(7.0 * at.y + 1.0 + sin(2.5 * at.x));
    vec3 light = mix(vec3(1.0, 3.0, 5.5), vec3(19.0, 25.0, 29.0), smoothstep(0.2, 1.7, clouds));
    return light * (meanOf(ambient) * smoothstep(0.0, 0.45, up));
}

void add_light(Incident light, vec3 normal, vec3 mirror, inout vec3 falling, inout vec3 mirrored) {
    float spread = light.spread * light.spread + LEAST_GLINT * LEAST_GLINT;
    falling += light.color * (0.5 + 0.3 * dot(normal, light.direction));
    mirrored += light.color * (exp2(max(2.9 * (dot(mirror, light.direction) - 1.0) / spread, -30.0)) / spread);
}

// The light that falls on the liquid, which spreads within it; and that which it mirrors.
vec3 light_at(vec3 at, vec3 normal, out vec3 mirrored) {
    vec3 position = eye_position + world_vector(at);
    vec3 mirror = world_vector(reflect(ray_to(at), normal));
    vec3 falling = irradiance(sky);
    mirrored = environment(mirror, 0.0) + (HAS_ENVIRONMENT != 0 ? vec3(0.0) : daylight(mirror));

    for (int i = 0; i < LIGHT_COUNT; i++)
        add_light(incidentLight(0, i, position), world_vector(normal), mirror, falling, mirrored);
    for (int i = 0; i < LAMP_COUNT; i++)
        add_light(from_lamp(i, position), world_vector(normal), mirror, falling, mirrored);
    return falling;
}

// Of the nearest solid that touches a pixel.
float nearest_at(vec2 pixel) {
    if (has_layers != 0)
        return min(fetch(near_normals, ivec2(pixel + 0.5)).w, NO_DEPTH);
    return min(fetch(solid_depths, ivec2(pixel + 0.5)).x, NO_DEPTH);
}

// Where the refracted ray ends. It stops at a solid, and does not see one in front of the liquid.
vec2 refracted_pixel(vec3 at, vec3 normal, float thickness) {
    vec3 bent = refract(ray_to(at), normal, 1.0 / REFRACTIVE_INDEX);
    float travel = thickness / (1.0 + thickness / (LONGEST_REFRACTION * spacing));
    for (int i = 0; i < 2; i++)
        travel = clamp(nearest_at(pixel_of(at + bent * travel)) - at.z, 0.0, travel);
    return pixel_of(at + bent * travel);
}

// The light that the film curve shows as this colour.
vec3 light_of(vec3 color) {
    vec3 shown = min(color, 0.9);
    return (has_curve != 0 ? sqrt(0.0625 + shown / (1.0 - shown)) - 0.25 : color) / exposure;
}

// `own` is the light that leaves the surface, and `passing` the share of what is behind.
vec4 over_picture(vec3 own, vec3 passing, vec2 source, float focusing) {
    vec4 seen = interpolate(behind, source) * vec4(vec3(focusing), 1.0);

    // A plain background shows through the coverage, which has no colour, so only its tint is added.
    float open = is_transparent != 0 ? meanOf(passing) : least(passing);
    vec3 beyond = background;
    if (has_backdrop != 0) {
        beyond = interpolate(backdrop, source).rgb;
        open = 0.0;
    }
    own += (passing - open) * light_of(beyond) * (1.0 - seen.a);
    return vec4(gain * own + passing * seen.rgb, 1.0 - open * (1.0 - seen.a));
}

// The light of foam and spray, which much of the sky lights too.
vec3 whitened(vec3 falling) {
    return falling + 2.0 * ambient;
}

// Foam and spray hold an amount, and that times a measure of its depth.
float mean_depth(vec2 sums) {
    return middle_depth * (1.0 + sums.y / max(sums.x, 1e-6));
}

// How much of either still shows at the surface.
float unhidden(vec2 sums, float surface_depth) {
    return exp2(-clamp((mean_depth(sums) - surface_depth - spacing) / (0.2 * clarity), 0.0, 30.0));
}

vec4 liquid_at(vec2 pixel, float depth, vec3 normal, float ripples) {
    vec3 at = point_of(pixel, depth), ray = ray_to(at);
    vec2 body_pixel = (pixel + 0.5) * body_scale - 0.5;
    vec4 amounts = interpolate(body, body_pixel);
    vec3 absorption = amounts.rgb / max(amounts.a, 1e-20);
    float thickness = amounts.a * clarity;
    vec2 source = refracted_pixel(at, normal, thickness);

    float gap = (nearest_at(source) - depth) / ray.z;
    float immersed = clamp((thickness - gap) / (4.0 * spacing) + 1.5, 0.0, 1.0);
    thickness = clamp(gap, 0.0, thickness);

    // Ripples focus the light into a net, on solids and in the liquid itself.
    float net = exp2(-7.0 * abs(waves_at(0.75 * point_of(source, depth + thickness * ray.z)).w));
    net = (net - 0.2) * min(ripples * thickness / (3.0 * spacing + thickness), 1.0);
    float lacking = max(1.0 - thickness / (2.0 * LEAST_THICKNESS * spacing), 0.0);
    thickness += LEAST_THICKNESS * spacing * lacking * lacking;
    float lengths = min(thickness / clarity, 30.0);
    float unscattered = exp2(-lengths);
    vec3 passing = exp2(max(-lengths * (absorption - least(absorption) + 1.0), -40.0));

    vec3 mirrored;
    vec3 falling = light_at(at, normal, mirrored);
    vec3 scattered = falling * exp2(absorption * (0.7 * unscattered - 1.45)) * ((1.0 - unscattered) * (1.0 + 0.5 * net));
    float reflected = reflectance(clamp(-dot(ray, normal), 0.0, 1.0));
    vec3 own = mix(scattered, mirrored, reflected);

    vec2 froth = interpolate(foam, body_pixel).xy;
    float clear = 1.0;
    if (froth.x > 1e-3) {
        vec2 lace = exp2(-5.0 * abs(vec2(waves_at(at).w, waves_at(2.3 * at).w)));
        float amount = froth.x * unhidden(froth, depth);
        clear = exp2(-(0.4 + 3.0 * lace.x + 2.0 * lace.y) * amount * amount / (amount * amount + 3.0));
    }
    return over_picture(mix(whitened(falling), own, clear), passing * ((1.0 - reflected) * clear), source, 1.0 + 3.0 * net * immersed);
}

// The share of a pixel where no solid is in front of this depth.
float open_share(ivec2 pixel, float depth, float softness) {
    vec2 depths = vec2(fetch(near_normals, pixel).w, fetch(solid_depths, pixel).x);
    vec2 open = clamp((min(depths, NO_DEPTH) - depth) / softness, 0.0, 1.0);
    float near = has_layers != 0 ? fetch(near_colors, pixel).a : 0.0;
    return mix(open.y, open.x, min(near - 2.0 * floor(0.5 * near), 1.0));
}

// Blurred a little, so that a step in depth is not jagged.
vec3 normal_at(ivec2 pixel) {
    vec3 sum = fetch(surface_image, pixel).xyz;
    for (int i = 0; i < 4; i++)
        sum += fetch(surface_image, pixel + (i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5))).xyz;
    return unit(sum);
}

vec4 shade(ivec2 pixel) {
    vec4 color = fetch(behind, pixel);
    vec4 top = fetch(surface_image, pixel);
    vec2 drops = fetch(spray, pixel).xy;
    float coverage = 0.0;
    if (top.w > 0.0) {
        coverage = length(top.xyz) * open_share(pixel, top.w, 2.0 * metres_per_pixel(top.w));
        if (coverage > 0.0)
            color = mix(color, liquid_at(vec2(pixel), top.w, normal_at(pixel), fetch(smoothed, pixel).z), coverage);
    }

    if (drops.x > 0.0) {
        float depth = mean_depth(drops);
        float shown = open_share(pixel, depth - spacing, spacing) * mix(1.0, unhidden(drops, top.w), coverage);
        vec3 unused, falling = light_at(point_of(vec2(pixel), depth), vec3(0.0, 0.6, -0.8), unused);
        color = mix(vec4(gain * whitened(falling), 1.0), color, exp2(-min(drops.x * shown, 30.0)));
    }
    return color;
}
