// Draws opaque triangles and round lines on the film, with a depth test and smooth edges.
#pragma once

#include "mote/math/vec3.h"
#include "render/film.h"

#define RASTER_RUN 64 // primitives that share a range of rows

// A point is at pixel (x / w, y / w), where pixel centres are at whole coordinates.
typedef struct vertex {
    float x, y, w;
    float depth;        // in metres; NaN for one that is missing
    mote_vec3 light[2]; // on the side where its triangles run anticlockwise, and on the other
} vertex;

typedef struct row_range {
    float top, bottom;
} row_range;

typedef struct figure {
    vertex *vertices;
    const uint32_t *indices;
    int corners; // 3 for triangles, and 2 for lines
    int count;
    row_range *runs; // room for the raster to note one for each RASTER_RUN primitives

    // Of lines, which are never thinner than a pixel.
    float radius;           // in metres
    float pixels_per_metre; // where w is 1
} figure;

// For mote_reserve_scratch.
size_t mote_raster_scratch_size(const film *canvas);

// Adds the figures' light to level 0. `depths` takes, for each pixel, the depth behind which
// nothing shows; infinity where the figures leave a gap.
void mote_raster_figures(film *canvas, const figure *figures, int count, float *depths);
