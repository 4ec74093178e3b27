// The seam between a step's logic and the place where the points are. step.c and schedule.c decide
// what happens and when, and know no count of points. An executor does it to the rows.
#pragma once

#include "mote/profile.h"
#include "sim/lifecycle/births.h"

struct system_state;

typedef void row_work(mote_sim *sim, struct system_state *group);

typedef struct executor {
    // Around all that follows, in each call that creates the sim or moves it on. In the first,
    // the solvers have been created and no point is born. `leave` fails if the work did.
    bool (*enter)(mote_sim *sim, mote_error *error);
    bool (*leave)(mote_sim *sim, mote_error *error);

    row_work *forget_events;
    row_work *begin_step; // remembers the positions, to interpolate from
    row_work *order_rows;

    // The rows that come after `begin_births` are the newborn, until it is called again.
    row_work *begin_births;
    void (*give_birth)(mote_sim *sim, struct system_state *group, int emitter, spawn_batch births);
    void (*bear_children)(mote_sim *sim, struct system_state *group, int emitter);
    row_work *settle_newborn; // primes them, and remembers their positions
    row_work *announce_stillborn;

    row_work *move; // runs the step's stage
    row_work *announce_step;
    row_work *remove_dead;

    // While the sim is profiled: adds the time since the last lap to `cost`, unless that is NULL.
    void (*end_lap)(mote_sim *sim, mote_cost *cost);

    // These may come at any time. The last three are NULL where the points are the host's own.
    void (*show)(mote_sim *sim, float blend);
    void (*read_back)(mote_sim *sim, bool with_rows);
    void (*note_edit)(mote_sim *sim);
    void (*destroy)(mote_sim *sim);
} executor;

// Other executors also call it, for work that they leave to the CPU.
MOTE_PRIVATE_API const executor *mote_cpu_executor(void);

// As mote_sim_create. `device` is the executor's own, and becomes the sim's `device`.
MOTE_PRIVATE_API mote_sim *mote_sim_create_on(const executor *runs, void *device,
                                              const mote_effect *effect, const mote_sim_desc *desc,
                                              mote_error *error);
