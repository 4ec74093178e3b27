// A fixture for tests of render styles: a scene, its geometry and the linear light of its cards and
// solids.
#pragma once

#include "sprite_fixture.h"
#include "support/scenes.h"

#include "render/software/compositor.h"
#include "render/software/mesh_pass.h"

#define SIDE 100 // pixels

// Ten pixels to the metre, and no exposure to undo. Each leaves its YAML mapping unclosed.
#define FRONT \
    "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: 10"
#define UNEXPOSED "render: {exposure: 1"
#define FRONT_UNEXPOSED FRONT "}\n" UNEXPOSED "}\n"

typedef struct scene_fixture {
    running run;
    sprite_fixture base;
    arena memory;
    mote_drawing *drawing;
    compositor *compositor;
    mesh_pass *opaque;
    const mote_geometry *frame;
} scene_fixture;

// Draws the frame of time 0. `path` is the scene's, and may be NULL.
void scene_fixture_open(scene_fixture *fixture, const char *text, const char *path);
void scene_fixture_close(scene_fixture *fixture);

// Draws a frame, and fails the test if that allocates for anything but more faces.
void scene_fixture_seek(scene_fixture *fixture, double time);

// The light of the pixel whose lower left corner is that many pixels to the right of and above the
// centre. Channel 3 is the coverage.
float scene_fixture_light(const scene_fixture *fixture, int right, int up, int channel);

// The moments of the red light at time 0.
moments measure_scene(const char *text, const char *path);
