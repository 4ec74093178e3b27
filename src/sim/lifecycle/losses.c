// Counts the births, events and particles that a system loses, and warns of the first of each kind.
// A system that grows loses births and events only in a call that fails, and so needs no warning.
#include "sim/storage.h"

void mote_drop_births(const mote_sim *sim, system_state *state, int64_t count) {
    if (count > 0 && state->points.dropped == 0 && !sim->is_quiet && !state->grows)
        mote_warn(
            sim->context, state->system->where,
            "\"%s\" is full at %d points, so births are dropped and counted; raise its `capacity`",
            state->system->info.name, state->capacity);
    state->points.dropped += count;
}

void mote_drop_events(const mote_sim *sim, system_state *state, uint64_t count) {
    if (count > 0 && state->points.dropped_events == 0 && !sim->is_quiet && !events_grow(state))
        mote_warn(sim->context, state->system->where,
                  "\"%s\" raised more than %d events at once, so the rest are dropped and counted; "
                  "raise its `max_events`",
                  state->system->info.name, state->system->max_events);
    state->points.dropped_events += count;
}

void mote_count_non_finite(const mote_sim *sim, system_state *state, uint64_t count) {
    bool is_grid = state->system->info.grid;
    if (count > 0 && state->points.non_finite == 0 && !sim->is_quiet)
        mote_warn(sim->context, state->system->where,
                  "%s of \"%s\" are becoming infinite or NaN at %g s; they are %s and counted",
                  is_grid ? "values" : "points", state->system->info.name, mote_sim_time(sim),
                  is_grid ? "set to 0" : "removed");
    state->points.non_finite += count;
}

void mote_count_saturated(const mote_sim *sim, system_state *state, uint64_t count) {
    if (count > 0 && state->points.saturated == 0 && !sim->is_quiet)
        mote_warn(sim->context, state->system->where,
                  "\"%s\" is scattering values beyond 2.8e14, or scattering or measuring ones that "
                  "are not finite, at %g s; "
                  "they saturate and are counted",
                  state->system->info.name, mote_sim_time(sim));
    state->points.saturated += count;
}

void mote_set_losses(const mote_sim *sim, system_state *state, uint64_t births, uint64_t events,
                     uint64_t non_finite) {
    mote_drop_births(sim, state, (int64_t)(births - state->points.dropped));
    mote_drop_events(sim, state, events - state->points.dropped_events);
    mote_count_non_finite(sim, state, non_finite - state->points.non_finite);
}
