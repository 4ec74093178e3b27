// A scene, its geometry and the linear light of its cards and solids, for tests of looks.
#pragma once

#include "stage.h"
#include "support/scenes.h"

#include "render/software/compositor.h"
#include "render/software/mesh_pass.h"

#define SIDE 100 // pixels

// Ten pixels to the metre, and no exposure to undo. Each leaves its map open.
#define FRONT \
    "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: 10"
#define UNEXPOSED "render: {exposure: 1"
#define FRONT_UNEXPOSED FRONT "}\n" UNEXPOSED "}\n"

typedef struct sitting {
    running run;
    stage set;
    arena memory;
    mote_drawing *drawing;
    compositor *blender;
    figures *opaque;
    const mote_geometry *frame;
} sitting;

// It starts with the frame of time 0. `path` is the scene's, and may be NULL.
void sitting_open(sitting *room, const char *text, const char *path);
void sitting_close(sitting *room);

// Draws a frame, and fails the test if that allocates.
void sitting_seek(sitting *room, double time);

// Of the pixel whose lower left corner is that many pixels to the right of and above the centre.
// Channel 3 is the cover.
float sitting_light(const sitting *room, int right, int up, int channel);

// The moments of the red light at time 0.
moments measure_scene(const char *text, const char *path);
