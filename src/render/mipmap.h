// A texture at ever smaller sizes, for cards that cover fewer pixels than it has.
#pragma once

#include "base/memory.h"
#include "mote/drawing.h"

typedef struct mipmap {
    LIST(mote_texture) levels; // each half the size of the last, rounded down, until 1 x 1
} mipmap;

// The first level shares the texture's texels. False if `memory` refuses.
bool mote_make_mipmap(arena *memory, const mote_texture *image, mipmap *made);
