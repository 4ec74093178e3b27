// What the HDR framebuffers of both renderers have in common: their limits, their levels of ever
// lower resolution, and the weight of each level in the bloom.
#pragma once

#include "base/common.h"

#define FRAMEBUFFER_MAX_SIZE 16384 // pixels, either way
#define FRAMEBUFFER_LEVELS 16

// Pixels that lie around every level, so that nothing drawn needs clipping. Rows are padded to a
// multiple of this too.
#define FRAMEBUFFER_MARGIN 16

#define SAMPLES 8 // in each pixel, for solids

MOTE_PRIVATE_API bool mote_framebuffer_check_size(int width, int height, mote_error *error);

// How a bloom of `share` divides the light among the levels of a picture. Gives the last it uses.
MOTE_PRIVATE_API int mote_bloom_shares(int height, float share, float shares[FRAMEBUFFER_LEVELS]);
