// Runs a stage on the pooled rows of several sims.
#include "sim/row_pool.h"

#include "base/context.h"

#define FEW_ROWS 12 // more are quicker where they are

static uint32_t *pooled_columns(const mote_sim *sim) {
    size_t start = ROUND_UP(sim->effect->scratch_size, MEMORY_ALIGNMENT);
    return (void *)((char *)worker_scratch(sim->context, 0) + start);
}

static void copy_row(const mote_sim *sim, const system_state *state, const pooled_program *program,
                     int row, uint32_t *to) {
    void *const *columns = state->columns;
    const column_list loaded = program->loaded;
    for (int i = 0; i < loaded.count; i++) {
        ptrdiff_t column = loaded.items[i];
        memcpy(to + column * POOLED_STRIDE, (uint32_t *)columns[column] + row, sizeof *to);
    }

    to += (ptrdiff_t)state->system->all_columns * POOLED_STRIDE;
    *to = (uint32_t)row;

    const uint32_t *words = sim->inputs;
    const column_list inputs = program->inputs;
    for (int i = 0; i < inputs.count; i++)
        *(to += POOLED_STRIDE) = words[inputs.items[i]];
}

bool mote_pool_rows(mote_sim *sim, system_state *state, const stage *passes, int first) {
    row_pool *pool = sim->row_pool;
    int count = state->points.count - first;
    if (!pool || !passes->pooled || count < 1 || count > FEW_ROWS || sim->own_tables ||
        sim->endless_loop)
        return false;

    if (!pool->stage) {
        pool->stage = passes;
        pool->rows = pool->span_count = 0;
    }
    if (pool->stage != passes || pool->rows + count > POOLED_ROWS)
        return false;

    for (int i = 0; i < count; i++)
        copy_row(sim, state, passes->pooled, first + i, pooled_columns(sim) + pool->rows + i);

    // Births are the first of a step to write there.
    const column_list stored = passes->pooled->stored;
    for (int i = 0; passes != &state->system->step && i < stored.count; i++)
        PREFETCH((const uint32_t *)state->columns[stored.items[i]] + first);

    pool->spans[pool->span_count++] = (pooled_span){sim, state, first, count};
    pool->rows += count;
    return true;
}

// Returns whether the row was alive until now.
static bool mark_dead(system_state *state, int row) {
    uint32_t word = dead_word(state, row / 32);
    uint32_t bit = 1u << row % 32;
    atomic_store_explicit(&state->dead[row / 32], word | bit, memory_order_relaxed);
    state->dead_count += !(word & bit);
    return !(word & bit);
}

static void return_row(const stage *passes, const pooled_span *span, int row, const uint32_t *from,
                       bool is_killed) {
    system_state *state = span->state;
    const column_list stored = passes->pooled->stored;
    void *const *columns = state->columns;
    for (int i = 0; i < stored.count; i++) {
        ptrdiff_t column = stored.items[i];
        memcpy((uint32_t *)columns[column] + row, from + column * POOLED_STRIDE, sizeof *from);
    }

    bool is_finite = true;
    for (int i = 0; i < passes->watched.count; i++)
        is_finite &= isfinite(float_of_bits(from[passes->watched.items[i] * POOLED_STRIDE])) != 0;
    if ((is_killed || !is_finite) && mark_dead(state, row) && !is_killed)
        mote_count_non_finite(span->sim, state, 1);
}

void mote_flush_rows(row_pool *pool) {
    const stage *passes = pool->stage;
    if (!passes)
        return;

    mote_sim *any = pool->spans[0].sim;
    const particle_system *system = pool->spans[0].state->system;
    uint32_t *words = pooled_columns(any);
    void *columns[MAX_POOLED_COLUMNS];
    for (int i = 0; i <= system->all_columns + passes->pooled->inputs.count; i++)
        columns[i] = words + i * POOLED_STRIDE;

    atomic_uint killed[POOLED_ROWS / 32] = {0};
    mote_vm_run(any->context, &(vm_job){.program = passes->pooled->bytecode,
                                        .tables = mote_find_tables(any),
                                        .sources = columns,
                                        .targets = columns,
                                        .count = pool->rows,
                                        .end = pool->rows,
                                        .dead = killed});

    int at = 0;
    for (const pooled_span *span = pool->spans; span < pool->spans + pool->span_count; span++) {
        for (int row = span->first; row < span->first + span->count; row++, at++)
            return_row(passes, span, row, words + at,
                       atomic_load_explicit(&killed[at / 32], memory_order_relaxed) >> at % 32 & 1);
        if (passes == &system->step)
            mote_save_previous(span->sim, span->state, span->first, FIRST_LOOK);
    }
    pool->stage = NULL;
}
