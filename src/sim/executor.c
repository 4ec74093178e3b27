// The CPU executor, whose points are in the host's memory.
#include "sim/denormals.h"
#include "sim/row_pool.h"

#define FEW_ROWS 256

static bool do_nothing(mote_sim *sim, mote_error *error) {
    (void)sim;
    (void)error;
    return true;
}

static void clear_events(mote_sim *sim, system_state *state) {
    (void)sim;
    state->points.event_count = 0;
    state->advances++;
}

static void begin_step(mote_sim *sim, system_state *state) {
    mote_flush_tiny_motion(sim, state);
    mote_save_previous(sim, state, 0, 0);
}

static void order_rows(mote_sim *sim, system_state *state) {
    mote_order_rows(sim, state);
}

static void restart_births(mote_sim *sim, system_state *state) {
    (void)sim;
    for (int i = 0; i < state->system->emitters.count; i++)
        state->emitters[i].born = 0;
}

static void begin_births(mote_sim *sim, system_state *state) {
    (void)sim;
    state->newborn = state->points.count;
}

static void build_pyramid(mote_sim *sim, const system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    system_state *grid = &sim->systems[from->grid];
    if (from->pyramid.passes.count > 0)
        mote_run_stage(sim, grid, &from->pyramid, 0, grid->points.count);
}

static void spawn(mote_sim *sim, system_state *state, int index, spawn_batch births) {
    if (births.count > 0)
        build_pyramid(sim, state, index);
    mote_spawn_batch(sim, state, index, births);
}

static void spawn_children(mote_sim *sim, system_state *state, int index) {
    if (state->emitters[index].waiting > 0)
        build_pyramid(sim, state, index);
    mote_spawn_children(sim, state, index);
}

static void give_first_look(mote_sim *sim, system_state *state) {
    mote_run_stage(sim, state, &state->system->first_look, state->newborn, state->newborn);
}

static void init_newborn(mote_sim *sim, system_state *state) {
    mote_run_stage(sim, state, &state->system->prime, state->newborn, state->newborn);
    mote_save_previous(sim, state, state->newborn, 0);
}

static void emit_dead_at_birth_events(mote_sim *sim, system_state *state) {
    mote_emit_dead_at_birth_events(sim, state, state->newborn);
}

// The interpreter sweeps whole groups of rows, so a few older points run with the newborn ones. In
// a small system all points do, which is quicker than starting a second program.
static int join_newborn(const mote_sim *sim, system_state *state) {
    int first = state->newborn;
    if (first == state->points.count)
        return first;

    int joined = first < FEW_ROWS ? 0 : first - first % VM_GROUP;
    float length = (float)sim->now.length;
    for (int row = joined; row < first; row++)
        ((float *)state->columns[state->system->dt_column])[row] = length;
    return joined;
}

static void run_step(mote_sim *sim, system_state *state) {
    mote_save_start_positions(state);
    if (mote_pool_rows(sim, state, &state->system->step, state->newborn)) {
        mote_run_rows(sim, state, &state->system->step, 0, state->newborn, state->newborn);
        return;
    }

    mote_run_stage(sim, state, &state->system->step, 0, join_newborn(sim, state));
    mote_save_previous(sim, state, state->newborn, FIRST_LOOK);
}

static void emit_step_events(mote_sim *sim, system_state *state) {
    mote_emit_step_events(sim, state, state->newborn);
}

static void remove_dead(mote_sim *sim, system_state *state) {
    mote_remove_dead(sim, state);
}

static void measure(mote_sim *sim, system_state *state) {
    mote_run_stage(sim, state, &state->system->measure, 0, state->points.count);
}

static void end_lap(mote_sim *sim, mote_cost *cost) {
    mote_end_lap(&sim->profile, cost);
}

static int count_points(mote_sim *sim, system_state *state) {
    (void)sim;
    return state->points.count;
}

static const executor cpu_executor = {
    .enter = do_nothing,
    .leave = do_nothing,
    .clear_events = clear_events,
    .begin_step = begin_step,
    .order_rows = order_rows,
    .restart_births = restart_births,
    .begin_births = begin_births,
    .spawn = spawn,
    .spawn_children = spawn_children,
    .give_first_look = give_first_look,
    .init_newborn = init_newborn,
    .emit_dead_at_birth_events = emit_dead_at_birth_events,
    .run_step = run_step,
    .emit_step_events = emit_step_events,
    .remove_dead = remove_dead,
    .count_points = count_points,
    .measure = measure,
    .end_lap = end_lap,
    .show = mote_show,
};

const executor *mote_cpu_executor(void) {
    return &cpu_executor;
}

bool mote_begin_edit(mote_sim *sim, mote_error *error) {
    if (!fetch_particles(sim, error))
        return false;

    if (sim->executor->mark_dirty)
        sim->executor->mark_dirty(sim);
    return true;
}
