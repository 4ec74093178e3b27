// The peer: additive GL points on Mesa's software rasteriser, with no display.
#pragma once

#include "mote/math/mat4.h"

typedef struct gl_point {
    mote_vec3 position;
    mote_vec3 color;
} gl_point;

typedef struct llvmpipe {
    int width, height;
    int count;
} llvmpipe;

// Uploads the points, once. Says why on standard error if it fails.
bool llvmpipe_open(const llvmpipe *peer, int threads, const gl_point *points, mote_mat4 transform);

// Clears an 8-bit target, draws each point as one pixel, and waits for the result.
void llvmpipe_draw(void *peer);

// RGBA, from the bottom row up.
void llvmpipe_read(const llvmpipe *peer, uint8_t *pixels);
