// Reads a map from a picture, one pixel to a cell.
#include "io/map/map.h"

#include "io/image/texture_read.h"
#include "math/color.h"

#include <math.h>
#include <stdlib.h>

#define LOSSY_TOLERANCE 32 // of 255, in each channel

// Dark is wall, as in a floor plan, unless it is transparent.
static float default_cost(const uint8_t *rgba) {
    int luma = 2126 * rgba[0] + 7152 * rgba[1] + 722 * rgba[2];
    return luma < 128 * 10000 && rgba[3] >= 128 ? 0 : 1;
}

static bool has_color(const uint8_t *rgba, long color, int tolerance) {
    for (int k = 0; k < 3; k++)
        if (abs(rgba[k] - (uint8_t)(color >> (16 - 8 * k))) > tolerance)
            return false;
    return rgba[3] >= 128;
}

static uint8_t byte_at(const texels *picture, int channel, int texel) {
    float value = picture->channels[channel] ? picture->channels[channel][texel] : 1;
    value = MIN(MAX(value, 0), 1);
    return (uint8_t)rintf(255 *
                          (picture->is_linear && channel < 3 ? mote_linear_to_srgb(value) : value));
}

static bool assign_costs(map_draft *draft, const uint8_t *pixels, int tolerance) {
    int count = draft->width * draft->height;
    for (int i = 0; i < count; i++)
        draft->costs[i] = default_cost(pixels + 4 * i);

    for (int key = 0; key < draft->key_count; key++) {
        const char *symbol = draft->legend[key].symbol;
        if (symbol[0] != '#' || strspn(symbol + 1, "0123456789abcdefABCDEF") != 6 || symbol[7])
            return FAIL(draft->memory->error, MOTE_ERROR_INPUT,
                        "the legend of a picture needs colours such as \"#3080ff\", not \"%s\"",
                        symbol);

        long color = strtol(symbol + 1, NULL, 16);
        for (int i = 0; i < count; i++)
            if (has_color(pixels + 4 * i, color, tolerance))
                draft->costs[i] = draft->legend[key].cost;
    }
    return true;
}

bool mote_read_picture_map(map_draft *draft, const char *path) {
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
            pixels[4 * i + k] = byte_at(&picture, k, texel);
    }
    return pixels && assign_costs(draft, pixels, picture.is_lossy ? LOSSY_TOLERANCE : 0);
}
