// Upsamples the next coarser level of the framebuffer with the filter [1 3 3 1], as in
// render/software/resample_lanes.c.
#include "screen.glsl"

#ifdef FRAGMENT
uniform int has_coarser;
uniform sampler2D coarser;

vec3 upsampled(ivec2 pixel) {
    if (has_coarser == 0)
        return vec3(0.0);

    ivec2 near = pixel / 2 + pixel % 2;
    ivec2 far = pixel / 2 + 1 - pixel % 2;
    return (9.0 * texelFetch(coarser, near, 0).rgb +
            3.0 * texelFetch(coarser, ivec2(near.x, far.y), 0).rgb +
            3.0 * texelFetch(coarser, ivec2(far.x, near.y), 0).rgb +
            texelFetch(coarser, far, 0).rgb) / 16.0;
}
#endif
