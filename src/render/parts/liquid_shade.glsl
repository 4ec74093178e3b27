// Shades a liquid over the picture behind it.
#include "parts/liquid_ripples.glsl"

uniform vec3 sun, sun_color, sky, ambient;
uniform vec3 background;
uniform float clarity, middle_depth;
uniform float body_scale; // its pixels for each of the picture's
uniform float gain;       // on the liquid's own light
uniform int has_solids, is_transparent;

uniform sampler2D surface;
uniform sampler2D body;
uniform sampler2D foam;
uniform sampler2D spray;
uniform sampler2D solid_depths;
uniform sampler2D behind;

const float REFRACTIVE_INDEX = 1.333;

// The share of unpolarised light that is reflected.
float fresnel(float cosine) {
    float inside = sqrt(1.0 - (1.0 - cosine * cosine) / (REFRACTIVE_INDEX * REFRACTIVE_INDEX));
    vec2 outer = vec2(cosine, inside), inner = REFRACTIVE_INDEX * outer.yx;
    vec2 amplitudes = (outer - inner) / (outer + inner);
    return 0.5 * dot(amplitudes, amplitudes);
}

float least(vec3 v) {
    return min(min(v.x, v.y), v.z);
}

float solid_depth(vec2 pixel) {
    return has_solids != 0 ? min(fetch(solid_depths, ivec2(pixel + 0.5)).x, 1e30) : 1e30;
}

vec3 surroundings(vec3 direction) {
    float up = dot(direction, sky);
    float box = smoothstep(0.25, 0.3, up) * smoothstep(0.6, 0.55, up) * smoothstep(0.3, 0.25, abs(direction.x + 0.2));
    return ambient * (mix(0.6, 2.0, smoothstep(-0.05, 0.1, up)) + 12.0 * box) + sun_color * 60.0 * pow(max(dot(direction, sun), 0.0), 300.0);
}

vec4 liquid_at(vec3 at, vec3 normal, vec2 pixel) {
    vec3 ray = ray_to(at);
    vec4 amounts = interpolate(body, (pixel + 0.5) * body_scale - 0.5);
    float thickness = amounts.a * clarity;
    thickness += 3.0 * spacing * exp2(-0.5 * thickness / spacing);

    // The ray stops at a solid, and one in front of the liquid is not seen through it.
    vec3 bent = refract(ray, normal, 1.0 / REFRACTIVE_INDEX);
    float travel = 10.0 * spacing * thickness / (thickness + 10.0 * spacing);
    for (int i = 0; i < 2; i++)
        travel = clamp(solid_depth(pixel_of(at + bent * travel)) - at.z, 0.0, travel);
    vec2 source = pixel_of(at + bent * travel);
    float gap = (solid_depth(source) - at.z) / ray.z;
    vec4 seen = interpolate(behind, source);

    vec3 absorption = amounts.rgb / max(amounts.a, 1e-6);
    float lengths = clamp(gap, 0.0, thickness) / clarity;
    float unscattered = exp2(-lengths);
    vec3 passing = unscattered * exp2(-lengths * (absorption - least(absorption)));
    vec3 falling = ambient * 1.3 + sun_color * (0.45 + 0.25 * dot(normal, sun));
    vec3 scattered = exp2(-absorption) * (1.0 - unscattered) * falling;

    float reflected = fresnel(clamp(-dot(ray, normal), 0.0, 1.0));
    vec3 own = mix(scattered, surroundings(reflect(ray, normal)), reflected);
    passing *= 1.0 - reflected;

    // The background shows through the coverage, which has no colour, so its tint is added here.
    float open = is_transparent != 0 ? dot(passing, vec3(1.0 / 3.0)) : least(passing);
    own += (passing - open) * background * (1.0 - seen.a);
    return vec4(gain * own + passing * seen.rgb, 1.0 - open * (1.0 - seen.a));
}

// Foam and spray hold an amount, and that times a measure of its depth.
float mean_depth(vec2 sums) {
    return middle_depth * (1.0 + sums.y / max(sums.x, 1e-6));
}

// How much of it is still seen from the surface.
float unhidden(vec2 sums, float surface_depth) {
    return exp2(-max(mean_depth(sums) - surface_depth - spacing, 0.0) / (0.2 * clarity));
}

vec4 shade(ivec2 pixel) {
    vec4 color = fetch(behind, pixel);
    vec4 white = vec4(gain * (ambient * 1.5 + sun_color * 0.9), 1.0);
    vec4 top = fetch(surface, pixel);
    float solid = has_solids != 0 ? min(fetch(solid_depths, pixel).x, 1e30) : 1e30;
    float coverage = length(top.xyz) * clamp((solid - top.w) / (2.0 * metres_per_pixel(top.w)), 0.0, 1.0);

    if (coverage > 0.0) {
        vec3 at = point_of(vec2(pixel), top.w);
        vec2 froth = interpolate(foam, (vec2(pixel) + 0.5) * body_scale - 0.5).xy;
        vec4 liquid = liquid_at(at, normalize(top.xyz), vec2(pixel));
        if (froth.x > 1e-3) {
            float lace = 0.25 + 2.0 * exp2(-7.0 * abs(waves_at(at).w));
            liquid = mix(white, liquid, exp2(-froth.x * lace * unhidden(froth, top.w)));
        }
        color = mix(color, liquid, coverage);
    }

    vec2 drops = fetch(spray, pixel).xy;
    if (drops.x > 0.0) {
        float shown = clamp(1.0 + (solid - mean_depth(drops)) / spacing, 0.0, 1.0);
        color = mix(white, color, exp2(-drops.x * shown * mix(1.0, unhidden(drops, top.w), coverage)));
    }
    return color;
}
