// The `crowd:` operator: its compiled setup, its state in a sim, and its parser.
#pragma once

#include "effect/plan.h"
#include "effect/solver.h"
#include "sim/sim.h"
#include "solvers/crowd/crowd.h"

typedef enum crowd_overlay {
    OVERLAY_DENSITY,
    OVERLAY_PRESSURE,
    OVERLAY_FLOW,
    OVERLAY_COUNT,
} crowd_overlay;

// What can change over time, as the words that a crowd's program stores: first each patch's cost,
// and then these for each goal.
enum {
    GOAL_X,
    GOAL_Y,
    GOAL_RADIUS,
    GOAL_WORDS,
};

typedef struct crowd_setup {
    mote_crowd_desc desc; // lists its groups; those with no speed of their own have 0
    uint32_t own_speeds;  // a bit for each group
    bool has_sizes;       // the agents' radii differ, and pscale shows it
    bool overlays[OVERLAY_COUNT];

    // No agent's `speed` is above the greatest of these inputs. An expression has none.
    LIST(int) speed_inputs;
    bool starts_congested; // or may become so without the host setting it

    LIST(cell_box) patches;
    LIST(mote_goal) goals;
    const effect_program *program; // stores word k to column k; NULL if there are none
} crowd_setup;

// A system may lend its crowd these first columns.
#define LENT_COLUMNS (COLUMN_OWN_RADIUS + 1)

typedef struct crowd_state {
    float *speed;
    float max_density, acceleration, congestion;
    float *P[3], *vel[3];
    float *leaving;

    mote_crowd *crowd;
    int lent[LENT_COLUMNS]; // the system's column for each, or NO_COLUMN
    int scale_column;

    // As they were when the crowd last followed its system.
    uint32_t row_moves, advances;
    bool is_restored; // since then

    void **words;       // a column of one row for each
    float *patch_costs; // as the map has them now
    bool warned_of_goal, warned_of_group;
} crowd_state;

// NULL if the system has no crowd.
static inline const solver_instance *crowd_of(const particle_system *system) {
    for (int i = 0; i < system->solvers.count; i++)
        if (same_text(system->solvers.items[i]->kind->name, "crowd"))
            return system->solvers.items[i];
    return NULL;
}

// The system must have a crowd.
static inline crowd_state *crowd_state_of(const system_state *state) {
    return (void *)state->solvers[crowd_of(state->system)->index].data;
}

// The state of the parser of a `crowd:`.
typedef struct crowd_reader {
    system_plan *plan;
    operator_plan *op;
    crowd_setup *setup;
    mote_error *error;
    LIST(const parameter_value *) values; // of the words, in order
} crowd_reader;

// operator.c

// Brings the crowd's numbers, patches and goals up to the call's time.
MOTE_PRIVATE_API void mote_update_crowd(crowd_state *self, const solver_call *call);
MOTE_PRIVATE_API void mote_warn_of_group(crowd_state *self, const solver_call *call, int group);

// Later patches lie over earlier ones, so every patch after one that `changed` is applied again.
void mote_apply_patch(crowd_state *self, const crowd_setup *setup, int index, float cost,
                      bool *changed);

// inherit.c

bool mote_inherit_crowd(void *state, const void *earlier_state, mote_error *error);

// snapshot.c

void mote_serialize_crowd_state(serializer *stream, void *state, const solver_call *call);

// parse.c

bool mote_prepare_crowd(system_plan *plan, operator_plan *op);

// Reads a value that may change over time, and names it "system.crowd.list.index.name".
const parameter_value *mote_read_crowd_value(crowd_reader *reader, const char *list, int index,
                                             const parameter *wanted, const node *map);

// The components of a constant, or NULL if the value is not one.
const uint32_t *mote_crowd_constant(const crowd_reader *reader, const parameter_value *value);

// parse_map.c

bool mote_read_crowd_map(crowd_reader *reader, const node *map);

// archive.c

void mote_archive_crowd(struct archive *a, void *pointer);
extern const char mote_crowd_fields[];
