// Turns the bits that a stage leaves in its event column into events, in the order of rows.
#include "sim/sim.h"

#include <math.h>

static void append(const mote_sim *sim, population *group, const mote_event *event) {
    mote_points *points = &group->points;
    if (points->event_count < group->system->max_events) {
        group->events[points->event_count++] = *event;
        return;
    }

    if (points->dropped_events++ == 0 && !sim->is_quiet)
        mote_warn(sim->effect->context, group->system->where,
                  "\"%s\" raised more than %d events at once, so the rest are dropped and counted; "
                  "raise its `max_events`",
                  group->system->info.name, group->system->max_events);
}

// A point that is no longer finite is counted as such, and tells nothing.
static void raise_all(const mote_sim *sim, population *group, int row, uint32_t bits) {
    mote_event event = {.id = ((const uint32_t *)group->columns[COLUMN_ID])[row]};
    for (int k = 0; k < 3; k++) {
        event.position[k] = ((const float *)group->columns[COLUMN_P + k])[row];
        event.velocity[k] = ((const float *)group->columns[COLUMN_VEL + k])[row];
        if (!isfinite(event.position[k]) || !isfinite(event.velocity[k]))
            return;
    }

    for (; bits; bits &= bits - 1) {
        event.number = (uint32_t)lowest_bit(bits);
        append(sim, group, &event);
    }
}

void mote_collect_events(const mote_sim *sim, population *group, int column, int first) {
    const uint32_t *raised = group->columns[column];
    for (int row = first; row < group->points.count; row++)
        if (raised[row])
            raise_all(sim, group, row, raised[row]);
}
