// Bleeds colours by pull-push (Gortler et al., "The Lumigraph"): a pixel with nothing around it
// takes its colour from a picture of half the size, and so on down.
#include "io/image/bleed.h"

#include "mote/math/vec4.h"

// Each texel is a straight colour, and its weight.
typedef struct level {
    mote_vec4 *texels;
    int width, height;
} level;

static level level_below(level fine) {
    return (level){fine.texels + (size_t)fine.width * fine.height, DIVIDE_UP(fine.width, 2),
                   DIVIDE_UP(fine.height, 2)};
}

// Of the square of `side` texels from (left, top).
static mote_vec4 weighted_mean(level from, int left, int top, int side) {
    mote_vec3 sum = {0};
    float weight = 0;
    for (int y = MAX(top, 0); y < MIN(top + side, from.height); y++) {
        for (int x = MAX(left, 0); x < MIN(left + side, from.width); x++) {
            mote_vec4 texel = from.texels[(size_t)y * from.width + x];
            sum = mote_vec3_add_scaled(sum, mote_vec4_xyz(texel), texel.w);
            weight += texel.w;
        }
    }
    return mote_vec4_from_vec3(mote_vec3_scale(sum, weight > 0 ? 1 / weight : 0), weight);
}

static void pull(level fine, level coarse) {
    for (int y = 0; y < coarse.height; y++)
        for (int x = 0; x < coarse.width; x++)
            coarse.texels[(size_t)y * coarse.width + x] = weighted_mean(fine, 2 * x, 2 * y, 2);
}

static void push(level fine, level coarse) {
    mote_vec4 *texel = fine.texels;
    for (int y = 0; y < fine.height; y++) {
        for (int x = 0; x < fine.width; x++, texel++) {
            if (texel->w > 0)
                continue;

            mote_vec4 near = weighted_mean(fine, x - 1, y - 1, 3);
            *texel = near.w > 0 ? near : coarse.texels[(size_t)(y / 2) * coarse.width + x / 2];
            texel->w = 0;
        }
    }
}

bool mote_bleed_colors(const mote_context *context, uint8_t *pixels, int width, int height,
                       size_t stride) {
    size_t total = 1;
    for (int w = width, h = height; w > 1 || h > 1; w = DIVIDE_UP(w, 2), h = DIVIDE_UP(h, 2))
        total += (size_t)w * h;

    level levels[32] = {{mote_allocate(context, total, sizeof(mote_vec4)), width, height}};
    mote_vec4 *texels = levels[0].texels;
    if (!texels)
        return false;

    for (int y = 0; y < height; y++) {
        const uint8_t *at = pixels + y * stride;
        for (int x = 0; x < width; x++, at += 4)
            texels[(size_t)y * width + x] = mote_vec4_make(at[0], at[1], at[2], at[3]);
    }

    int last = 0;
    for (; levels[last].width > 1 || levels[last].height > 1; last++) {
        levels[last + 1] = level_below(levels[last]);
        pull(levels[last], levels[last + 1]);
    }
    for (; last > 0; last--)
        push(levels[last - 1], levels[last]);

    for (int y = 0; y < height; y++) {
        uint8_t *at = pixels + y * stride;
        for (int x = 0; x < width; x++, at += 4) {
            mote_vec4 color = texels[(size_t)y * width + x];
            at[0] = (uint8_t)(color.x + 0.5f);
            at[1] = (uint8_t)(color.y + 0.5f);
            at[2] = (uint8_t)(color.z + 0.5f);
        }
    }
    mote_release(context, texels);
    return true;
}
