// The interface between a step's logic and the device that holds the points. sim/step.c and
// sim/lifecycle/schedule.c decide what happens and when, and read a point count only for an
// expression that asks, so a GPU sim needs no read-back. An executor applies their decisions to the
// rows.
#pragma once

#include "mote/profile.h"
#include "sim/lifecycle/births.h"

struct system_state;

typedef void row_work(mote_sim *sim, struct system_state *state);

typedef struct sample_copy {
    uint32_t *words;
    bool is_filled;
} sample_copy;

// A copy of something on the device, which reaches the CPU's part of a step after a fixed delay.
// Later steps depend on it, so snapshots hold it.
typedef struct sample_state {
    sample_copy seen, next;
    int64_t due; // the step from which `next` is seen
    int length;  // of each, in words
    int delay;   // steps
    float max;   // if above 0, the words are floats from 0 to this
} sample_state;

typedef struct executor {
    // These bracket each call that creates, advances or spawns. At the first `enter`, the solvers
    // exist but no point does. `leave` fails if any of the work failed.
    bool (*enter)(mote_sim *sim, mote_error *error);
    bool (*leave)(mote_sim *sim, mote_error *error);

    row_work *clear_events;
    row_work *begin_step; // saves the values to interpolate from
    row_work *order_rows;
    row_work *restart_births; // each emitter counts them from 0 again

    // The rows spawned since the last `begin_births` are the "newborn".
    row_work *begin_births;
    void (*spawn)(mote_sim *sim, struct system_state *state, int emitter, spawn_batch births);
    void (*spawn_children)(mote_sim *sim, struct system_state *state, int emitter);
    row_work *give_first_look;
    row_work *init_newborn; // runs the `prime` stage, and saves their values to interpolate from
    row_work *emit_dead_at_birth_events;

    // Runs the system's `step` stage. The newborn get their look there, so it is saved again.
    row_work *run_step;
    row_work *emit_step_events;
    row_work *remove_dead;
    row_work *measure; // runs the system's `measure` stage

    // For expressions that the CPU evaluates. A GPU gives a delayed count.
    int (*count_points)(mote_sim *sim, struct system_state *state);

    // While the sim is profiled: adds the time since the last lap to `cost`, unless that is NULL.
    void (*end_lap)(mote_sim *sim, mote_cost *cost);

    // These may be called at any time. The CPU executor has only `show`.
    void (*show)(mote_sim *sim, float blend);

    // Brings the host's copy up to date. With no `error`, a failure is kept for the next `leave`.
    bool (*read_back)(mote_sim *sim, bool with_rows, mote_error *error);

    // From now on the host's copy is the sim's state, whatever the device holds. It has no samples.
    void (*mark_dirty)(mote_sim *sim);

    // NULL past the last.
    sample_state *(*find_sample)(const mote_sim *sim, int index);

    // After a system's room has been raised: gives it as much room on the device, or else changes
    // nothing and returns false.
    bool (*follow_growth)(mote_sim *sim);
    void (*destroy)(mote_sim *sim);
} executor;

// Other executors also use it, for work that they leave to the CPU.
MOTE_PRIVATE_API const executor *mote_cpu_executor(void);

// As mote_sim_create. `device` is the executor's private data, and is stored in sim->device.
MOTE_PRIVATE_API mote_sim *mote_sim_create_on(const executor *backend, void *device,
                                              const mote_effect *effect, const mote_sim_desc *desc,
                                              mote_error *error);
