// What a particle of a liquid leaves in one of four images. See render/liquid.h.
#include "parts/liquid_view.glsl"

uniform vec3 origin, to_right, to_up, to_depth;
uniform vec3 tint;
uniform float clarity, foaminess, ripples, middle_depth;
uniform vec4 has_extras;
uniform float has_scale;

const float SPHERE_RADIUS = 0.95; // in spacings: enough to close the gaps between particles
const float SPHERE_INSET = 0.3;
const float BODY_RADIUS = 2.2;
const float FOAM_RADIUS = 1.6;
const float SPRAY_RADIUS = 0.22;
const float LEAST_RADIUS = 1.5; // pixels

const float STREAK_SECONDS = 0.004;

struct Splat {
    vec3 place; // its pixel, and its radius; 0 if it does not show
    vec4 amount;
};

// The extras are the colour for the body, and else the density and the velocity. For foam, `scale`
// is the attribute of that name.
Splat splat_of(vec3 position, float scale, vec4 given) {
    vec3 offset = position - origin;
    vec3 at = vec3(dot(offset, to_right), dot(offset, to_up), dot(offset, to_depth));
    vec4 extras = mix(vec4(1.0), given, greaterThan(has_extras, vec4(0.0)));
    float pixel = metres_per_pixel(at.z);
#if defined(FOAM)
    float size = spacing;
#else
    float size = spacing * (has_scale > 0.0 ? scale : 1.0);
#endif

    // A particle with few neighbours is spray. Its pace is against that of waves of its own size.
    float wetness = smoothstep(0.35, 0.72, extras.x);
    float pace = length(extras.yzw) * inversesqrt(9.8 * size);

    // Those next to the camera would each fill the picture.
    float shown = mix(1.0, clamp(at.z / (4.0 * size) - 1.0, 0.0, 1.0), convergence);

    vec4 depth_sums = vec4(1.0, at.z / middle_depth - 1.0, 0.0, 0.0);

#if defined(SPHERES)
    float radius = SPHERE_RADIUS * size * shown * wetness;
    float reach = max(radius, LEAST_RADIUS * pixel * wetness);
    vec4 amount = vec4(at.z + SPHERE_INSET * size, radius, ripples * pace / (pace + 1.0), 0.0);
#elif defined(BODY)
    // A bump (1 - d^2 / R^2)^2 has a third of its disc's area.
    float radius = size * shown;
    float reach = max(BODY_RADIUS * size, LEAST_RADIUS * pixel);
    float thickness = shown * size * size * size * 3.0 / (3.14159265 * reach * reach);
    vec3 absorption = -log2(clamp(tint * extras.rgb, 1e-3, 1.0));
    vec4 amount = vec4(absorption, 1.0) * (thickness / clarity);
#elif defined(FOAM)
    float froth = has_scale > 0.0 ? clamp(scale, 0.0, 1.0) : (1.0 - smoothstep(0.55, 0.8, extras.x)) * smoothstep(2.0, 5.0, pace);
    float radius = froth * foaminess * shown;
    float reach = max(FOAM_RADIUS * size, LEAST_RADIUS * pixel);
    vec4 amount = depth_sums * (radius * size * size / (reach * reach));
#else
    // A drop is stretched along its motion. The last two parts of the amount narrow it across that.
    float radius = SPRAY_RADIUS * size * shown * (1.0 - wetness) * min(foaminess, 1.0);
    float width = max(radius, LEAST_RADIUS * pixel);
    vec2 across = vec2(dot(extras.yzw, to_up), dot(extras.yzw, to_right)) * STREAK_SECONDS;
    across *= inversesqrt(1.0 + dot(across, across) / (size * size));
    float reach = length(vec3(across, width));
    vec4 amount = depth_sums * (2.2 * radius * radius / (width * reach)) + vec4(0.0, 0.0, across / width);
#endif

    vec2 centre = pixel_of(at);
    bool shows = at.z > reach && radius > 0.0 && abs(centre.x) + abs(centre.y) + reach / pixel < 1e6 &&
                 dot(abs(amount), vec4(1.0)) < 1e20;
    return Splat(shows ? vec3(centre, reach / pixel) : vec3(0.0), amount);
}
