// The two halves of a small step, and the data that they sweep, in packs as wide as any vector.
#pragma once

#include "base/simd/dispatch.h"
#include "mote/math/vec3.h"

// The drag of air that runs along a surface, as a share of that of air that meets it.
#define SKIN_FRICTION 0.04f

// Small steps move a point by less than its position's precision, so they work on this instead.
typedef struct shift {
    mote_vec3 moved; // since the start of the move
    float inverse_mass;
} shift;

#define SHIFT_FLOATS 4

// Distances are those of one small step.
typedef struct point_pack {
    float before[3][MAX_LANES]; // `moved`, a small step ago
    float push[3][MAX_LANES];   // what the free acceleration adds to its travel
    float air[3][MAX_LANES];    // the wind's travel
    float normal[3][MAX_LANES];
    float damping[MAX_LANES]; // the share of its speed through the air that it loses
} point_pack;

// Constraints that share no point. Spare lanes are all 0, but for a spare point.
typedef struct constraint_pack {
    int32_t shifts[4][MAX_LANES]; // in floats from the first
    float weights[4][MAX_LANES];
    float start[3][MAX_LANES]; // the weighted sum of the starting positions
    float rest[MAX_LANES];
    float excess[MAX_LANES]; // how much longer others have made it since the last move
    float gain[MAX_LANES];   // the share of its error that a point of unit mass and weight corrects
} constraint_pack;

typedef struct constraint_sweeps {
    void (*advance)(point_pack *packs, int count, shift *shifts);

    // `time_left` is the share of the move that comes after this step.
    void (*project)(const constraint_pack *packs, int count, int arity, float time_left,
                    shift *shifts);
} constraint_sweeps;

LANES_DECLARE(const constraint_sweeps, mote_constraint_sweeps);
