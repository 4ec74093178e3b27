// A picture in memory.
#ifndef MOTE_IMAGE_H
#define MOTE_IMAGE_H

#include "mote/base.h"

typedef enum mote_pixel_format {
    MOTE_PIXEL_RGB8,       // three bytes, sRGB
    MOTE_PIXEL_RGBA8,      // four bytes, sRGB and an alpha that is not premultiplied
    MOTE_PIXEL_GRAY8,      // a uint8_t
    MOTE_PIXEL_GRAY16,     // a uint16_t
    MOTE_PIXEL_GRAY_FLOAT, // a float
    MOTE_PIXEL_RGBA_FLOAT, // four floats: linear light, premultiplied by the alpha
} mote_pixel_format;

// An image does not own its pixels.
typedef struct mote_image {
    int width, height;
    mote_pixel_format format;
    const void *pixels; // rows from the top down, with no gaps between them
} mote_image;

#endif
