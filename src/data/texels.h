// An image or a field as a file holds it: a grid of one to three axes, with four channels.
#pragma once

#include "base/common.h"

#define MAX_TEXELS (1 << 26)
#define MAX_TEXTURE_FRAMES 10000 // of an image sequence or a video

typedef struct texels {
    int size[3];

    // Each runs along x, then y, then z, and an image's first row is its bottom one. Channels may
    // share an array. One that the file lacks is NULL, and stands for 0, or for 1 if it is alpha.
    float *channels[4];

    bool has_bounds;
    float bounds[2][3]; // the least and the greatest corner

    // What the file's format says of its values.
    bool is_linear; // colours are linear and multiplied by alpha, and not sRGB
    bool is_lossy;
    int maker; // the mote_tool whose axes and units a field has; 0 for an image
} texels;

static inline int texel_count(const texels *grid) {
    return grid->size[0] * grid->size[1] * grid->size[2];
}
