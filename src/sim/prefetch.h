// Among many small sims, each has left the cache by its next step, and its columns are too short
// for the hardware prefetcher.
//
// These must be inlined, or GCC decides that they have no effect and drops the calls.
#pragma once

#include "sim/sim.h"

#define SHORT_COLUMN 256 // rows

// The parts of a sim's first block that a step reads: all but its later legs, and the unused end.
typedef struct sim_spans {
    size_t starts[2], ends[2];
} sim_spans;

FORCE_INLINE sim_spans spans_in_use(const mote_sim *sim) {
    size_t used = (uintptr_t)sim->memory.next - (uintptr_t)sim;
    return (sim_spans){{0, sizeof *sim},
                       {offsetof(mote_sim, motion.legs[1]), MIN(used, SIM_BLOCK_SIZE)}};
}

// `like` is in the cache, and says how much there is.
FORCE_INLINE void prefetch_sim(const mote_sim *sim, const mote_sim *like) {
    const sim_spans spans = spans_in_use(like);
    for (int k = 0; k < 2; k++)
        for (size_t at = spans.starts[k]; at < spans.ends[k]; at += MEMORY_ALIGNMENT)
            PREFETCH((const char *)sim + at);
}

// What drawing reads of a sim that is itself in the cache.
FORCE_INLINE void prefetch_shown_columns(const mote_sim *sim) {
    for (int k = 0; k < sim->effect->info.system_count; k++) {
        const system_state *state = &sim->systems[k];
        const int rows = state->points.count <= SHORT_COLUMN ? state->points.count : 0;
        for (int i = 0; rows > 0 && i < state->system->kept_columns; i++) {
            const uint32_t *column =
                state->columns[sim->interpolates ? shown_column(sim, state->system, i) : i];
            for (int row = 0; row < rows; row += CACHE_LINE_ROWS)
                PREFETCH(column + row);
        }
    }
}

// `next` may be NULL.
FORCE_INLINE lookahead next_columns(const system_state *next,
                                    const uint32_t *columns[MAX_PREFETCH_COLUMNS]) {
    lookahead ahead = {columns, 0, 0};
    if (next && next->points.count <= SHORT_COLUMN)
        for (; ahead.count < MIN(next->system->kept_columns - COLUMN_P, MAX_PREFETCH_COLUMNS);
             ahead.count++)
            columns[ahead.count] = next->columns[COLUMN_P + ahead.count];
    return ahead;
}

// Adds as much of a sim as fits, in pieces that pass for columns of so many rows. Returns how many
// columns there are then.
FORCE_INLINE int add_sim_as_columns(const mote_sim *sim, const mote_sim *like, int rows,
                                    const uint32_t *columns[MAX_PREFETCH_COLUMNS], int count) {
    const sim_spans spans = spans_in_use(like);
    for (int k = 0; k < 2; k++)
        for (size_t at = spans.starts[k]; at < spans.ends[k] && count < MAX_PREFETCH_COLUMNS;
             at += (size_t)rows * sizeof(uint32_t))
            columns[count++] = (const void *)((const char *)sim + at);
    return count;
}
