// A texture at ever smaller sizes, laid out so that one load fetches all that a filter needs.
#pragma once

#include "base/memory.h"
#include "mote/drawing.h"

#define TEXEL_ONE 65535.0f

// Two channels of each texel of a 2 x 2 block: a texel, its right neighbour, and the two above
// them. The first channel is in the low 16 bits.
typedef struct texel_patch {
    uint32_t corners[4];
} texel_patch;

typedef struct mipmap_level {
    int width, height;

    // Red with alpha, then green with blue, for all frames. A grey texture lacks the second.
    texel_patch *planes[2];
} mipmap_level;

typedef struct mipmap {
    int frames;
    bool is_tile;              // set by the caller
    float peak;                // the colour that TEXEL_ONE stands for; for alpha that is always 1
    LIST(mipmap_level) levels; // each half the size of the last, rounded down, until 1 x 1
} mipmap;

// One frame of one level of a mipmap, and its share in the blend of up to four.
typedef struct texel_tap {
    const texel_patch *planes[2];
    const mote_vec4 *texels; // in their place, for a texture that changes and has no mipmap
    float width, height;
    float weight;
} texel_tap;

static inline texel_tap tap_of(const mipmap_level *level, int frame, float weight) {
    size_t first = (size_t)frame * level->width * level->height;
    return (texel_tap){
        {level->planes[0] + first, level->planes[1] ? level->planes[1] + first : NULL},
        NULL,
        (float)level->width,
        (float)level->height,
        weight / TEXEL_ONE};
}

// For that many texels to a pixel. A float's bits are its base-2 logarithm, to within 0.09.
static inline float mipmap_level_for(const mipmap *texture, float footprint) {
    float level = (float)bits_of_float(mote_clamp(footprint, 1, 1e9f)) * 0x1p-23f - 127;
    return MIN(level, (float)texture->levels.count - 1);
}

// False if memory runs out.
bool mote_make_mipmap(arena *memory, const mote_texture *image, mipmap *out);
