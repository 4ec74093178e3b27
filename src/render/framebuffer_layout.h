// What the HDR framebuffers of both renderers have in common: their limits, their levels of ever
// lower resolution, and the weight of each level in the bloom.
#pragma once

#include "base/common.h"

#define FRAMEBUFFER_MAX_SIZE 16384 // pixels, either way
#define FRAMEBUFFER_LEVELS 16

// Pixels that lie around every level, so that nothing drawn needs clipping. Rows are padded to a
// multiple of this too.
#define FRAMEBUFFER_MARGIN 16

#define MSAA_SAMPLES 8 // in each pixel, for solids

MOTE_PRIVATE_API bool mote_framebuffer_check_size(int width, int height, mote_error *error);

// Fills `weights` with each level's part of the light under a bloom of `share`. Returns the
// coarsest level that is used.
MOTE_PRIVATE_API int mote_bloom_weights(int height, float share, float weights[FRAMEBUFFER_LEVELS]);
