// Fills a level from the next finer one, outside which all is dark.
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D finer;
uniform ivec2 finer_size;
uniform float level_weight;

out vec4 light;

void main() {
    const vec4 taps = vec4(1.0, 3.0, 3.0, 1.0) / 8.0;
    ivec2 last = finer_size - 1;

    light = vec4(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 wanted = 2 * ivec2(gl_FragCoord.xy) - 2 + ivec2(i % 4, i / 4);
        ivec2 pixel = clamp(wanted, ivec2(0), last);
        float weight = pixel == wanted ? taps[i % 4] * taps[i / 4] : 0.0;
        light.rgb += weight * min(texelFetch(finer, pixel, 0).rgb, MOST_LIGHT);
    }
    light *= level_weight;
}
#endif
