// Fills a level from the next finer one, outside which all is dark.
#ifdef FRAGMENT
uniform sampler2D finer;

out vec4 light;

void main() {
    const vec4 taps = vec4(1.0, 3.0, 3.0, 1.0) / 8.0;
    ivec2 last = textureSize(finer, 0) - 1;

    light = vec4(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 wanted = 2 * ivec2(gl_FragCoord.xy) - 2 + ivec2(i % 4, i / 4);
        ivec2 pixel = clamp(wanted, ivec2(0), last);
        float weight = pixel == wanted ? taps[i % 4] * taps[i / 4] : 0.0;
        light.rgb += weight * texelFetch(finer, pixel, 0).rgb;
    }
}
#endif
