// Measures the share of a step that would not spread over 16 cores, on a machine with any number.
//
// A host task system runs each job on the calling thread, and times it by that thread's CPU clock.
// All that runs outside a job is serial. A job with fewer chunks than cores is serial in part: by
// the fraction for which Amdahl's law gives its speed-up.
#pragma once

#include "mote/sim.h"

#define SERIAL_CORES 16
#define SERIAL_HEADING "The serial share of a step, on 16 cores"

// Gives a context that task system.
void serial_use(mote_context_desc *desc);

// Runs `step`, whose context has that task system, and reports its serial share under the current
// heading. Returns whether the share is under 3%.
bool race_serial_share(const char *what, void (*step)(void *state), void *state, int steps);

// The same for a scene as native code, from `start` seconds on. It also prints the share of each
// part of the step.
bool race_serial_scene(const char *what, const char *path, double start, int steps);
