// The textures of cards: built-in shapes, and images cut into frames.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

// For any shape but the spot. False if memory runs out.
bool mote_make_texture(arena *memory, const point_style *style, mote_texture *out);

#define BOKEH_FRAMES 6
#define BOKEH_GROWTH 0.38f // of the variance from each frame to the next, over the first's

// A flipbook that sharpens from the soft spot to an aperture with that many sides, or 1 for a disc.
bool mote_make_bokeh(arena *memory, int sides, mote_texture *out);

// The next level of a mipmap. False if memory runs out.
MOTE_PRIVATE_API bool mote_halve_texture(arena *memory, const mote_texture *fine,
                                         mote_texture *coarse);
