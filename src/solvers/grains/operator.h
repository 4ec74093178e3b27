// What a sim keeps for the operator `grains`.
#pragma once

#include "solvers/neighbour_grid/operator.h"

typedef struct grains_state {
    grid_user base;
    mote_grains_desc desc;
    mote_grain_memory *memories;
    int memory_count; // rows, at the last run
} grains_state;
