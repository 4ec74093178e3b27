// The arguments of the SIMD search for the k nearest neighbours.
#pragma once

#include "solvers/neighbour_grid/grid.h"

typedef struct nearest_job {
    float radius;
    int most;
    int32_t *const *rows;
    int32_t *counts;
} nearest_job;

LANES_DECLARE(group_visitor, mote_nearest_visit);
