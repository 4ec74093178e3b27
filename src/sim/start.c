// Starts a sim again: when the host asks, or changes it before its first step. So the first bursts
// and the pre-warm see the pose and the parameters as the host has set them.
#include "base/simd/float_mode.h"
#include "effect/solver.h"
#include "sim/sim.h"

static void serialize_solvers(serializer *stream, mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        mote_serialize_solvers(stream, sim, &sim->systems[i]);
}

static bool starts_with_points(const mote_effect *effect) {
    bool has_points = effect->warm_steps > 0;
    for (int i = 0; i < effect->info.system_count; i++)
        for (int k = 0; k < effect->systems[i].emitters.count; k++)
            has_points |= effect->systems[i].emitters.items[k].count > 0;
    return has_points;
}

bool mote_prepare_restart(mote_sim *sim) {
    serializer stream = {.task = SERIALIZE_SIZE};
    serialize_solvers(&stream, sim);
    sim->start.size = (size_t)stream.at;
    sim->start.blank_solvers = NEW_ARRAY(&sim->memory, uint8_t, sim->start.size + 1);
    if (!sim->start.blank_solvers)
        return false;

    stream = (serializer){.task = SERIALIZE_SAVE, .to = sim->start.blank_solvers};
    serialize_solvers(&stream, sim);
    sim->start.is_open = sim->start.has_points = starts_with_points(sim->effect);
    return true;
}

static void empty_system(system_state *state) {
    mote_points *points = &state->points;
    for (int word = 0; state->dead_count > 0 && word * 32 < points->count; word++)
        atomic_store_explicit(&state->dead[word], 0, memory_order_relaxed);
    state->dead_count = 0;
    points->count = points->event_count = 0;
    points->births = points->dropped = points->non_finite = points->relocated = 0;
    points->dropped_events = points->saturated = 0;
    state->next_id = 0;
    mote_reset_emitters(state);
}

// A failure here lasts, so the next call that can fail reports it.
void mote_restart(mote_sim *sim) {
    sim->start.is_stale = false;
    if (sim->executor->mark_dirty)
        sim->executor->mark_dirty(sim);

    float_mode host_mode = float_mode_enter();
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        empty_system(&sim->systems[i]);
        mote_set_extra_substeps(sim, &sim->systems[i], 0);
        memset(&sim->systems[i].spawned, 0, sizeof sim->systems[i].spawned);
        sim->systems[i].spawned_depth = sim->systems[i].cloth_spacing = 0;
        sim->systems[i].borne_gravity = sim->systems[i].live_substeps = 0;
    }
    serializer stream = {.task = SERIALIZE_RESTORE,
                         .from = sim->start.blank_solvers,
                         .size = sim->start.size,
                         .version = SNAPSHOT_VERSION};
    serialize_solvers(&stream, sim);

    sim->steps = -sim->effect->warm_steps;
    mote_run_to_time_zero(sim, NULL);
    sim->steps = 0;
    float_mode_leave(host_mode);
}
