// The textures of cards: built-in shapes, and images cut into frames.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

// For any shape but the spot. False if memory runs out.
bool mote_make_texture(arena *memory, const point_style *style, mote_texture *out);

// A tile is a texture that reaches the corners of its card, so that sprites of it can abut.
static inline bool is_tile(const mote_texture *image) {
    const mote_vec4 *bottom = image->texels;
    const mote_vec4 *top = bottom + (size_t)(image->height - 1) * image->width;
    int right = image->width - 1;
    return MIN(MIN(bottom[0].w, bottom[right].w), MIN(top[0].w, top[right].w)) > 0.05f;
}
