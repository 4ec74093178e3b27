// Blooms the HDR framebuffer, and makes a picture of it: tone mapped bytes, or linear floats.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/framebuffer.h"
#include "render/tone_settings.h"

#define MOST_EXPOSED 1e6f // light past this is as white as it can get

// Writes level 0's rows of RGB bytes, or RGBA if transparent, with no gaps. Clear the framebuffer
// before drawing on it again.
void mote_tone_map(hdr_framebuffer *framebuffer, const tone_settings *tone, uint8_t *pixels);

// The same with no tone curve, as MOTE_PIXEL_RGBA_FLOAT.
void mote_expose(hdr_framebuffer *framebuffer, const tone_settings *tone, float *pixels);

// Tone maps, encodes and dithers row y.
typedef void tone_function(const hdr_framebuffer *framebuffer, int y, const tone_settings *tone,
                           uint8_t *pixels);

LANES_DECLARE(tone_function, mote_tone_row);
