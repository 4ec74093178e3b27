// Removes dead points, and compacts the rows.
//
// The kth hole below the new count takes the kth survivor at or above that count. That moves no
// more points than died, and a prefix sum can do the same on a GPU.
#include "base/threads/parallel.h"
#include "sim/sim.h"

// In moves.
#define BATCH 2048
#define CHUNK 32
#define MAX_SERIAL 512

typedef struct moves {
    const mote_sim *sim;
    system_state *state;
    int count;
    int from[BATCH];
    int to[BATCH];
} moves;

static void move_in_column(void *column, const moves *batch, int first, int end) {
    uint32_t *rows = column;
    for (int i = first; i < end; i++)
        memcpy(&rows[batch->to[i]], &rows[batch->from[i]], sizeof *rows);
}

// Column by column, so that many of the cache misses are under way at once.
static void move_rows(const moves *batch, int first, int end) {
    system_state *state = batch->state;
    for (int i = 0; i < state->system->kept_columns; i++)
        move_in_column(state->columns[i], batch, first, end);
    for (int i = 0; i < previous_count(batch->sim, state->system); i++)
        move_in_column(previous_columns(state)[i], batch, first, end);
}

static void move_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const moves *batch = argument;
    move_rows(batch, chunk * CHUNK, MIN((chunk + 1) * CHUNK, batch->count));
}

static void flush(moves *batch) {
    if (batch->count <= MAX_SERIAL)
        move_rows(batch, 0, batch->count);
    else
        mote_parallel_for(batch->sim->context, DIVIDE_UP(batch->count, CHUNK), move_chunk, batch);
    batch->count = 0;
}

void mote_remove_dead(const mote_sim *sim, system_state *state) {
    if (state->dead_count == 0)
        return;

    int living = state->points.count - state->dead_count;
    int survivor = living;
    moves batch;
    batch.sim = sim;
    batch.state = state;
    batch.count = 0;

    for (int word = 0; word * 32 < living; word++) {
        uint32_t bits = dead_word(state, word);
        if (!bits)
            continue;

        for (; bits && word * 32 + lowest_bit(bits) < living; bits &= bits - 1) {
            while (dead_word(state, survivor / 32) >> survivor % 32 & 1)
                survivor++;

            batch.to[batch.count] = word * 32 + lowest_bit(bits);
            batch.from[batch.count++] = survivor++;
            if (batch.count == BATCH)
                flush(&batch);
        }
        atomic_store_explicit(&state->dead[word], 0, memory_order_relaxed);
    }
    flush(&batch);

    for (int word = living / 32; word * 32 < state->points.count; word++)
        atomic_store_explicit(&state->dead[word], 0, memory_order_relaxed);
    state->points.count = living;
    state->dead_count = 0;
    state->row_moves++;
}

void mote_kill_row(system_state *state, int row) {
    uint32_t bit = 1u << row % 32;
    state->dead_count += !(atomic_fetch_or(&state->dead[row / 32], bit) & bit);
}

void mote_remove_row(const mote_sim *sim, system_state *state, int row) {
    int last = --state->points.count;
    for (int i = 0; i < total_columns(sim, state->system); i++) {
        uint32_t *rows = state->columns[i];
        memmove(&rows[row], &rows[last], sizeof *rows);
    }
}
