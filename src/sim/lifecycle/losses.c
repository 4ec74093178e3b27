// Counts the births, events and particles that a system loses, and warns of the first of each kind.
#include "sim/sim.h"

void mote_drop_births(const mote_sim *sim, system_state *group, int64_t count) {
    if (count > 0 && group->points.dropped == 0 && !sim->is_quiet)
        mote_warn(
            sim->context, group->system->where,
            "\"%s\" is full at %d points, so births are dropped and counted; raise its `capacity`",
            group->system->info.name, group->capacity);
    group->points.dropped += count;
}

void mote_drop_events(const mote_sim *sim, system_state *group, uint64_t count) {
    if (count > 0 && group->points.dropped_events == 0 && !sim->is_quiet)
        mote_warn(sim->context, group->system->where,
                  "\"%s\" raised more than %d events at once, so the rest are dropped and counted; "
                  "raise its `max_events`",
                  group->system->info.name, group->system->max_events);
    group->points.dropped_events += count;
}

void mote_count_non_finite(const mote_sim *sim, system_state *group, uint64_t count) {
    if (count > 0 && group->points.non_finite == 0 && !sim->is_quiet)
        mote_warn(
            sim->context, group->system->where,
            "points of \"%s\" are becoming infinite or NaN at %g s; they are removed and counted",
            group->system->info.name, mote_sim_time(sim));
    group->points.non_finite += count;
}

void mote_set_losses(const mote_sim *sim, system_state *group, uint64_t births, uint64_t events,
                     uint64_t non_finite) {
    mote_drop_births(sim, group, (int64_t)(births - group->points.dropped));
    mote_drop_events(sim, group, events - group->points.dropped_events);
    mote_count_non_finite(sim, group, non_finite - group->points.non_finite);
}
