// The image of a sprite, as an effect keeps it: in a byte for each value, where that loses nothing.
#pragma once

#include "base/common.h"

typedef struct sprite_image {
    const char *name; // of a texture that the host has; it then has no channels
    int size[2];

    // As those of `texels`, but packed. Equal channels are one array, even between effects.
    const uint32_t *channels[4];
    bool has_bytes;  // of 255ths; or else floats
    bool is_grey;    // the file has one colour channel
    bool is_linear;  // as in `texels`
    uint64_t digest; // of all the above but the name
} sprite_image;

static inline size_t channel_words(const sprite_image *image) {
    size_t count = (size_t)image->size[0] * (size_t)image->size[1];
    return image->has_bytes ? DIVIDE_UP(count, 4) : count;
}

static inline float image_value(const sprite_image *image, int channel, int at) {
    return image->has_bytes ? (float)((const uint8_t *)image->channels[channel])[at] / 255
                            : float_of_bits(image->channels[channel][at]);
}
