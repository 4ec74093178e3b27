// The arithmetic of a grid's cells.
#pragma once

#include "mote/effect.h"

#define MAX_CELLS (1 << 28)
#define MAX_CELLS_ALONG (1 << 20) // an axis; so that a float can divide a row into its cell

static inline int cell_count(const mote_grid_info *grid) {
    return grid->cells[0] * grid->cells[1] * grid->cells[2];
}

// The same box in fewer cells, for multigrid methods. Each level halves each axis, rounding up.
static inline mote_grid_info grid_level(const mote_grid_info *grid, int level) {
    mote_grid_info coarse = *grid;
    for (int axis = 0; axis < 3; axis++)
        coarse.cells[axis] = ((grid->cells[axis] - 1) >> level) + 1;
    return coarse;
}

static inline int level_cell_count(const mote_grid_info *grid, int level) {
    mote_grid_info coarse = grid_level(grid, level);
    return cell_count(&coarse);
}
