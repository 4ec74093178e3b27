// The textures of cards: built-in shapes, and images cut into frames.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

// For any shape but the spot. False if memory runs out.
bool mote_make_texture(arena *memory, const point_style *style, mote_texture *out);
