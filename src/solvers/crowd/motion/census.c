// Counts the agents of each party in square blocks of cells.
#include "solvers/crowd/motion/census.h"

#include "base/context.h"

#define AGENTS_PER_BLOCK 6 // at least, at the density limit

bool mote_census_init(census *tally, const nav_grid *map, float agents_per_cell, arena *memory) {
    *tally = (census){.shift = 1};
    while (agents_per_cell * (float)(1 << 2 * tally->shift) < AGENTS_PER_BLOCK)
        tally->shift++;

    tally->columns = (map->width >> tally->shift) + 1;
    tally->size = CENSUS_COUNTS * tally->columns * ((map->height >> tally->shift) + 1);
    return (tally->counts = RESERVE_ARRAY(memory, int32_t, tally->size));
}

void mote_census_take(const mote_context *context, census *tally, const nav_grid *map,
                      const agent_columns *agents, cell_box window) {
    int left = window.left >> tally->shift;
    int right = MIN(window.right, map->width) >> tally->shift;
    int bottom = MIN(window.bottom, map->height) >> tally->shift;
    for (int row = window.top >> tally->shift; row <= bottom; row++)
        memset(tally->counts + CENSUS_COUNTS * (row * tally->columns + left), 0,
               (size_t)(right + 1 - left) * CENSUS_COUNTS * sizeof *tally->counts);

    LANES_CHOOSE(context->desc.simd, mote_count_parties)(tally, map, agents);
}
