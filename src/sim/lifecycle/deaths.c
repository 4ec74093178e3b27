// Removes dead points, and compacts the rows.
//
// The kth hole below the new count takes the kth survivor at or above that count. That moves no
// more points than died, and a prefix sum can do the same on a GPU.
#include "sim/sim.h"

#define BATCH 256

typedef struct moves {
    int count;
    int from[BATCH];
    int to[BATCH];
} moves;

static void move_rows(void *column, const moves *batch) {
    uint32_t *rows = column;
    for (int i = 0; i < batch->count; i++)
        memcpy(&rows[batch->to[i]], &rows[batch->from[i]], sizeof *rows);
}

// Column by column, so that many of the cache misses are under way at once.
static void flush(const mote_sim *sim, system_state *state, moves *batch) {
    for (int i = 0; i < state->system->kept_columns; i++)
        move_rows(state->columns[i], batch);
    for (int i = 0; i < previous_count(sim, state->system); i++)
        move_rows(previous_columns(state)[i], batch);
    batch->count = 0;
}

void mote_remove_dead(const mote_sim *sim, system_state *state) {
    if (state->dead_count == 0)
        return;

    int living = state->points.count - state->dead_count;
    int survivor = living;
    moves batch;
    batch.count = 0;

    for (int word = 0; word * 32 < living; word++) {
        for (uint32_t bits = dead_word(state, word); bits && word * 32 + lowest_bit(bits) < living;
             bits &= bits - 1) {
            while (dead_word(state, survivor / 32) >> survivor % 32 & 1)
                survivor++;

            batch.to[batch.count] = word * 32 + lowest_bit(bits);
            batch.from[batch.count++] = survivor++;
            if (batch.count == BATCH)
                flush(sim, state, &batch);
        }
    }
    flush(sim, state, &batch);

    for (int word = 0; word * 32 < state->points.count; word++)
        atomic_store_explicit(&state->dead[word], 0, memory_order_relaxed);
    state->points.count = living;
    state->dead_count = 0;
}
