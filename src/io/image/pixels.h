// Checks and pixel access for the image and video writers.
#pragma once

#include "base/error.h"
#include "mote/image.h"

bool mote_check_image_size(int width, int height, mote_error *error);

// For an image from the host, which may be NULL or hold anything.
bool mote_check_image(const mote_image *image, mote_error *error);

// Bytes per pixel.
int mote_pixel_size(mote_pixel_format format);

static inline bool has_floats(mote_pixel_format format) {
    return format == MOTE_PIXEL_GRAY_FLOAT || format == MOTE_PIXEL_RGBA_FLOAT;
}

static inline size_t image_row_size(const mote_image *image) {
    return (size_t)image->width * mote_pixel_size(image->format);
}

static inline const void *image_row(const mote_image *image, int y) {
    return (const char *)image->pixels + y * image_row_size(image);
}

// Turns an image of any integer format into RGB8 over black. `width` and `height` may exceed the
// image's, whose last column and row then repeat.
void mote_image_to_rgb8(const mote_image *image, int width, int height, uint8_t *rgb);

// The same at its own size, and with its alpha.
void mote_image_to_rgba8(const mote_image *image, uint8_t *rgba);
