// Blurs the solids' mirror image by the ground's roughness. A floor draws reflections out toward the
// viewer.
#include "parts/surface_pass.glsl"

vec4 shade(ivec2 pixel) {
    float radius = 0.02 * ground_roughness * 2.0 * picture_centre.y;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 24; i++) {
        float angle = 2.3999632 * float(i);
        vec2 aside = radius * (float(i) / 23.0) * vec2(0.7 * cos(angle), 1.6 * sin(angle));
        sum += fetch(mirror, pixel + ivec2(floor(aside + 0.5)));
    }
    return sum / 24.0;
}
