// Turns the host's depth buffer, which is declared before this as `host_buffer`, into metres.
#include "screen.glsl"

#ifdef FRAGMENT
uniform vec2 ends;     // the distances at 0 and at 1; in perspective, their reciprocals
uniform float far_end; // what the buffer holds where the host has drawn nothing
uniform int perspective;
uniform int flipped_height; // 0 unless the host's rows run upward
uniform vec2 spacing;       // of the pixels that it takes
uniform ivec2 last_pixel;

out vec4 metres;

void main() {
    ivec2 pixel = min(ivec2(gl_FragCoord.xy * spacing + 0.001), last_pixel);
    if (flipped_height > 0)
        pixel.y = flipped_height - 1 - pixel.y;

    float stored = texelFetch(host_buffer, pixel, 0).r;
    float between = ends.x * (1.0 - stored) + ends.y * stored;
    metres = vec4(stored == far_end ? 1e30 : perspective != 0 ? 1.0 / between : between);
}
#endif
