// Lays a regular mesh out so that SIMD code needs no gathers.
//
// Each rope or grid of cloth is cut into MAX_LANES *tiles* of consecutive points, one to a lane.
// The tiles are linked alike, so a constraint and its twins in the other tiles make a pack, whose
// points lie side by side. A point in the next tile is one lane further on, which is only an
// unaligned load.
#pragma once

#include "solvers/constraints/constraints.h"

// A constraint and its twins.
typedef struct twins {
    int arity;
    int32_t offsets[4];       // see `batch`
    int32_t links[MAX_LANES]; // their numbers among the solver's constraints, or -1
    int color;                // no two of one arity and colour share a block of slots
    int next;                 // 1 plus the next whose first point is in the same block, or 0
} twins;

#define TILE_COLORS 32

typedef LIST(twins) twins_list;

// Sets the solver's `is_tiled`, and if that is true, its `slots` and `block_count`. Returns false
// if memory runs out.
bool mote_find_tiles(mote_constraints *solver, arena *scratch, twins_list *found);
