// Solves the eikonal equation on a grid of costs, a bounded number of cells at a time.
#pragma once

#include "solvers/crowd/navigation/nav_grid.h"

// Costs and distances are whole numbers, so that a long route is as precise as a short one.
#define CELL_LENGTH 320 // the cost of crossing open ground
#define MAX_WAVE_COST (200 * CELL_LENGTH)
#define UNREACHED INT32_MAX

#define BUCKET_COUNT 1024

typedef struct wave_entry {
    int32_t cell;
    int32_t next; // in the same bucket, or among the spare entries; 0 ends a list
} wave_entry;

typedef struct wavefront {
    int stride;
    int32_t *costs; // 0 for a wall, or from CELL_LENGTH to MAX_WAVE_COST
    int32_t *distances;

    wave_entry *entries; // ENTRIES_PER_CELL for each cell
    int32_t used, spare;
    int32_t buckets[BUCKET_COUNT]; // a ring
    int32_t current;               // the bucket being emptied, not wrapped
    int waiting;                   // entries in all buckets
    int settled;                   // cells since the start
} wavefront;

// A cell is queued at most once as a seed, and once by each of four neighbours.
#define ENTRIES_PER_CELL 5

// Makes walls of the cells around an area, so that nothing beyond them is read or written.
void mote_wave_fence(wavefront *front, const nav_grid *map, cell_box area);

// Empties the queue, ready for seeds at `distance` or up to MAX_WAVE_COST more.
void mote_wave_start(wavefront *front, int32_t distance);

// Call at most once for each cell.
void mote_wave_seed(wavefront *front, int cell, int32_t distance);

// Settles up to `budget` cells, and returns how many. The solve is done when `waiting` is 0.
int mote_wave_spread(wavefront *front, int budget);
