// Plans a small step as a few dispatches, in which each work group solves a patch of the mesh.
//
// The result is that of solving the batches one after another. So a work group also solves, in its
// own shared memory, the links around its patch that the patch's points depend on, and throws the
// other results away. This is overlapped tiling, as stencil codes use it. That halo widens with
// each batch, so a step is cut into stages, each of which reads the last one's output.
#pragma once

#include "solvers/constraints/constraints.h"

// With its halo. At 16 bytes each, and with the rounds, within the 16 KB that WebGPU promises.
#define MAX_PATCH_POINTS 952
#define MAX_PATCH_ROUNDS 255
#define NO_SLOT 0xffffu

// One patch in one stage. A round is up to a work group's worth of links that share no point.
// link_steps.comp has these words in this order.
typedef struct patch_header {
    uint32_t points; // where its points are listed among the plan's words: its own, then the halo
    uint32_t own_count;
    uint32_t point_count;
    uint32_t rounds; // where it is listed at which word each round starts, and the last one ends
    uint32_t bend_rounds; // these come first
    uint32_t round_count;
} patch_header;

// In a round, each link is its number and then two words of 16-bit slots in the list of points.
#define PATCH_LINK_WORDS 3

typedef struct patch_plan {
    int patch_count;
    int stage_count;
    int bend_stages;            // these come first, and hold nothing else
    LIST(patch_header) headers; // each stage's, from the last stage to the first
    LIST(uint32_t) words;
} patch_plan;

// The plan's lists are in `memory`. Returns false if that runs out.
bool mote_plan_patches(patch_plan *plan, const mote_constraints *solver, arena *memory);
