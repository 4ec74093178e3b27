// What the parts of the solver behind loops over neighbours share.
#pragma once

#include "effect/effect.h"
#include "solvers/neighbour_grid/grid.h"

// A sorted copy of such a column has 0 for each infinity and NaN, so that a fault does not spread.
static inline bool holds_floats(const particle_system *system, int column) {
    return system->info.column_types[column] == MOTE_SCALAR_FLOAT;
}

// Adds the group to the vm_batch in its scratch. The job is the grid.
LANES_DECLARE(group_visitor, mote_batch_group);
