// The inner loop of both N-body methods.
#pragma once

#include "base/simd/dispatch.h"
#include "solvers/nbody/tree.h"

// A group of probe positions, and the field at each so far. Whole vectors of them are swept.
typedef struct probe_group {
    float position[3][TREE_GROUP];
    float field[3][TREE_GROUP];
    int count;
} probe_group;

// Adds the field of each of the bodies at each of the probes. The softening must keep the pull of a
// body at the probe's own position finite.
typedef void nbody_sweep(probe_group *group, const body *bodies, int count,
                         float softening_squared);

LANES_DECLARE(nbody_sweep, mote_nbody_sweep);
