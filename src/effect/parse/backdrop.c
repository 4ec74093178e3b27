// Reads a `background` that is an image or a gradient.
#include "base/checksum.h"
#include "effect/assets/assets.h"
#include "math/color.h"

bool mote_is_backdrop(const node *given) {
    return given && given->kind == NODE_MAP &&
           (mote_node_get(given, "image") || mote_node_get(given, "gradient"));
}

// A gradient starts at the top, and an image's rows at the bottom.
static bool read_gradient(compiler *c, const node *given, sprite_image *image) {
    float palette[4 * PALETTE_SIZE];
    uint32_t *words = NEW_ARRAY(c->memory, uint32_t, 3 * PALETTE_SIZE);
    if (!words || !mote_read_palette(c, given, palette))
        return false;

    *image = (sprite_image){.size = {1, PALETTE_SIZE}, .is_linear = true};
    for (int i = 0; i < PALETTE_SIZE; i++) {
        if (palette[4 * i + 3] != 1)
            return FAIL_AT(c->error, given->where, "these colours must be opaque");
        for (int k = 0; k < 3; k++)
            words[(k + 1) * PALETTE_SIZE - 1 - i] = bits_of_float(palette[4 * i + k]);
    }
    for (int k = 0; k < 3; k++)
        image->channels[k] = words + k * PALETTE_SIZE;
    image->digest = mote_checksum(0, words, 3 * PALETTE_SIZE * sizeof *words);
    return true;
}

static float mean_of(const sprite_image *image, int channel) {
    double sum = 0;
    int count = image->size[0] * image->size[1];
    for (int i = 0; image->channels[channel] && i < count; i++) {
        float value = mote_clamp(image_value(image, channel, i), 0, 1);
        sum += image->is_linear ? value : mote_srgb_to_linear(value);
    }
    return (float)(sum / count);
}

bool mote_read_backdrop(compiler *c, const node *map, scene_style *style) {
    static const char *const keys[] = {"image", "gradient", NULL};
    const node *file = mote_node_get(map, "image"), *gradient = mote_node_get(map, "gradient");
    if (!mote_node_check_keys(map, keys, "a background", c->error))
        return false;
    if (file && gradient)
        return FAIL_AT(c->error, gradient->where, "give an `image` or a `gradient`, not both");
    if (file && file->kind != NODE_SCALAR)
        return mote_node_unexpected(file, "a file's name", c->error);
    if (file ? !mote_read_sprite_image(c, file, &style->backdrop)
             : !read_gradient(c, gradient, &style->backdrop))
        return false;

    for (int k = 0; k < 3; k++)
        style->background[k] = mean_of(&style->backdrop, k);
    return true;
}
