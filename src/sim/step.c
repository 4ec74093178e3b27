// Advances a sim: for each system and substep, births, then the fused passes, then deaths.
#include "base/simd/float_mode.h"
#include "sim/sim.h"

#include <math.h>

// A time within this fraction of a step counts as that step's time.
#define ON_A_STEP 1e-6
#define MOST_STEPS 0x1p53

static void set_time(mote_sim *sim, const system_state *group, int64_t index) {
    double rate = sim->effect->info.step_rate * group->system->info.substeps;
    double start = (double)index / rate;
    double end = (double)(index + 1) / rate;
    sim->now = (time_span){start, 1 / rate, end};
    split_time(start, &sim->inputs[INPUT_TIME_HIGH]);
    split_time(end, &sim->inputs[INPUT_END_HIGH]);
}

// Finishes births that happen between substeps, and so have not moved yet.
static void settle_unmoved(mote_sim *sim, system_state *group) {
    sim->executor->settle_newborn(sim, group);
    sim->executor->announce_stillborn(sim, group);
    sim->executor->remove_dead(sim, group);
}

static void respawn(mote_sim *sim, system_state *group) {
    set_time(sim, group, group->next_substep);
    sim->executor->begin_births(sim, group);
    mote_refill_pool(sim, group);
    settle_unmoved(sim, group);
}

static void substep(mote_sim *sim, system_state *group) {
    const executor *rows = sim->executor;
    set_time(sim, group, group->next_substep++);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)group->next_substep;
    rows->order_rows(sim, group);

    rows->begin_births(sim, group);
    mote_emit(sim, group);
    rows->settle_newborn(sim, group);
    CHARGE(sim, group, births);
    rows->move(sim, group);
    if (group->system->events.heard && !sim->endless_loop)
        rows->announce_step(sim, group);

    rows->remove_dead(sim, group);
    CHARGE(sim, group, deaths);
    if (group->system->emitters.items[0].schedule.respawns) {
        respawn(sim, group);
        CHARGE(sim, group, births);
    }
}

static void count_substeps(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->systems[i].next_substep = sim->steps * sim->effect->systems[i].info.substeps;
}

void mote_remember_inputs(mote_sim *sim) {
    for (int i = 0; i < sim->effect->remembered.count; i++) {
        remembered_input kept = sim->effect->remembered.items[i];
        sim->inputs[kept.earlier] = sim->inputs[kept.input];
    }
}

// Before the first step, a pose that the host sets teleports a collider, and does not sweep it.
static void step(mote_sim *sim) {
    if (sim->steps == 0)
        mote_remember_inputs(sim);
    count_substeps(sim);
    mote_step_motion(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *group = &sim->systems[i];
        sim->executor->begin_step(sim, group);
        for (int k = 0; k < group->system->info.substeps; k++)
            substep(sim, group);
    }
    mote_remember_inputs(sim);
    sim->steps++;
}

static void forget_events(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->executor->forget_events(sim, &sim->systems[i]);
}

bool mote_check_loops(const mote_sim *sim, mote_error *error) {
    if (sim->endless_loop)
        mote_report(error, MOTE_ERROR_LIMIT, *sim->endless_loop,
                    "this loop was still going when the budget of %d rounds ran out; if it does "
                    "end, raise the scene's `max_iterations`",
                    sim->effect->max_iterations);
    return !sim->endless_loop;
}

static bool create_solvers(mote_sim *sim) {
    sim->inputs[INPUT_SUBSTEP] = 0;
    count_substeps(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        set_time(sim, &sim->systems[i], sim->systems[i].next_substep);
        if (!mote_create_solvers(sim, &sim->systems[i]))
            return false;
    }
    return true;
}

static void bear_first_points(mote_sim *sim) {
    system_state *end = sim->systems + sim->effect->info.system_count;
    for (system_state *group = sim->systems; group < end; group++) {
        set_time(sim, group, group->next_substep);
        sim->executor->begin_births(sim, group);
        mote_emit_counts(sim, group);
    }

    // A system's first forces may come from a later system.
    for (system_state *group = sim->systems; group < end; group++) {
        set_time(sim, group, group->next_substep);
        settle_unmoved(sim, group);
    }
}

static bool finish(mote_sim *sim, float blend, mote_error *error) {
    sim->executor->show(sim, blend);
    return sim->executor->leave(sim, error) && mote_check_loops(sim, error);
}

bool mote_start(mote_sim *sim, mote_error *error) {
    float_mode hosts = float_mode_enter();
    bool started = create_solvers(sim) && sim->executor->enter(sim, error);
    if (started)
        bear_first_points(sim);
    while (started && sim->steps < 0 && !sim->endless_loop) {
        forget_events(sim);
        step(sim);
    }

    started = started && finish(sim, 1.0f, error);
    float_mode_leave(hosts);
    return started;
}

bool mote_bear_now(mote_sim *sim, system_state *group, int index, int count, mote_error *error) {
    float_mode hosts = float_mode_enter();
    sim_motion motion = sim->motion;
    sim->motion.from = sim->motion.to = motion.goal;

    count_substeps(sim);
    set_time(sim, group, group->next_substep);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)group->next_substep;
    sim->executor->begin_births(sim, group);
    mote_emit_at_once(sim, group, index, count);
    settle_unmoved(sim, group);

    sim->motion = motion;
    bool has_borne = finish(sim, sim->blend, error);
    float_mode_leave(hosts);
    return has_borne;
}

// Takes `steps` steps. The host's time is then `ahead` of the sim's, as a fraction of a step.
static bool move_on(mote_sim *sim, int64_t steps, double ahead, float blend, mote_error *error) {
    prefetch(sim, SIM_BLOCK_SIZE * 3 / 4);
    if (!sim->executor->enter(sim, error))
        return false;

    float_mode hosts = float_mode_enter();
    forget_events(sim);
    mote_plan_motion(sim, (double)steps + ahead);
    if (sim->profile.clock)
        sim->executor->end_lap(sim, NULL);
    for (; steps > 0 && !sim->endless_loop; steps--)
        step(sim);

    bool has_moved = finish(sim, blend, error);
    float_mode_leave(hosts);
    return has_moved;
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
