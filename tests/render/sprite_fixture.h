// A fixture for tests of sprites: a framebuffer, a camera and some points.
#pragma once

#include "support/check.h"

#include "render/software/sprites.h"
#include "render/software/tone_map.h"

#define COLUMNS 8 // P.xyz, Cd.rgba and pscale

typedef struct sprite_fixture {
    host recorder;
    hdr_framebuffer framebuffer;
    sprite_pass *sprite_pass;
    int width, height;
    uint8_t *pixels;
    mote_camera camera; // at first orthographic, along -z, with a pixel to the metre
} sprite_fixture;

void sprite_fixture_open(sprite_fixture *fixture, int width, int height, int threads,
                         mote_simd simd);
void sprite_fixture_close(sprite_fixture *fixture);

// Clears the framebuffer, draws, and leaves all the light on level 0.
void sprite_fixture_draw(sprite_fixture *fixture, const sprite_set *sprites);
void sprite_fixture_draw_one(sprite_fixture *fixture, mote_vec3 position, float size,
                             mote_vec3 color);

// The red light on level 0, in pixels from the centre of the picture, y up.
typedef struct moments {
    double total, peak;
    double x, y;                   // the mean
    double x_variance, y_variance; // about the mean
} moments;

moments sprite_fixture_measure(const sprite_fixture *fixture);

// Columns of ones, with NaN in their padding.
typedef struct cloud {
    float *columns[COLUMNS];
    sprite_set sprites;
} cloud;

cloud cloud_create(int count, float size);
void cloud_destroy(cloud *points);

// Fills a column with numbers from `low` to `high` that depend on the column and row alone.
void cloud_scatter(cloud *points, int column, float low, float high);
