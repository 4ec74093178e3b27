// Draws opaque triangles, round lines and spheres into a band of rows: at several samples in each
// pixel, or into a shadow map.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/mipmap.h"
#include "render/software/projector.h"

#define RASTER_BAND 8 // rows

// In pixels from the centre. No two share a row or a column.
extern const float mote_sample_offsets[2][MSAA_SAMPLES];

// A sample whose depth is infinite has anything in its other values.
typedef struct pixel_samples {
    float depth[MSAA_SAMPLES];
    float solid[MSAA_SAMPLES];
    float color[3][MSAA_SAMPLES];
    float normal[3][MSAA_SAMPLES]; // in the camera's frame
} pixel_samples;

typedef struct sample_band {
    int width;
    int top;
    int bottom; // its last row

    bool perspective;
    float pixels_per_metre;
    mote_vec2 centre;    // of the picture
    float solid;         // the number of the one that is being drawn
    bool shows_velocity; // in place of the colour
    bool shows_textures; // if not, they only cut their holes

    pixel_samples *pixels;
    bool *is_touched; // for each pixel; an untouched pixel's samples hold garbage

    // Instead of those, for a shadow map: its row 0, and the depth from which heights are measured.
    float *heights;
    int stride;
    float end;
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

// Two levels of a mesh's texture, and the colour that a texel of 1 stands for.
typedef struct skin_taps {
    texel_tap levels[2];
    float peak;
} skin_taps;

typedef struct triangle {
    edge_function edges[3]; // positive inside
    pixel_box box;
    bool is_back; // it runs clockwise in the picture
    float depths[3];
    mote_vec3 colors[3], normals[3];
    const skin_taps *skin; // NULL if it has no texture
    mote_vec2 uvs[3];
} triangle;

// Fills in all of `face` up to `colors`. False if the triangle has no pixel in the
// band, or is a back face of a closed mesh.
bool mote_set_up_triangle(const sample_band *rows, const projected_point *const corners[3],
                          bool is_closed, triangle *face);

typedef struct sphere {
    mote_vec2 centre; // in pixels
    float depth, radius;
    float pixel; // its width in metres at that depth
    mote_vec3 color;
    pixel_box box;
} sphere;

// Fills in all of `ball` but `color`. False if it has no pixel in the band.
bool mote_set_up_sphere(const sample_band *rows, projected_point centre, float radius,
                        sphere *ball);

typedef struct raster_fills {
    void (*triangle)(const sample_band *rows, const triangle *face);
    void (*sphere)(const sample_band *rows, const sphere *ball);
} raster_fills;

LANES_DECLARE(const raster_fills, mote_sample_fills);
LANES_DECLARE(const raster_fills, mote_shadow_fills); // which need no colours or normals

// `width` is in metres. A line is never thinner than a pixel.
void mote_draw_line(const sample_band *rows, const projected_point *const ends[2],
                    const mote_vec3 colors[2], float width);

// The rows that a line or a triangle spans. `radius` is a line's, in pixels where w is 1. A corner
// with a NaN depth is missing, and so is its primitive.
row_range mote_rows_of(const projected_point *const *corners, int count, float radius);

static inline bool overlaps_band(const sample_band *rows, row_range range) {
    return range.top < (float)rows->bottom + 0.5f && range.bottom > (float)rows->top - 0.5f;
}

static inline pixel_samples *touch(const sample_band *rows, int x, int y) {
    int pixel = (y - rows->top) * rows->width + x;
    pixel_samples *samples = &rows->pixels[pixel];
    if (!rows->is_touched[pixel]) {
        for (int i = 0; i < MSAA_SAMPLES; i++)
            samples->depth[i] = INFINITY;
        rows->is_touched[pixel] = true;
    }
    return samples;
}
