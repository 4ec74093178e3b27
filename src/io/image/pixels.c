// Checks and pixel access for the image and video writers.
#include "io/image/pixels.h"

#include "mote/image_io.h"

static const int pixel_sizes[] = {
    [MOTE_PIXEL_RGB8] = 3,   [MOTE_PIXEL_RGBA8] = 4,      [MOTE_PIXEL_GRAY8] = 1,
    [MOTE_PIXEL_GRAY16] = 2, [MOTE_PIXEL_GRAY_FLOAT] = 4, [MOTE_PIXEL_RGBA_FLOAT] = 16,
};

int mote_pixel_size(mote_pixel_format format) {
    return pixel_sizes[format];
}

bool mote_check_image_size(int width, int height, mote_error *error) {
    if (width < 1 || height < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "an image of %dx%d has no pixels", width, height);
    if (width > MOTE_IMAGE_MAX_SIDE || height > MOTE_IMAGE_MAX_SIDE)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "an image of %dx%d is past the limit of %d pixels a side", width, height,
                    MOTE_IMAGE_MAX_SIDE);
    return true;
}

bool mote_check_image(const mote_image *image, mote_error *error) {
    if (!image || !image->pixels)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the image or its pixels are NULL");
    if ((unsigned)image->format >= COUNT_OF(pixel_sizes))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is not a pixel format", (int)image->format);
    return mote_check_image_size(image->width, image->height, error);
}

static uint8_t rgb_channel(const void *row, mote_pixel_format format, int x, int channel) {
    const uint8_t *bytes = row;
    const uint16_t *words = row;
    switch (format) {
    case MOTE_PIXEL_RGB8:
        return bytes[3 * x + channel];
    case MOTE_PIXEL_RGBA8:
        return (uint8_t)((bytes[4 * x + channel] * bytes[4 * x + 3] + 127) / 255);
    case MOTE_PIXEL_GRAY16:
        return (uint8_t)((words[x] + 128) / 257);
    default:
        return bytes[x];
    }
}

void mote_image_to_rgb8(const mote_image *image, int width, int height, uint8_t *rgb) {
    const mote_pixel_format format = image->format;
    const int last_x = image->width - 1;

    for (int y = 0; y < height; y++) {
        const void *row = image_row(image, MIN(y, image->height - 1));
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < 3; channel++)
                *rgb++ = rgb_channel(row, format, MIN(x, last_x), channel);
    }
}

void mote_image_to_rgba8(const mote_image *image, uint8_t *rgba) {
    if (image->format == MOTE_PIXEL_RGBA8) {
        memcpy(rgba, image->pixels, image_row_size(image) * image->height);
        return;
    }

    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int channel = 0; channel < 4; channel++)
                *rgba++ =
                    channel < 3 ? rgb_channel(image_row(image, y), image->format, x, channel) : 255;
}
