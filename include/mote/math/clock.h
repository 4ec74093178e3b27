// The fixed-step clock: it turns frames of any length into whole steps of one length.
//
//     for (int due = mote_clock_advance(&clock, frame_seconds); due > 0; due--) {
//         previous = current;
//         current = step(current, clock.step_seconds);
//     }
//     draw(lerp(previous, current, mote_clock_fraction(&clock)));
#ifndef MOTE_MATH_CLOCK_H
#define MOTE_MATH_CLOCK_H

#include "mote/base.h"

// A plain value: copy it to save it.
typedef struct mote_clock {
    double step_seconds;
    int max_steps;          // the most per advance, so that a slow frame cannot snowball
    double pending;         // time not yet stepped, as a fraction of a step
    int64_t steps;          // the total returned by mote_clock_advance
    double dropped_seconds; // lost to max_steps so far
} mote_clock;

static inline mote_clock mote_clock_make(double step_seconds, int max_steps) {
    mote_clock made = {step_seconds, max_steps, 0, 0, 0};
    return made;
}

// Adds a frame's time, and returns the number of steps now due. A time within a float's rounding
// of a whole number of steps counts as that number, so 1.0f / 60 is always one step of 1.0 / 60.
//
// Returns -1 and changes nothing if `seconds` is negative or not finite, if `clock` is NULL, or if
// its `step_seconds` or `max_steps` is not positive.
MOTE_API int mote_clock_advance(mote_clock *clock, double seconds);

// How far to blend from the state before the last step to the state after it, from 0 to 1.
static inline float mote_clock_fraction(const mote_clock *clock) {
    return (float)clock->pending;
}

#endif
