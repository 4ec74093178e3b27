// The game that the manual's fragments of C take for granted.
#pragma once

#include "fragments.h"

#include "mote/baked.h"
#include "mote/colliders.h"
#include "mote/crowd.h"
#include "mote/draft.h"
#include "mote/drawing.h"
#include "mote/export.h"
#include "mote/image_io.h"
#include "mote/math.h"
#include "mote/noise.h"
#include "mote/render.h"
#include "mote/scene.h"
#include "mote/snapshot.h"
#include "mote/world.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef MOTE_HAS_GL
#include "mote/gl_render.h"

#include <epoxy/gl.h>

static GLuint make_draw_command(void) {
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, 4 * sizeof(GLuint), NULL, GL_DYNAMIC_COPY);
    return buffer;
}
#define draw_command make_draw_command()
#endif

static void *const device = NULL; // so mote opens a WebGPU device of its own

static int frames_played;
#define playing (frames_played++ < 3)

// It evaluates what a fragment hands to the game.
#define GAME_FUNCTION(...) ((void)(__VA_ARGS__))
#define draw GAME_FUNCTION
#define bite GAME_FUNCTION
#define play_bang GAME_FUNCTION
#define walk_to GAME_FUNCTION
#define drop_item() GAME_FUNCTION(0)
#define report(error) 1

static const double frame_seconds = 1.0 / 60, seconds = 1;
static const float x = 1, y = 2, z = 3;
static const uint32_t seed = 1, world_seed = 2, LOOT_STREAM = 3;
static float heights[512 * 512];

static struct {
    mote_vec3 position;
    mote_quat rotation;
    bool is_wrecked;
} ship = {{1, 2, 3}, {0, 0, 0, 1}, true};

static const mote_map *const map = &(mote_map){.width = 32, .height = 32};
static const mote_vec2 player = {20, 20}, window_size = {640, 480}, mouse = {320, 400};
static mote_vec3 camera, target = {1, 0, 0}, velocity = {1, 0, 0};
static mote_sphere ball = {{0, 0, 0}, 1};
static mote_obb3 wall;

#define projection mote_mat4_identity()
static const mote_mat4 view = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
