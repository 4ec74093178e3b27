// The two halves of a small step, and the data that they sweep, in packs as wide as any vector.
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

// Small steps move a point by less than its position's precision, so they accumulate its
// displacement instead.
typedef struct displacement {
    mote_vec3 moved; // since the start of the solve
    float inverse_mass;
} displacement;

#define DISPLACEMENT_FLOATS 4

// Distances are those of one small step.
typedef struct point_pack {
    float before[3][MAX_LANES]; // `moved`, a small step ago
    float push[3][MAX_LANES];   // what the free acceleration adds to its travel
    float air[3][MAX_LANES];    // the wind's travel
    float normal[3][MAX_LANES];
    float damping[MAX_LANES]; // the fraction of its speed through the air that it loses
} point_pack;

// Constraints that share no point. Unused lanes are all 0, except that they refer to the spare
// point.
typedef struct constraint_pack {
    int32_t displacements[4][MAX_LANES]; // offsets into the displacements, in floats
    float weights[4][MAX_LANES];
    float start[3][MAX_LANES]; // the weighted sum of the starting positions
    float rest[MAX_LANES];

    // The fraction of its error that a point of unit mass and weight corrects.
    float gain[MAX_LANES];
    union {
        float excess[MAX_LANES];        // the length that colliders have added since the last solve
        float off_beat_gain[MAX_LANES]; // of a bend
    };
} constraint_pack;

typedef struct constraint_sweeps {
    void (*advance)(point_pack *packs, int count, displacement *displacements);

    // `time_left` is the fraction of the solve that comes after this step.
    void (*project)(const constraint_pack *packs, int count, int arity, float time_left,
                    bool is_beat, displacement *displacements);
} constraint_sweeps;

LANES_DECLARE(const constraint_sweeps, mote_constraint_sweeps);
