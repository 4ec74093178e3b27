// The inner loops of both N-body methods.
#pragma once

#include "base/simd/dispatch.h"
#include "solvers/nbody/tree.h"

// A group of probe positions, and the field at each so far. Whole vectors of them are swept.
typedef struct probe_group {
    float position[3][TREE_GROUP];
    float field[3][TREE_GROUP];
    int count;
} probe_group;

// Each adds the field of each body or cluster at each of the probes. The softening must keep the
// pull of a body at the probe's own position finite.
typedef struct nbody_sweeps {
    void (*add_bodies)(probe_group *group, const body *bodies, int count, float softening_squared);
    void (*add_clusters)(probe_group *group, const cluster *clusters, int count,
                         float softening_squared);
} nbody_sweeps;

LANES_DECLARE(const nbody_sweeps, mote_nbody_sweeps);
