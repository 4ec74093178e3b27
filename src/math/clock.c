// The fixed-step clock.
#include "mote/math/clock.h"

#include "base/common.h"

#include <math.h>

// Takes out the rounding of a time that was once a float, which would add up to a missed step.
static double snap_to_whole(double steps) {
    double whole = floor(steps + 0.5);
    return fabs(steps - whole) <= 0x1p-22 * whole ? whole : steps;
}

int mote_clock_advance(mote_clock *clock, double seconds) {
    if (!clock || !(clock->step_seconds > 0) || clock->max_steps < 1)
        return -1;

    double added = seconds / clock->step_seconds;
    if (!(added >= 0) || isinf(added))
        return -1;

    // The sum is snapped too, for frames that are a half or a third of a step.
    double total = snap_to_whole(clock->pending + snap_to_whole(added));
    double whole = floor(total);
    int due = (int)MIN(whole, clock->max_steps);

    clock->pending = total - whole;
    clock->steps += due;
    clock->dropped_seconds += (whole - due) * clock->step_seconds;
    return due;
}
