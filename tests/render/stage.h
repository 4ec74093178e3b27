// A film, a camera and some points, for tests of drawing.
#pragma once

#include "support/check.h"

#include "render/software/sprites.h"
#include "render/software/tone_map.h"

#define COLUMNS 8 // P.xyz, Cd.rgba and pscale

typedef struct stage {
    host recorder;
    hdr_framebuffer canvas;
    painter *brush;
    int width, height;
    uint8_t *pixels;
    mote_camera camera; // at first orthographic, along -z, with a pixel to the metre
} stage;

void stage_open(stage *set, int width, int height, int threads, mote_simd simd);
void stage_close(stage *set);

// Clears the film, draws, and leaves all the light on level 0.
void stage_draw(stage *set, const sprite_set *sprites);
void stage_draw_one(stage *set, mote_vec3 position, float size, mote_vec3 color);

// The red light on level 0, in pixels from the centre of the picture, y up.
typedef struct moments {
    double total, peak;
    double x, y;                   // the mean
    double x_variance, y_variance; // about the mean
} moments;

moments stage_measure(const stage *set);

// Columns of ones, with NaN in their padding.
typedef struct cloud {
    float *columns[COLUMNS];
    sprite_set sprites;
} cloud;

cloud cloud_create(int count, float size);
void cloud_destroy(cloud *points);

// Fills a column with numbers from `low` to `high` that depend on the column and row alone.
void cloud_scatter(cloud *points, int column, float low, float high);
