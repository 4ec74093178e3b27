// Reads a map from a picture, one pixel to a cell.
#include "io/map.h"

#include "io/file.h"

#include <png.h>
#include <stdlib.h>

#define MAX_FILE_SIZE (256 * MEBIBYTE)

// Dark is wall, as in a floor plan, unless it is transparent.
static float plain_cost(const uint8_t *rgba) {
    int luma = 2126 * rgba[0] + 7152 * rgba[1] + 722 * rgba[2];
    return luma < 128 * 10000 && rgba[3] >= 128 ? 0 : 1;
}

static bool give_costs(map_draft *draft, const uint8_t *pixels) {
    int count = draft->width * draft->height;
    for (int i = 0; i < count; i++)
        draft->costs[i] = plain_cost(pixels + 4 * i);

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

static bool is_damaged(const map_draft *draft, const char *path, const png_image *picture) {
    return FAIL(draft->memory->error, MOTE_ERROR_INPUT,
                "\"%s\" is cut off, damaged or not a PNG: %s", path, picture->message);
}

bool mote_read_png_map(map_draft *draft, const char *path) {
    file_contents file;
    if (!mote_read_file(draft->memory, path, MAX_FILE_SIZE, &file, draft->memory->error))
        return false;

    png_image picture = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&picture, file.bytes, file.size))
        return is_damaged(draft, path, &picture);

    // Paint programs mean 16-bit values as sRGB too, though libpng would take them as linear.
    picture.format = PNG_FORMAT_RGBA;
    picture.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;

    uint8_t *pixels = NULL;
    if (mote_map_begin(draft, picture.width, picture.height, NOWHERE))
        pixels = NEW_ARRAY(draft->memory, uint8_t, 4 * draft->width * draft->height);

    bool read = pixels && (png_image_finish_read(&picture, NULL, pixels, 0, NULL) ||
                           is_damaged(draft, path, &picture));
    png_image_free(&picture);
    return read && give_costs(draft, pixels);
}
