// What a sim holds.
#pragma once

#include "effect/effect.h"
#include "mote/math/clock.h"
#include "mote/sim.h"

typedef struct emitter_state {
    double owed;  // the part of a birth that its rate has run up
    int file_row; // of its next birth
} emitter_state;

typedef struct solver_state {
    char *own;    // its kind's struct
    void **words; // a column of one row for each word of its values
    bool warned_of_range;
} solver_state;

// The points of one system.
typedef struct population {
    mote_points points;
    const particle_system *system;
    int capacity;
    int thinning; // each point stands for this many; 1 in any but a thinned sim
    uint32_t next_id;

    void *storage;  // of all columns, each with VM_GROUP spare rows
    void **columns; // the system's; then, if the sim interpolates, the last P and the shown P
    void **targets; // where the running pass writes each column
    atomic_uint *dead;
    int dead_count;

    mote_event *events;
    emitter_state *emitters;
    solver_state *solvers;
    void *spare_column; // for reordering rows, if a solver does
    uint32_t *draws;    // of the births being placed, if a solver has a say in that
    bool warned_of_rate;
} population;

struct mote_sim {
    const mote_effect *effect;
    arena memory; // holds all but the columns, the sim itself included
    uint32_t *inputs;
    vm_table *tables;
    population *populations; // one for each system
    int64_t steps;
    bool interpolates;
    bool is_quiet;
    mote_clock clock;
    const place *endless_loop;
};

// A cheap likeness of `like` at time 0, with its seed and parameters. A system that would hold more
// than about `points` points keeps only every nth birth. Those follow the paths that they have in
// the whole sim, or paths like them. It gives no warnings.
mote_sim *mote_sim_create_thinned(const mote_sim *like, int points, mote_error *error);

// A system's column by its name, such as "Cd.r"; NULL if it has none.
static inline const void *population_column(const population *group, const char *name) {
    int column = mote_find_column(group->system, name);
    return column == NO_COLUMN ? NULL : group->columns[column];
}

static inline float **previous_positions(const population *group) {
    return (float **)group->columns + group->system->all_columns;
}

// stage.c

// Runs rows from `first` to the end. Those from `newborn` on have their dt in the dt column.
void mote_run_stage(mote_sim *sim, population *group, const stage *passes, int first, int newborn);

// The same, but only up to `end`. It may overwrite the next few rows.
void mote_run_rows(mote_sim *sim, population *group, const stage *passes, int first, int end,
                   int newborn);

// Good for one pass, as other systems' columns then change places and lengths.
const vm_table *mote_find_tables(mote_sim *sim);

// Runs a program of one row, and gives what it stores.
float mote_run_scalar(mote_sim *sim, const vm_program *program);

// solvers.c

struct solver_call mote_solver_call(const mote_sim *sim, population *group,
                                    const struct solver *of);
bool mote_create_solvers(mote_sim *sim, population *group);
void mote_destroy_solvers(population *group);
void mote_run_solver(mote_sim *sim, population *group, const struct solver_run *run, int first,
                     int newborn);
uint64_t mote_hash_solver(const population *group, int index);

// placement.c

bool mote_prepare_placement(mote_sim *sim, population *group);

// Runs an emitter's stage for the new rows from `first` on.
void mote_place_births(mote_sim *sim, population *group, const emitter *from, int first);
void mote_order_rows(const mote_sim *sim, population *group);

// births.c

// Each appends the points of all the system's emitters: those of time 0, or of a substep.
void mote_emit_counts(mote_sim *sim, population *group);
void mote_emit_rates(mote_sim *sim, population *group, double start);

// events.c

// Appends the events of the rows from `first` on.
void mote_collect_events(const mote_sim *sim, population *group, int column, int first);

// deaths.c

void mote_remove_dead(const mote_sim *sim, population *group);

// interpolate.c

// Notes the positions of rows from `first` on, as those to interpolate from.
void mote_remember_positions(const mote_sim *sim, population *group, int first);

// Points `points` at the columns, with positions `blend` of the way through the last step.
void mote_show(mote_sim *sim, float blend);

// step.c

// Gives birth to the points of time 0.
bool mote_start(mote_sim *sim, mote_error *error);

static inline double substep_length(const mote_sim *sim, const population *group) {
    return 1 / (sim->effect->info.step_rate * group->system->info.substeps);
}
