// The profiler: divides a sim's time among its births, solvers, passes and deaths, as stopwatch
// laps.
#pragma once

#include "mote/profile.h"

// A system's costs, as pointers into the profile's.
typedef struct system_costs {
    mote_cost *births;
    mote_cost **solvers; // by their index
    mote_cost **passes;  // of its step
    mote_cost *deaths;
} system_costs;

typedef struct profile {
    double (*clock)(void); // NULL unless it is running
    double lap_start;
    mote_cost *costs;
    int cost_count;
    system_costs *systems;
} profile;

// Adds the time since the last lap to `cost`, unless that is NULL.
void mote_end_lap(profile *running, mote_cost *cost);

static inline void start_laps(profile *laps) {
    if (laps->clock)
        mote_end_lap(laps, NULL);
}

// Ends a lap, and adds its time to `field` of the system's system_costs.
#define PROFILE_LAP(sim, state, field)                                                           \
    ((sim)->profile.clock                                                                        \
         ? (sim)->executor->end_lap(sim, (sim)->profile.systems[(state) - (sim)->systems].field) \
         : (void)0)
