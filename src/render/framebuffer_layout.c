// Checks a picture's size, and divides the bloom among the framebuffer's levels.
#include "render/framebuffer_layout.h"

#include "base/error.h"

// Pixel sizes, in picture heights. Half of the glow lies on levels with pixels smaller than
// BLOOM_MIDDLE. None lies past the first level with pixels larger than BLOOM_WIDEST.
#define BLOOM_MIDDLE 0.02f
#define BLOOM_WIDEST 0.15f

bool mote_framebuffer_check_size(int width, int height, mote_error *error) {
    return (MIN(width, height) >= 1 && MAX(width, height) <= FRAMEBUFFER_MAX_SIZE) ||
           FAIL(error, MOTE_ERROR_ARGUMENT,
                "a picture's width and height must be from 1 to %d, not %d x %d",
                FRAMEBUFFER_MAX_SIZE, width, height);
}

static float pixel_size(int height, int level) {
    return (float)(1 << level) / (float)height;
}

// The part of the glow that lies on `level` and those finer.
static float glow_within(int height, int level) {
    float size = MIN(pixel_size(height, level), BLOOM_WIDEST);
    return size / (size + BLOOM_MIDDLE) * (BLOOM_WIDEST + BLOOM_MIDDLE) / BLOOM_WIDEST;
}

int mote_bloom_weights(int height, float share, float weights[FRAMEBUFFER_LEVELS]) {
    int widest = 1;
    while (pixel_size(height, widest) < BLOOM_WIDEST)
        widest++;

    weights[0] = 1 - share * (1 - glow_within(height, 0));
    for (int level = 1; level <= widest; level++)
        weights[level] = share * (glow_within(height, level) - glow_within(height, level - 1));
    return widest;
}
