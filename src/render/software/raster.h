// Draws opaque triangles and round lines into a band of rows, at several samples in each pixel.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/projector.h"

#define RASTER_BAND 8 // rows

// In pixels from the centre. No two share a row or a column.
extern const float mote_sample_offsets[2][MSAA_SAMPLES];

typedef struct pixel_samples {
    float depth[MSAA_SAMPLES];
    float light[3][MSAA_SAMPLES];
} pixel_samples;

typedef struct sample_band {
    int width;
    int top;
    int bottom; // its last row
    pixel_samples *pixels;
    bool *is_touched; // for each pixel; an untouched pixel's samples hold garbage
    mote_simd simd;
} sample_band;

typedef struct row_range {
    float top, bottom;
} row_range;

#define NO_ROWS ((row_range){INFINITY, -INFINITY})
#define ALL_ROWS ((row_range){-INFINITY, INFINITY})

// Its value at a position is the opposite corner's barycentric weight, up to a common factor.
typedef struct edge_function {
    double x, y, constant;
} edge_function;

typedef struct triangle {
    edge_function edges[3]; // positive inside
    pixel_box box;
    bool is_back; // it runs clockwise in the picture
    float depths[3];
    mote_vec3 lights[3];
} triangle;

// Fills in all of `face` but `lights`. False if the triangle has no pixel in the band, or is a back
// face of a closed mesh.
bool mote_set_up_triangle(const sample_band *rows, const projected_point *const corners[3],
                          bool is_closed, triangle *face);

typedef void fill_function(const sample_band *rows, const triangle *face);
LANES_DECLARE(fill_function, mote_fill_triangle);

// `radius` is in pixels where w is 1. A line is never thinner than a pixel.
void mote_draw_line(const sample_band *rows, const projected_point *const ends[2],
                    const mote_vec3 colors[2], float radius, float pixels_per_metre);

// The rows that a line or a triangle spans. A corner with a NaN depth is missing, and so is its
// primitive.
row_range mote_rows_of(const projected_point *const *corners, int count, float radius);

// Adds `weight` of the band's light and coverage to the framebuffer. Each pixel's depth becomes
// that of its furthest sample, which is infinite where the samples leave a gap.
void mote_resolve_band(const sample_band *rows, const hdr_framebuffer *framebuffer, float weight,
                       bool is_first);

static inline bool overlaps_band(const sample_band *rows, row_range range) {
    return range.top < (float)rows->bottom + 0.5f && range.bottom > (float)rows->top - 0.5f;
}

static inline pixel_samples *touch(const sample_band *rows, int x, int y) {
    int pixel = (y - rows->top) * rows->width + x;
    pixel_samples *samples = &rows->pixels[pixel];
    if (!rows->is_touched[pixel]) {
        memset(samples->light, 0, sizeof samples->light);
        for (int i = 0; i < MSAA_SAMPLES; i++)
            samples->depth[i] = INFINITY;
        rows->is_touched[pixel] = true;
    }
    return samples;
}
