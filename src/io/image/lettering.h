// Draws text in a font.
#pragma once

#include "data/lettering.h"
#include "data/texels.h"
#include "io/os/file.h"

#define MAX_FONT_SIZE (256 * MEBIBYTE)

// The image's one channel is the coverage, from 0 to 1, with a blank pixel around it. `font` is
// NULL if `wanted` names an installed font. An error has no source location.
bool mote_draw_lettering(arena *memory, const lettering *wanted, const file_contents *font,
                         texels *image);

// For that function: gives the image its size and zeroed channel, or refuses one that is too large.
static inline bool allocate_lettering(arena *memory, double width, double height, texels *image) {
    if (width * height > 1 << 24)
        return FAIL(memory->error, MOTE_ERROR_LIMIT,
                    "this text spreads over too large an area; split it among emitters");

    *image = (texels){.size = {(int)width, (int)height, 1}};
    image->channels[0] = NEW_ARRAY(memory, float, texel_count(image));
    return image->channels[0] != NULL;
}
