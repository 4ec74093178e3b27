// Blooms and tone maps the HDR framebuffer into an 8-bit picture.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/framebuffer.h"
#include "render/tone_settings.h"

// Writes level 0's rows of RGB bytes, or RGBA if transparent, with no gaps. Clear the framebuffer
// before drawing on it again.
void mote_tone_map(hdr_framebuffer *framebuffer, const tone_settings *tone, uint8_t *pixels);

// Tone maps, encodes and dithers row y.
typedef void tone_function(const hdr_framebuffer *framebuffer, int y, const tone_settings *tone,
                           uint8_t *pixels);

LANES_DECLARE(tone_function, mote_tone_row);
