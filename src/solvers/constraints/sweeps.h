// The sweeps of a solve, and their data, in packs as wide as any vector.
//
// The points lie in blocks of MAX_LANES *slots*, with four floats for each. If the mesh is tiled,
// as tiles.h describes, a block is four vectors, and a pack of constraints loads its points as they
// lie. If not, a block is a quad of floats for each slot, and a pack gathers its points.
#pragma once

#include "base/simd/dispatch.h"
#include "mote/math/vec3.h"

// The drag of air that flows along a surface, as a fraction of the drag of air that hits it face
// on.
#define SKIN_FRICTION 0.04f

// A bend is solved only on a beat, which is every this many small steps, if it is so soft that it
// would correct less than the share SOFT_BEND of its error in one. It then pushes as much harder.
#define STEPS_PER_BEAT 4
#define SOFT_BEND 0.03f

// Radians, roughly. A hinge that bends less at rest does so only by rounding.
#define FLAT_HINGE 1e-3f

#define BLOCK_FLOATS (4 * MAX_LANES)

typedef float lane_row[MAX_LANES];

// Distances are those of one small step.
typedef struct point_pack {
    lane_row before[3]; // how far it had moved, a small step ago
    lane_row push[3];   // what the free acceleration adds to its travel
    lane_row air[3];    // the wind's travel
    lane_row normal[3];
    lane_row damping;     // the fraction of its speed through the air that it loses
    lane_row shove_sweep; // how far its shove lengthens its path in a whole search: see faces.h
} point_pack;

// A point may move against a normal by no more than its room.
typedef struct backstop_pack {
    lane_row normal[3];
    lane_row room;
} backstop_pack;

// Constraints that share no point, as they last from solve to solve. A lane that is unused or
// broken has weights of 0, and no other has 0 for its last.
typedef struct constraint_pack {
    lane_row weights[4];
    lane_row rest;
    lane_row last_length;
    union {
        lane_row shear; // of a distance: 1 for a diagonal, else 0
        lane_row fold;  // of a hinge: its sign is the way that it bends at rest
    };
    int32_t links[MAX_LANES]; // their numbers among the solver's constraints, or -1
} constraint_pack;

// The rows that a small step reads of a pack. A distance's are divided by its weight, and it has
// only the first few, as their loads bound the speed.
enum {
    ROW_START,                 // the weighted sum of the starting positions
    ROW_REST = ROW_START + 3,  // its length at rest
    ROW_EXCESS,                // the length that colliders have added since the last solve
    ROW_OFF_BEAT = ROW_EXCESS, // of a bend: 1 if it is solved off the beat, else 0
    ROW_MOBILITY,              // the share of the sum's error that each point moves by
    DISTANCE_ROWS = ROW_MOBILITY + 2,
    ROW_WEIGHT = ROW_MOBILITY + 4, // of each point but the first
    BEND_ROWS = ROW_WEIGHT + 3,
};

// Constraints that share no point, and so can be solved in any order.
typedef struct batch {
    int first; // among the solver's constraints
    int count;
    int arity;

    int pack_count;
    constraint_pack *packs;
    lane_row *rows;

    // Where each of a pack's points is in the blocks, in floats: that of its first lane if the mesh
    // is tiled, or else of each lane, where the unused ones have the spare point's.
    int32_t *offsets;
} batch;

// Some of a batch's packs.
typedef struct pack_span {
    const batch *batch;
    int first;
    int end;
    bool is_tiled;
} pack_span;

// A compliance over the square of a small step's length is a softness.
typedef struct softnesses {
    float stretch;
    float shear;
    float bend;
    float soft_bend; // as it acts on the beat
} softnesses;

// `starts` has each slot's start position and inverse mass. Small steps move a point by less than
// its position's precision, so they add to `moved` instead.
typedef struct constraint_sweeps {
    // Fills in the rows, and returns whether any bend is to be solved off the beat.
    bool (*prepare)(pack_span span, const float *starts, softnesses soft);

    // `backstops` may be NULL.
    void (*advance)(point_pack *packs, const backstop_pack *backstops, int count, bool is_tiled,
                    float *moved);

    // `time_left` is the fraction of the solve that comes after this step.
    void (*project)(pack_span span, float time_left, bool is_beat, float *moved);

    void (*record_lengths)(pack_span span, const float *moved);
} constraint_sweeps;

LANES_DECLARE(const constraint_sweeps, mote_constraint_sweeps);

static inline int rows_in_pack(int arity) {
    return arity == 2 ? DISTANCE_ROWS : BEND_ROWS;
}

static inline int offsets_in_pack(int arity, bool is_tiled) {
    return is_tiled ? arity : arity * MAX_LANES;
}
