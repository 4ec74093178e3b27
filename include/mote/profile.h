// Where a sim's time goes.
#ifndef MOTE_PROFILE_H
#define MOTE_PROFILE_H

#include "mote/sim.h"

typedef enum mote_cost_kind {
    MOTE_COST_BIRTHS, // with `init`
    MOTE_COST_SOLVER,
    MOTE_COST_PASS,   // over memory, by operators that were fused into one
    MOTE_COST_DEATHS, // with events
} mote_cost_kind;

// It belongs to the sim, and later releases may add to its end.
typedef struct mote_cost {
    const char *system;
    mote_cost_kind kind;
    const char *name; // "births", "deaths", a solver's operator, or a pass's: "gravity, drag"
    double seconds;   // in all steps since mote_sim_profile
} mote_cost;

// Times the steps from now on, with every cost back at 0. `clock` gives seconds since any moment,
// and is called on the caller's thread. A NULL `clock` stops the timing, and leaves the costs.
MOTE_API bool mote_sim_profile(mote_sim *sim, double (*clock)(void), mote_error *error);

// System by system, in the order of the work. NULL past the last, or if it was never profiled.
MOTE_API const mote_cost *mote_sim_cost(const mote_sim *sim, int index);

#endif
