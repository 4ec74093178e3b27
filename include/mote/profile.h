// Measures the time that each part of a sim's step takes.
#ifndef MOTE_PROFILE_H
#define MOTE_PROFILE_H

#include "mote/sim.h"

typedef enum mote_cost_kind {
    MOTE_COST_BIRTHS, // spawning, including the `init` operators
    MOTE_COST_SOLVER, // a solver, such as `flock`
    MOTE_COST_PASS,   // one sweep over the particles, by operators that were fused together
    MOTE_COST_DEATHS, // removing dead particles, and handling events
} mote_cost_kind;

// The time spent in one part. The sim owns this struct, and later releases may append fields.
typedef struct mote_cost {
    const char *system;
    mote_cost_kind kind;
    const char *name; // "births", "deaths", a solver's name, or a pass's: "gravity, drag"
    double seconds;   // the total since mote_sim_profile was called
} mote_cost;

// Starts profiling, and resets every cost to 0. `clock` returns seconds from any fixed origin, and
// is called on the thread that advances the sim. A NULL `clock` stops profiling and keeps the
// costs.
MOTE_API bool mote_sim_profile(mote_sim *sim, double (*clock)(void), mote_error *error);

// The cost at `index`, ordered by system and then by order of execution. NULL if `index` is out of
// range or the sim was never profiled.
MOTE_API const mote_cost *mote_sim_cost(const mote_sim *sim, int index);

#endif
