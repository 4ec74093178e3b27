// A battle in which 600 bullets hit each second, all in view. Each frame ends with the quads of all
// hits in one vertex buffer, from back to front.
#pragma once

#include "mote/drawing.h"

#define HITS_PER_FRAME 10
#define FRAME_SECONDS (1.0 / 60)
#define MAX_HITS 1024
#define MAX_QUADS 65536
#define VIEW_WIDTH 1920
#define VIEW_HEIGHT 1080

typedef struct quad_vertex {
    mote_vec3 position;
    float uv[2];
    mote_vec4 color;
    float frame;
} quad_vertex;

static inline mote_camera battle_camera(void) {
    mote_camera camera = mote_camera_defaults();
    camera.position = mote_vec3_make(0, 14, 22);
    camera.target = mote_vec3_make(0, 0, 0);
    return camera;
}

static inline mote_vec3 hit_position(int hit) {
    return mote_vec3_make((float)(hit * 37 % 101) / 8 - 6, 0, (float)(hit * 53 % 97) / 8 - 6);
}

// by_hand.c: with a sim that is created for each hit, one mote_drawing, and a sort of its own.
typedef struct by_hand by_hand;

by_hand *by_hand_create(const mote_effect *effect);
void by_hand_destroy(by_hand *battle);

// Returns the number of quads.
int by_hand_frame(by_hand *battle, quad_vertex *vertices);

// battle.c

// Returns whether the targets are met.
bool race_battle(void);
