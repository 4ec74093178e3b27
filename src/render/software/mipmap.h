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

// The next level of a texture. False if memory runs out.
MOTE_PRIVATE_API bool mote_halve_texture(arena *memory, const mote_texture *fine,
                                         mote_texture *coarse);

// False if memory runs out.
bool mote_make_mipmap(arena *memory, const mote_texture *image, mipmap *out);
