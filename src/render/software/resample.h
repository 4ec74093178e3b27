// Resamples a row from one level of the framebuffer to the next, with the filter [1 3 3 1].
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/framebuffer.h"

typedef struct resampler {
    // Fills row y of `coarse`. `scratch` has room for DOWNSAMPLE_SCRATCH(coarse) floats.
    void (*downsample)(const framebuffer_level *fine, const framebuffer_level *coarse, int y,
                       float *scratch);

    // Scales row y of `fine` by `keep`, and adds the light of `coarse` to it.
    void (*upsample)(const framebuffer_level *fine, const framebuffer_level *coarse, int y,
                     float keep);
} resampler;

#define DOWNSAMPLE_SCRATCH(coarse) (2 * (coarse)->stride)

LANES_DECLARE(const resampler, mote_resampler);
