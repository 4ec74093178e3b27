// Advances a sim: for each system and substep, births, then the fused passes, then deaths.
#include "base/simd/float_mode.h"
#include "sim/colliders.h"
#include "sim/prefetch.h"
#include "sim/row_pool.h"
#include "sim/storage.h"

#include <math.h>

// A time within this fraction of a step counts as that step's time.
#define STEP_EPSILON 1e-6
#define MAX_STEPS 0x1p53

static void show_pose_to_programs(mote_sim *sim, const system_state *state) {
    if (state->system->reads_pose)
        mote_set_pose_inputs(sim, &sim->motion.step);
}

static void set_time(mote_sim *sim, const system_state *state, int64_t substep) {
    int64_t index = lap_substep(sim, state, substep);
    double rate = sim->effect->info.step_rate * substep_count(state);
    double start = (double)index / rate;
    double end = (double)(index + 1) / rate;
    sim->now = (time_span){start, 1 / rate, end};
    split_time(start, &sim->inputs[INPUT_TIME_HIGH]);
    split_time(end, &sim->inputs[INPUT_END_HIGH]);

    double whole = (double)((int64_t)end + 1);
    sim->inputs[INPUT_AGE_FORWARD] = bits_of_float((float)(whole - start) - (float)(1 / rate));
    sim->inputs[INPUT_AGE_BACK] = bits_of_float((float)(whole - end));
    show_pose_to_programs(sim, state);
}

// Finishes births that happen between substeps, and so have not moved yet.
// `update` sees the time at the end of its substep, so the first look is given in the one before.
static void finish_unmoved_births(mote_sim *sim, system_state *state) {
    set_time(sim, state, state->next_substep - 1);
    sim->executor->give_first_look(sim, state);
    set_time(sim, state, state->next_substep);
    sim->executor->init_newborn(sim, state);
    sim->executor->emit_dead_at_birth_events(sim, state);
    sim->executor->remove_dead(sim, state);
}

static void respawn(mote_sim *sim, system_state *state) {
    set_time(sim, state, state->next_substep);
    sim->executor->begin_births(sim, state);
    mote_refill_pool(sim, state);
    finish_unmoved_births(sim, state);
}

static void enter_substep(mote_sim *sim, system_state *state) {
    set_time(sim, state, state->next_substep++);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)lap_substep(sim, state, state->next_substep);
}

// These would wait for the next substep, and the ribbon of a parent that has died would fall short
// until then.
static void finish_ribbons(mote_sim *sim, system_state *state) {
    enter_substep(sim, state);
    sim->executor->begin_births(sim, state);
    mote_emit_late_trails(sim, state);
    state->next_substep--;
    finish_unmoved_births(sim, state);
}

static void give_birth(mote_sim *sim, system_state *state) {
    const executor *rows = sim->executor;
    enter_substep(sim, state);
    rows->order_rows(sim, state);

    rows->begin_births(sim, state);
    mote_emit(sim, state);
}

static void move(mote_sim *sim, system_state *state) {
    const executor *rows = sim->executor;
    show_pose_to_programs(sim, state);
    rows->init_newborn(sim, state);
    PROFILE_LAP(sim, state, births);
    mote_place_colliders(sim, state);
    rows->run_step(sim, state);
}

static void end_substep(mote_sim *sim, system_state *state) {
    const executor *rows = sim->executor;
    if (state->system->events.subscribed && !sim->endless_loop)
        rows->emit_step_events(sim, state);

    rows->remove_dead(sim, state);
    PROFILE_LAP(sim, state, deaths);
    if (state->system->emitters.items[0].schedule.respawns) {
        respawn(sim, state);
        PROFILE_LAP(sim, state, births);
    }
    if (state->system->measure.passes.count > 0) {
        rows->measure(sim, state);
        PROFILE_LAP(sim, &sim->systems[listed_system_count(sim->effect)], passes[0]);
    }
}

// The newborn rows of sims that step together may wait for each other until all are born.
static void give_births(sim_group group, int system, row_pool *pool) {
    for (int n = 0; n < group.count; n++) {
        mote_sim *sim = group.sims[n];
        sim->row_pool = pool;
        give_birth(sim, &sim->systems[system]);
        sim->row_pool = NULL;
    }
    mote_flush_rows(pool);
}

// Memory can fetch only a few lines at once. So a pass that is busy with noise prefetches, a little
// at a time, the next sim's columns and a sim of the next group. The rest of those columns follows.
static void move_and_prefetch(mote_sim *sim, system_state *state, const system_state *next,
                              const mote_sim *later) {
    const uint32_t *columns[MAX_PREFETCH_COLUMNS];
    const lookahead needed = next_columns(next, columns);
    const int rows = ROUND_UP(state->newborn, CACHE_LINE_ROWS);
    lookahead *offered = &sim->row_pool->series.ahead;
    *offered = needed;
    if (later && rows > 0 && rows <= SHORT_COLUMN)
        offered->count = add_sim_as_columns(later, sim, rows, columns, needed.count);
    move(sim, state);

    int end = needed.count > 0 ? ROUND_UP(next->points.count, VM_GROUP) : 0;
    for (int row = offered->count > 0 ? 0 : rows; row < end; row += CACHE_LINE_ROWS)
        prefetch_row(needed, row);
    offered->count = 0;
}

static void move_all(sim_group group, int system, row_pool *pool) {
    for (int n = 0; n < group.count; n++) {
        mote_sim *sim = group.sims[n];
        sim->row_pool = pool;
        move_and_prefetch(sim, &sim->systems[system],
                          n + 1 < group.count ? &group.sims[n + 1]->systems[system] : NULL,
                          n < group.later_count && system == 0 ? group.later[n] : NULL);
        sim->row_pool = NULL;
    }
    mote_flush_rows(pool);
}

static void substep_together(sim_group group, int system) {
    row_pool pool;
    start_pool(&pool);
    give_births(group, system, &pool);
    move_all(group, system, &pool);
}

static void substep(sim_group group, int system) {
    if (group.count > 1) {
        substep_together(group, system);
    } else {
        give_birth(group.sims[0], &group.sims[0]->systems[system]);
        move(group.sims[0], &group.sims[0]->systems[system]);
    }

    for (int n = 0; n < group.count; n++)
        end_substep(group.sims[n], &group.sims[n]->systems[system]);
}

static void count_substeps(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->systems[i].next_substep = sim->steps * substep_count(&sim->systems[i]);
}

void mote_save_previous_inputs(mote_sim *sim) {
    for (int i = 0; i < sim->effect->interpolated_inputs.count; i++) {
        interpolated_input kept = sim->effect->interpolated_inputs.items[i];
        sim->inputs[kept.earlier] = sim->inputs[kept.input];
    }
}

// Cloth must be ready before it is struck, so this goes through its colliders' coming substeps.
static void look_ahead(mote_sim *sim, system_state *state) {
    float fastest = 0;
    for (int k = 0; sim->colliders && k < substep_count(state); k++) {
        enter_substep(sim, state);
        fastest = fmaxf(fastest, mote_fastest_surface(sim, state));
    }
    mote_foresee_blow(sim, state, fastest);
    count_substeps(sim);
}

// Before the first step, a pose that the host sets teleports a collider, and does not sweep it.
static void begin_step(mote_sim *sim) {
    if (sim->steps == 0)
        mote_save_previous_inputs(sim);
    mote_begin_path_step(&sim->motion);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        if (state->system->weight) {
            set_time(sim, state, sim->steps * substep_count(state));
            mote_foresee_load(sim, state);
        }
    }
    count_substeps(sim);
    mote_step_colliders(sim);
    if (sim->effect->loop_steps > 0 && sim->steps == lap_start(sim))
        mote_begin_lap(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++)
        if (sim->effect->systems[i].varying.has_cloth)
            look_ahead(sim, &sim->systems[i]);
}

static void end_step(mote_sim *sim) {
    for (int i = 0; i + 1 < sim->effect->info.system_count; i++)
        if (mote_has_late_trails(sim, &sim->systems[i]))
            finish_ribbons(sim, &sim->systems[i]);

    mote_save_previous_inputs(sim);
    mote_end_eased_step(sim);
    mote_release_retired(sim);
    mote_end_path_step(&sim->motion);
    sim->steps++;
    mote_adapt_substeps(sim);
}

// Of the systems that are joined, from `first` to `last`. Some sims may have more than others.
static void take_substeps(sim_group group, int first, int last) {
    for (int k = 0;; k++) {
        mote_sim *sims[MAX_TOGETHER];
        sim_group due = {sims, 0, group.later, k == 0 ? group.later_count : 0};
        for (int n = 0; n < group.count; n++)
            if (k < substep_count(&group.sims[n]->systems[last]))
                sims[due.count++] = group.sims[n];
        if (due.count == 0)
            return;

        for (int system = first; system <= last; system++)
            substep(due, system);
    }
}

static void step(sim_group group) {
    mote_sim *const *sims = group.sims;
    const int count = group.count;
    const mote_effect *effect = sims[0]->effect;
    for (int n = 0; n < count; n++)
        begin_step(sims[n]);

    for (int last = 0, first = 0; last < effect->info.system_count; last++) {
        for (int n = 0; n < count; n++)
            sims[n]->executor->begin_step(sims[n], &sims[n]->systems[last]);
        if (effect->systems[last].steps_with_next)
            continue;

        take_substeps(group, first, last);
        first = last + 1;
    }

    for (int n = 0; n < count; n++)
        end_step(sims[n]);
}

static void step_alone(mote_sim *sim) {
    step((sim_group){.sims = &sim, .count = 1});
}

static void clear_events(mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        sim->executor->clear_events(sim, &sim->systems[i]);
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
    count_substeps(sim);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        set_time(sim, &sim->systems[i], sim->systems[i].next_substep);
        if (!mote_create_solvers(sim, &sim->systems[i]))
            return false;
    }
    return true;
}

static void spawn_first_points(mote_sim *sim) {
    system_state *end = sim->systems + sim->effect->info.system_count;
    sim->inputs[INPUT_SUBSTEP] = 0;
    count_substeps(sim);
    sim->motion.step = sim->motion.birth = mote_leg_at_goal(&sim->motion);

    // Grids come first, so that births can sample them.
    for (int takes_grids = 1; takes_grids >= 0; takes_grids--) {
        for (system_state *state = sim->systems; state < end; state++) {
            if ((state->system->info.grid != NULL) != takes_grids)
                continue;

            set_time(sim, state, state->next_substep);
            sim->executor->begin_births(sim, state);
            mote_emit_counts(sim, state);
        }
    }

    // A system's first forces may come from a later system.
    for (system_state *state = sim->systems; state < end; state++)
        finish_unmoved_births(sim, state);
    for (system_state *state = sim->systems; state < end; state++)
        sim->executor->measure(sim, state);
}

static bool finish(mote_sim *sim, float blend, mote_error *error) {
    sim->executor->show(sim, blend);
    bool has_left = sim->executor->leave(sim, error);
    return mote_check_growth(sim, error) && has_left && mote_check_loops(sim, error);
}

// The pre-warm takes place at the goal, and emits even if the host has stopped the sim.
static void warm_up(mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    mote_jump_to_goal(motion);
    motion->leg_count = 1;
    motion->legs[0] = mote_leg_at_goal(motion);
    motion->legs[0].end = (double)-sim->steps;
    while (sim->steps < 0 && can_go_on(sim)) {
        clear_events(sim);
        step_alone(sim);
    }
    mote_forget_legs(motion);
}

bool mote_run_to_time_zero(mote_sim *sim, mote_error *error) {
    mote_save_previous_inputs(sim);
    if (!sim->executor->enter(sim, error))
        return false;

    spawn_first_points(sim);
    if (sim->steps < 0)
        warm_up(sim);
    sim->executor->show(sim, 1.0f);
    return sim->executor->leave(sim, error);
}

bool mote_start(mote_sim *sim, mote_error *error) {
    float_mode host_mode = float_mode_enter();
    bool started =
        create_solvers(sim) && mote_prepare_restart(sim) && mote_run_to_time_zero(sim, error);
    float_mode_leave(host_mode);
    return mote_check_growth(sim, error) && started && mote_check_loops(sim, error);
}

bool mote_spawn_now(mote_sim *sim, system_state *state, int index, int count, mote_error *error) {
    if (!sim->executor->enter(sim, error))
        return false;

    float_mode host_mode = float_mode_enter();
    sim->motion.step = sim->motion.birth = mote_leg_at_goal(&sim->motion);
    count_substeps(sim);
    set_time(sim, state, state->next_substep);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)lap_substep(sim, state, state->next_substep);
    sim->executor->begin_births(sim, state);
    mote_emit_at_once(sim, state, index, count);
    finish_unmoved_births(sim, state);

    bool has_spawned = finish(sim, sim->blend, error);
    float_mode_leave(host_mode);
    return has_spawned;
}

// One of the host's calls that advance a sim.
typedef struct frame {
    int64_t steps;
    double end;     // the host's time afterwards, in steps from the sim's time before
    double seconds; // that passed for the host, dropped ones included; 0 to go by `end`
    float blend;
} frame;

static void extend_path(mote_sim *sim, frame next) {
    sim_motion *motion = &sim->motion;
    bool is_frame = next.seconds > 0;
    if (!is_frame)
        next.seconds = fmax(next.end - motion->host_time, 0) / sim->effect->info.step_rate;
    motion->host_time = next.end;
    if (next.seconds > 0 || next.steps > 0) {
        sim->start.is_open = false;
        mote_add_leg(motion, fmax(next.end, (double)next.steps), fmax(next.seconds, TIME_EPSILON));
        mote_plan_colliders_motion(sim, next.end, is_frame);
    }
}

static bool advance(mote_sim *sim, frame next, mote_error *error) {
    prefetch_sim(sim, sim);
    sync_start(sim);
    if (!sim->executor->enter(sim, error))
        return false;

    float_mode host_mode = float_mode_enter();
    clear_events(sim);
    extend_path(sim, next);
    if (sim->profile.clock)
        sim->executor->end_lap(sim, NULL);
    for (int64_t i = 0; i < next.steps && can_go_on(sim); i++)
        step_alone(sim);
    if (!can_go_on(sim))
        mote_forget_legs(&sim->motion);

    bool has_moved = finish(sim, next.blend, error);
    float_mode_leave(host_mode);
    return has_moved;
}

bool mote_sim_step(mote_sim *sim, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    return advance(sim, (frame){.steps = 1, .end = 1, .blend = 1.0f}, error);
}

static frame tick(mote_sim *sim, double seconds) {
    int due = mote_clock_advance(&sim->clock, seconds);
    return (frame){due, due + sim->clock.pending, seconds, mote_clock_fraction(&sim->clock)};
}

void mote_advance_together(sim_group group, double seconds) {
    mote_sim *const *sims = group.sims;
    const int count = group.count;
    frame frames[MAX_TOGETHER];
    for (int n = 0; n < count; n++) {
        prefetch_sim(sims[MIN(n + 1, count - 1)], sims[n]);
        sync_start(sims[n]);
        clear_events(sims[n]);
        frames[n] = tick(sims[n], seconds);
        if (frames[n].steps >= 0)
            extend_path(sims[n], frames[n]);
    }

    for (int64_t taken = 0, due_count = count; due_count > 0; taken++) {
        mote_sim *due[MAX_TOGETHER];
        due_count = 0;
        for (int n = 0; n < count; n++)
            if (taken < frames[n].steps && can_go_on(sims[n]))
                due[due_count++] = sims[n];
        if (due_count > 0)
            step((sim_group){due, (int)due_count, group.later, group.later_count});
    }

    for (int n = 0; n < count; n++) {
        if (!can_go_on(sims[n]))
            mote_forget_legs(&sims[n]->motion);
        mote_show(sims[n], frames[n].blend);
    }
}

bool mote_sim_advance(mote_sim *sim, double seconds, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    frame next = tick(sim, seconds);
    if (next.steps < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim cannot advance by %g s", seconds);
    return advance(sim, next, error);
}

bool mote_sim_seek(mote_sim *sim, double time, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    double exact = time * sim->effect->info.step_rate;
    double steps = ceil(exact - STEP_EPSILON);
    if (!(steps >= (double)sim->steps && steps < MAX_STEPS))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim at %g s cannot seek to %g s",
                    mote_sim_time(sim), time);

    double early = steps - exact;
    early = early > STEP_EPSILON ? early : 0;
    int64_t due = (int64_t)steps - sim->steps;
    return advance(sim, (frame){due, (double)due - early, .blend = (float)(1 - early)}, error);
}

double mote_sim_time(const mote_sim *sim) {
    return sim ? (double)sim->steps / sim->effect->info.step_rate : 0;
}
