// What the crowd benchmark races against.
#pragma once

#include "mote/flow.h"

#define STEP_SECONDS (1.0f / 60)
#define SPEED 4.0f
#define DENSITY_LIMIT 2.5f

// The state of the five-call recipe, for mote and for plain C alike.
typedef struct recipe {
    mote_flow_grid grid;
    float *base_x, *base_y;
    float *x, *y;
    int count;
} recipe;

// One frame, in ordinary loops.
void plain_recipe_frame(recipe *state);

// Sethian's fast marching with an indexed binary heap, over a square map in which 0 is a wall.
typedef struct marcher {
    int side;
    const float *costs;
    float *distances;
    int *heap, *places;
    int count;
} marcher;

void fast_march(marcher *state, int source);

// DetourCrowd on one open square. With separation alone, all make for its centre. With obstacle
// avoidance, at its default quality, every other agent makes for the opposite side.
typedef struct detour detour;

MOTE_LINKAGE detour *detour_create(int count, const float *x, const float *y, float side,
                                   float radius, float range, bool avoids);
MOTE_LINKAGE void detour_step(void *crowd);
MOTE_LINKAGE float detour_mean_speed(detour *crowd);
MOTE_LINKAGE void detour_destroy(detour *crowd);
