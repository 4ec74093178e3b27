// Compares pictures, for the tests of GPU drawing.
#pragma once

#include "gpu.h"
#include "mote/gl_render.h"
#include "mote/scene.h"

#define PICTURE_WIDTH 200
#define PICTURE_HEIGHT 131

typedef struct image_difference {
    double contrast; // the mean distance of the expected picture's bytes from its first pixel's
    double error;    // the mean distance between the two, over that
    double outliers; // the share of bytes that are more than 24 apart
} image_difference;

image_difference compare_pictures(const mote_image *expected, const mote_image *found);

// A sim with both renderers. Each call fails the test if anything goes wrong.
typedef struct draw_fixture {
    mote_effect *effect;
    mote_sim *sim;
    mote_renderer *on_cpu;
    mote_gl_renderer *on_gl;
} draw_fixture;

// The sim is at a time between two steps. `path` locates the scene's files.
void draw_fixture_open(draw_fixture *fixture, const char *path, const char *text, bool is_on_gpu);

// The same, with only the CPU renderer.
void draw_fixture_open_on_cpu(draw_fixture *fixture, const char *path, const char *text,
                              bool is_on_gpu);
void draw_fixture_close(draw_fixture *fixture);

// Solids, lines, dots and cards together, in one picture. Sorted cards take the place of dots.
const char *mixed_scene(bool is_sorted, const char *background);
