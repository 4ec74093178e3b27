// Reads a map from a picture, one pixel to a cell.
#include "io/map/map.h"

#include "io/image/texture_read.h"

#include <math.h>
#include <stdlib.h>

// Dark is wall, as in a floor plan, unless it is transparent.
static float default_cost(const uint8_t *rgba) {
    int luma = 2126 * rgba[0] + 7152 * rgba[1] + 722 * rgba[2];
    return luma < 128 * 10000 && rgba[3] >= 128 ? 0 : 1;
}

static bool assign_costs(map_draft *draft, const uint8_t *pixels) {
    int count = draft->width * draft->height;
    for (int i = 0; i < count; i++)
        draft->costs[i] = default_cost(pixels + 4 * i);

    for (int key = 0; key < draft->key_count; key++) {
        const char *symbol = draft->legend[key].symbol;
        if (symbol[0] != '#' || strspn(symbol + 1, "0123456789abcdefABCDEF") != 6 || symbol[7])
            return FAIL(draft->memory->error, MOTE_ERROR_INPUT,
                        "the legend of a PNG map needs colours such as \"#3080ff\", not \"%s\"",
                        symbol);

        long color = strtol(symbol + 1, NULL, 16);
        for (int i = 0; i < count; i++) {
            const uint8_t *rgba = pixels + 4 * i;
            if ((rgba[0] << 16 | rgba[1] << 8 | rgba[2]) == color && rgba[3] >= 128)
                draft->costs[i] = draft->legend[key].cost;
        }
    }
    return true;
}

bool mote_read_png_map(map_draft *draft, const char *path) {
    texels picture;
    if (!mote_read_texture_limited(draft->memory, path, MOTE_MAP_MAX_SIDE, &picture,
                                   draft->memory->error) ||
        !mote_map_begin(draft, picture.size[0], picture.size[1], NOWHERE))
        return false;

    // A map's rows go from the top down.
    int count = draft->width * draft->height;
    uint8_t *pixels = NEW_ARRAY(draft->memory, uint8_t, 4 * (size_t)count);
    for (int i = 0; pixels && i < count; i++) {
        int texel = (draft->height - 1 - i / draft->width) * draft->width + i % draft->width;
        for (int k = 0; k < 4; k++)
            pixels[4 * i + k] =
                picture.channels[k] ? (uint8_t)rintf(255 * picture.channels[k][texel]) : 255;
    }
    return pixels && assign_costs(draft, pixels);
}
