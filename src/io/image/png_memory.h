// Gives libpng its memory from an arena, which releases it all at once. So a libpng struct needs no
// destroying, and a failure may jump out of any depth.
#pragma once

#include "base/memory.h"

#include <png.h>

// The arena reports a failed allocation.
static inline void *allocate_for_libpng(png_structp png, png_alloc_size_t size) {
    void *block = mote_arena_allocate(png_get_mem_ptr(png), size, 1);
    if (!block)
        png_longjmp(png, 1);
    return block;
}

static inline void release_for_libpng(png_structp png, void *block) {
    (void)png;
    (void)block;
}
