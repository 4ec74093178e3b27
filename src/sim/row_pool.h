// Collects the few newborn rows of sims that step together, and runs a stage on all in one sweep.
// See effect/pooled.h.
#pragma once

#include "sim/sim.h"

typedef struct pooled_span {
    mote_sim *sim;
    system_state *state;
    int first, count;
} pooled_span;

// While a sim's `row_pool` is set, its rows may wait there, and its passes belong to the series.
typedef struct row_pool {
    const stage *stage; // that its rows wait for; NULL if it is empty
    int rows;
    int span_count;
    pooled_span spans[POOLED_ROWS];
    vm_series series;
} row_pool;

static inline void start_pool(row_pool *pool) {
    pool->stage = NULL;
    pool->series.program = NULL;
    pool->series.ahead = (lookahead){0};
}

// Copies out the rows from `first` on, or returns false if the caller has to run the stage on them.
bool mote_pool_rows(mote_sim *sim, system_state *state, const stage *passes, int first);

// Runs the stage, and gives each sim its rows back.
void mote_flush_rows(row_pool *pool);
