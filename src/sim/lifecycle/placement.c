// Two hooks for solvers: the spawn filter, which rejects birth positions, and reordering the rows.
#include "base/threads/parallel.h"
#include "effect/solver.h"
#include "sim/row_pool.h"

// Rejection sampling, in batches. A stage cannot run on chosen rows, so the whole batch is drawn
// again, and each row keeps its first draw that the filter allows.
#define BATCH 128
#define MAX_DRAWS 1000

#define CHUNK 16384 // rows

// Returns the solver that filters the system's births, or NULL.
static const solver_instance *spawn_filter_of(const system_state *state) {
    for (int i = 0; i < state->system->solvers.count; i++)
        if (state->system->solvers.items[i]->kind->allows)
            return state->system->solvers.items[i];
    return NULL;
}

bool mote_prepare_placement(mote_sim *sim, system_state *state) {
    return !spawn_filter_of(state) ||
           (state->draws =
                NEW_ARRAY(&sim->memory, uint32_t, 2 * BATCH * state->system->all_columns));
}

typedef struct batch {
    system_state *state;
    int first, count;
    bool accepted[BATCH], killed[BATCH];
} batch;

static uint32_t *live_word(const batch *b, int column, int i) {
    return (uint32_t *)b->state->columns[column] + b->first + i;
}

static uint32_t *kept_word(const batch *b, int column, int i) {
    return b->state->draws + column * BATCH + i;
}

// A child's stage reads what it inherits from its own row, and may change it there. So each draw
// must start from the parent's values.
static void copy_inherited(const batch *b, const birth_source *origin, bool restores) {
    for (int i = 0; origin && i < origin->inherited.count; i++) {
        int column = origin->inherited.items[i].child;
        uint32_t *live = live_word(b, column, 0);
        uint32_t *saved = kept_word(b, b->state->system->all_columns + column, 0);
        memcpy(restores ? live : saved, restores ? saved : live, b->count * sizeof *live);
    }
}

static bool has_moved(const batch *b, int i) {
    for (int column = COLUMN_P; column < COLUMN_P + 3; column++)
        if (memcmp(live_word(b, column, i), kept_word(b, column, i), sizeof(uint32_t)) != 0)
            return true;
    return false;
}

// Clears a row's dead bit, and returns whether it was set.
static bool revive(system_state *state, int row) {
    uint32_t bit = 1u << row % 32;
    bool was_dead = atomic_load_explicit(&state->dead[row / 32], memory_order_relaxed) & bit;
    if (was_dead) {
        atomic_fetch_and(&state->dead[row / 32], ~bit);
        state->dead_count--;
    }
    return was_dead;
}

// Returns how many rows need another draw. A row that lands on the same position twice is not
// random, so it is accepted.
static int keep_draws(batch *b, const solver_instance *filter, bool is_first) {
    system_state *state = b->state;
    solver_points points = mote_solver_points(state);
    int rejected = 0;

    for (int i = 0; i < b->count; i++) {
        bool killed = revive(state, b->first + i);
        if (b->accepted[i])
            continue;

        b->killed[i] = killed;
        b->accepted[i] =
            killed || (!is_first && !has_moved(b, i)) ||
            filter->kind->allows(state->solvers[filter->index].data, &points, b->first + i);
        rejected += !b->accepted[i];
        for (int column = 0; column < state->system->all_columns; column++)
            memcpy(kept_word(b, column, i), live_word(b, column, i), sizeof(uint32_t));
    }
    return rejected;
}

static void draw_batch(mote_sim *sim, batch *b, const emitter *from,
                       const solver_instance *filter) {
    system_state *state = b->state;
    const stage *birth = &from->birth;
    uint32_t substep = sim->inputs[INPUT_SUBSTEP];
    copy_inherited(b, from->source, false);
    mote_run_rows(sim, state, birth, b->first, b->first + b->count, b->first);
    uint64_t non_finite = state->points.non_finite;

    // The substep's number keys the random numbers, and nothing else.
    for (int draw = 1; keep_draws(b, filter, draw == 1) > 0 && draw < MAX_DRAWS; draw++) {
        sim->inputs[INPUT_SUBSTEP] += 0x9e3779b9u;
        copy_inherited(b, from->source, true);
        mote_run_rows(sim, state, birth, b->first, b->first + b->count, b->first);
    }
    sim->inputs[INPUT_SUBSTEP] = substep;
    state->points.non_finite = non_finite;

    for (int column = 0; column < state->system->all_columns; column++)
        memcpy(live_word(b, column, 0), kept_word(b, column, 0), b->count * sizeof(uint32_t));
    for (int i = 0; i < b->count; i++)
        if (b->killed[i])
            mote_kill_row(state, b->first + i);
}

void mote_place_births(mote_sim *sim, system_state *state, const emitter *from, int first) {
    const solver_instance *filter = spawn_filter_of(state);
    int end = state->points.count;

    if (!filter || from->file.columns) {
        if (!mote_pool_rows(sim, state, &from->birth, first))
            mote_run_stage(sim, state, &from->birth, first, first);
    } else {
        for (int row = first; row < end; row += BATCH) {
            batch b = {.state = state, .first = row, .count = MIN(end - row, BATCH)};
            draw_batch(sim, &b, from, filter);
        }
    }

    if (state->host_spawn)
        mote_copy_host_columns(state, first);
    if (filter && !sim->endless_loop) {
        solver_call call = mote_solver_call(sim, state, filter);
        call.first = first;
        filter->kind->admit(state->solvers[filter->index].data, &call);
    }
}

typedef struct reorder_job {
    const system_state *state;
    const int32_t *order;
    const uint32_t *column;
} reorder_job;

static void gather_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const reorder_job *job = argument;
    uint32_t *gathered = job->state->spare_column;
    int end = MIN((chunk + 1) * CHUNK, job->state->points.count);
    for (int row = chunk * CHUNK; row < end; row++)
        memcpy(&gathered[row], &job->column[job->order[row]], sizeof *gathered);
}

static void reorder(const mote_sim *sim, system_state *state, const int32_t *order, int column) {
    void *old = state->columns[column];
    reorder_job job = {state, order, old};
    mote_parallel_for(sim->context, DIVIDE_UP(state->points.count, CHUNK), gather_chunk, &job);
    state->columns[column] = state->spare_column;
    state->spare_column = old;
}

void mote_order_rows(const mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    for (int i = 0; i < system->solvers.count; i++) {
        const solver_kind *kind = system->solvers.items[i]->kind;
        solver_points points = mote_solver_points(state);
        const int32_t *order = kind->order ? kind->order(state->solvers[i].data, &points) : NULL;

        for (int column = 0; order && column < system->kept_columns; column++)
            reorder(sim, state, order, column);
        for (int k = 0; order && k < previous_count(sim, system); k++)
            reorder(sim, state, order, system->all_columns + k);
    }
}
