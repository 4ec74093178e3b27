// A texture at ever smaller sizes, each with the same mean.
#include "render/mipmap.h"

// The share of a coarse texel that a fine one covers, along one axis. Sizes may be odd.
static float overlap(int fine, int fine_size, int coarse, int coarse_size) {
    int64_t low = MAX((int64_t)fine * coarse_size, (int64_t)coarse * fine_size);
    int64_t high = MIN((int64_t)(fine + 1) * coarse_size, (int64_t)(coarse + 1) * fine_size);
    return high > low ? (float)(high - low) / (float)fine_size : 0;
}

static mote_vec4 average(const mote_texture *fine, const mote_texture *coarse, int frame, int x,
                         int y) {
    const mote_vec4 *texels = fine->texels + (size_t)frame * fine->width * fine->height;
    mote_vec4 sum = {0};
    for (int row = 2 * y; row < MIN(2 * y + 3, fine->height); row++)
        for (int column = 2 * x; column < MIN(2 * x + 3, fine->width); column++)
            sum = mote_vec4_add_scaled(sum, texels[row * fine->width + column],
                                       overlap(row, fine->height, y, coarse->height) *
                                           overlap(column, fine->width, x, coarse->width));
    return sum;
}

static bool halve(arena *memory, const mote_texture *fine, mote_texture *coarse) {
    *coarse = (mote_texture){MAX(fine->width / 2, 1), MAX(fine->height / 2, 1), fine->frames, NULL};
    mote_vec4 *texel =
        NEW_ARRAY(memory, mote_vec4, (size_t)coarse->width * coarse->height * fine->frames);
    coarse->texels = texel;

    for (int frame = 0; texel && frame < fine->frames; frame++)
        for (int y = 0; y < coarse->height; y++)
            for (int x = 0; x < coarse->width; x++)
                *texel++ = average(fine, coarse, frame, x, y);
    return coarse->texels != NULL;
}

bool mote_make_mipmap(arena *memory, const mote_texture *image, mipmap *made) {
    *made = (mipmap){0};
    mote_texture level = *image;
    while (PUSH(memory, made->levels, level)) {
        if (level.width == 1 && level.height == 1)
            return true;
        if (!halve(memory, &made->levels.items[made->levels.count - 1], &level))
            return false;
    }
    return false;
}
