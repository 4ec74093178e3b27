// Moves a sim on: for each system and substep, births, then the fused passes, then deaths.
#include "base/float_mode.h"
#include "sim/sim.h"

#include <math.h>

// A time this near a step, in steps, is that step's.
#define ON_A_STEP 1e-6
#define MOST_STEPS 0x1p53

#define FEW_ROWS 256

// A float would lose the substep's place in a long run, so the time goes as two.
static void set_time(mote_sim *sim, const population *group, int64_t index) {
    double rate = sim->effect->info.step_rate * group->system->info.substeps;
    double start = (double)index / rate;
    float high = (float)start;
    sim->now = (time_span){start, 1 / rate, (double)(index + 1) / rate};
    sim->inputs[INPUT_TIME_HIGH] = bits_of_float(high);
    sim->inputs[INPUT_TIME_LOW] = bits_of_float((float)(start - high));
}

static void settle_newborn(mote_sim *sim, population *group, int first) {
    mote_run_stage(sim, group, &group->system->prime, first, first);
    mote_remember_positions(sim, group, first);
}

// For births between substeps, which have yet to move.
static void settle_unmoved(mote_sim *sim, population *group, int first) {
    settle_newborn(sim, group, first);
    mote_announce_stillborn(sim, group, first);
    mote_remove_dead(sim, group);
}

// The interpreter sweeps whole groups of rows, so a few older points run with the newborn. In a
// small system all do, which is quicker than starting a second program.
static int join_newborn(const mote_sim *sim, population *group, int first) {
    if (first == group->points.count)
        return first;

    int joined = first < FEW_ROWS ? 0 : first - first % VM_GROUP;
    float length = (float)sim->now.length;
    for (int row = joined; row < first; row++)
        ((float *)group->columns[group->system->dt_column])[row] = length;
    return joined;
}

static void respawn(mote_sim *sim, population *group) {
    int living = group->points.count;
    set_time(sim, group, group->next_substep);
    mote_refill_pool(sim, group);
    settle_unmoved(sim, group, living);
}

static void substep(mote_sim *sim, population *group) {
    set_time(sim, group, group->next_substep++);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)group->next_substep;
    mote_order_rows(sim, group);

    int older = group->points.count;
    mote_emit(sim, group);
    settle_newborn(sim, group, older);
    mote_note_starts(group);
    CHARGE(sim, group, births);
    mote_run_stage(sim, group, &group->system->step, 0, join_newborn(sim, group, older));
    if (group->system->events.heard && !sim->endless_loop)
        mote_announce_step(sim, group, older);

    mote_remove_dead(sim, group);
    CHARGE(sim, group, deaths);
    if (group->system->emitters.items[0].schedule.respawns) {
        respawn(sim, group);
        CHARGE(sim, group, births);
    }
}

// Inlined, or else GCC finds that it has no effect, and drops it.
FORCE_INLINE void prefetch(const void *memory, size_t bytes) {
    for (size_t at = 0; at < bytes; at += MEMORY_ALIGNMENT)
        PREFETCH((const char *)memory + at);
}

// One of many small sims is out of the cache by its turn, and its columns are too short for the CPU
// to learn their pattern. So all are asked for at once.
FORCE_INLINE void prefetch_columns(const population *group) {
    size_t rows = ROUND_UP((size_t)group->points.count + 1, VM_GROUP);
    for (int i = 0; rows <= FEW_ROWS && i < group->system->all_columns; i++)
        prefetch(group->columns[i], rows * sizeof(uint32_t));
}

static void begin_step(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->populations[i].next_substep = sim->steps * sim->effect->systems[i].info.substeps;
}

// A collider moves by what the host changes between steps. Before the first, it is only placed.
static void remember_inputs(mote_sim *sim) {
    for (int i = 0; i < sim->effect->remembered.count; i++) {
        remembered_input kept = sim->effect->remembered.items[i];
        sim->inputs[kept.earlier] = sim->inputs[kept.input];
    }
}

static void step(mote_sim *sim) {
    if (sim->steps == 0)
        remember_inputs(sim);
    begin_step(sim);
    mote_step_motion(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        population *group = &sim->populations[i];
        prefetch_columns(group);
        mote_remember_positions(sim, group, 0);
        for (int k = 0; k < group->system->info.substeps; k++)
            substep(sim, group);
    }
    remember_inputs(sim);
    sim->steps++;
}

static void forget_events(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->populations[i].points.event_count = 0;
}

static bool check_loops(const mote_sim *sim, mote_error *error) {
    if (sim->endless_loop)
        mote_report(error, MOTE_ERROR_LIMIT, *sim->endless_loop,
                    "this loop was still going when the budget of %d rounds ran out; if it does "
                    "end, raise the scene's "
                    "`max_iterations`",
                    sim->effect->max_iterations);
    return !sim->endless_loop;
}

static bool bear_first_points(mote_sim *sim) {
    population *end = sim->populations + sim->effect->info.system_count;
    sim->inputs[INPUT_SUBSTEP] = 0;
    begin_step(sim);
    for (population *group = sim->populations; group < end; group++) {
        set_time(sim, group, group->next_substep);
        if (!mote_create_solvers(sim, group))
            return false;
        mote_emit_counts(sim, group);
    }

    // A system's first forces may come from a later one.
    for (population *group = sim->populations; group < end; group++) {
        set_time(sim, group, group->next_substep);
        settle_unmoved(sim, group, 0);
    }
    return true;
}

bool mote_start(mote_sim *sim, mote_error *error) {
    float_mode hosts = float_mode_enter();
    bool started = bear_first_points(sim);
    while (started && sim->steps < 0 && !sim->endless_loop) {
        forget_events(sim);
        step(sim);
    }

    mote_show(sim, 1.0f);
    float_mode_leave(hosts);
    return started && check_loops(sim, error);
}

// The host's own time is `ahead` of the last of these steps, by a part of one.
static bool move_on(mote_sim *sim, int64_t steps, double ahead, float blend, mote_error *error) {
    float_mode hosts = float_mode_enter();
    prefetch(sim, SIM_BLOCK_SIZE * 3 / 4);
    forget_events(sim);
    mote_plan_motion(sim, (double)steps + ahead);
    start_laps(&sim->profile);
    for (; steps > 0 && !sim->endless_loop; steps--)
        step(sim);

    mote_show(sim, blend);
    float_mode_leave(hosts);
    return check_loops(sim, error);
}

bool mote_sim_step(mote_sim *sim, mote_error *error) {
    return sim ? move_on(sim, 1, 0, 1.0f, error)
               : FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
}

bool mote_sim_advance(mote_sim *sim, double seconds, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    int due = mote_clock_advance(&sim->clock, seconds);
    if (due < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim cannot advance by %g s", seconds);
    return move_on(sim, due, sim->clock.pending, mote_clock_fraction(&sim->clock), error);
}

bool mote_sim_seek(mote_sim *sim, double time, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    double exact = time * sim->effect->info.step_rate;
    double steps = ceil(exact - ON_A_STEP);
    if (!(steps >= (double)sim->steps && steps < MOST_STEPS))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim at %g s cannot seek to %g s",
                    mote_sim_time(sim), time);

    double early = steps - exact;
    return move_on(sim, (int64_t)steps - sim->steps, 0,
                   early > ON_A_STEP ? (float)(1 - early) : 1.0f, error);
}

double mote_sim_time(const mote_sim *sim) {
    return sim ? (double)sim->steps / sim->effect->info.step_rate : 0;
}
