// Counts the agents of each party in square blocks of cells.
#include "solvers/crowd/motion/census.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#define AGENTS_PER_BLOCK 6 // at least, at the density limit
#define BAND_ROWS 8        // of blocks

bool mote_census_init(census *tally, const pressure *press, float agents_per_cell, arena *memory) {
    const nav_grid *map = press->map;
    *tally = (census){.shift = 1};
    while (agents_per_cell * (float)(1 << 2 * tally->shift) < AGENTS_PER_BLOCK)
        tally->shift++;

    tally->columns = (map->width >> tally->shift) + 1;
    tally->size = CENSUS_COUNTS * tally->columns * ((map->height >> tally->shift) + 1);
    for (int i = 0; i < press->layer_count; i++)
        if (!(tally->layers[i] = new_grid(map, memory, (size_t)tally->size)))
            return false;

    tally->counts = tally->layers[0];
    return true;
}

typedef struct census_job {
    const census *tally;
    const pressure *press;
    const agent_columns *agents;
} census_job;

// The blocks that hold some of these cells.
static cell_box blocks_of(const census_job *job, cell_box cells) {
    const nav_grid *map = job->press->map;
    int shift = job->tally->shift;
    return (cell_box){cells.left >> shift, cells.top >> shift,
                      (MIN(cells.right, map->width) >> shift) + 1,
                      (MIN(cells.bottom, map->height) >> shift) + 1};
}

static int32_t *counts_at(const census *tally, int layer, int column, int row) {
    return tally->layers[layer] + CENSUS_COUNTS * (row * tally->columns + column);
}

static void clear_blocks(const census *tally, int layer, cell_box blocks, int row) {
    memset(counts_at(tally, layer, blocks.left, row), 0,
           (size_t)(blocks.right - blocks.left) * CENSUS_COUNTS * sizeof(int32_t));
}

static void count_layer(void *argument, int layer, int worker) {
    (void)worker;
    const census_job *job = argument;
    const pressure *press = job->press;
    cell_box window = blocks_of(job, press->window);
    for (int row = window.top; layer == 0 && row < window.bottom; row++)
        clear_blocks(job->tally, 0, window, row);

    int start = layer * press->layer_rows;
    LANES_CHOOSE(press->context->desc.simd, mote_count_parties)
    (job->tally, job->tally->layers[layer], press->map, job->agents, start,
     MIN(start + press->layer_rows, job->agents->count));
}

static void merge_band(void *argument, int band, int worker) {
    (void)worker;
    const census_job *job = argument;
    int top = blocks_of(job, job->press->window).top + band * BAND_ROWS;

    for (int layer = 1; layer < job->press->layers_used; layer++) {
        cell_box blocks = blocks_of(job, cells_of(&job->press->stats[layer]));
        for (int row = MAX(top, blocks.top); row < MIN(top + BAND_ROWS, blocks.bottom); row++) {
            int32_t *sums = counts_at(job->tally, 0, blocks.left, row);
            const int32_t *parts = counts_at(job->tally, layer, blocks.left, row);
            for (int i = 0; i < (blocks.right - blocks.left) * CENSUS_COUNTS; i++)
                sums[i] += parts[i];
            clear_blocks(job->tally, layer, blocks, row);
        }
    }
}

void mote_census_take(census *tally, const pressure *press, const agent_columns *agents) {
    census_job job = {tally, press, agents};
    cell_box window = blocks_of(&job, press->window);
    mote_parallel_for(press->context, press->layers_used, count_layer, &job);
    if (press->layers_used > 1)
        mote_parallel_for(press->context, DIVIDE_UP(window.bottom - window.top, BAND_ROWS),
                          merge_band, &job);
}
