// Fuses operators into as few passes over memory as their gathers allow.
//
// The fuser holds a point's state as IR values, one slot for each scalar. Running an operator
// replaces the values that it writes, so the next one reads them with no store between. A pass is
// cut only when an operator gathers from a column that the pass has already changed.
//
// A failure sets ir.failed, after which every call is harmless.
#pragma once

#include "effect/plan.h"

typedef struct slot {
    scalar_type type;
    ir_value value;
    ir_value loaded; // what its column holds, or NO_LOAD
    int column;      // a working slot gets one only when it has to outlast a pass
    int spare;       // see mote_spare_column
    bool is_state;   // and so stored at the end
    bool is_gathered;
    bool is_written; // by any pass of the stage
} slot;

#define NO_LOAD (-1)

typedef struct fuser {
    glsl_host host; // first, so that its callbacks can find the rest
    system_plan *plan;
    stage *stage;
    ir_builder ir;
    LIST(slot) slots; // the attributes' slots come first

    bool has_newborn;  // the rows' dt is in the dt column
    bool is_on_cpu;    // whatever the back end: it computes values that all points share
    bool needs_cut;    // the operator being lowered gathered what this pass changed
    ir_value birth_dt; // in an emitter's stage and the first look's; else NO_LOAD
    ir_value birth_number;
    float time_left; // as a fraction of dt, from `time` to the end of the substep
    const operator_plan *current;
    int origin;                  // of the code that is being lowered, as a parameter_value's
    int pass;                    // of the current operator
    LIST(const char *) names;    // of the operators in the pass that is being built
    solver_run_list solver_runs; // before the pass that is being built

    bool is_for_emitter; // the CPU runs this program for an emitter as a whole, even in a GPU sim
    bool searches_apart; // in this pass, P's columns have the searched system's coordinates
    bool is_for_style;   // drawing runs this program, at a time that is no substep's
    const ir_value *seen_motion;   // P and then vel, for a force in the other space; or NULL
    const parameter_value *moving; // the collider's pose that is being lowered, or NULL
} fuser;

// effect/fuse/stages.c

// The first is for all systems before the second, as a stage may use a grid's scratch columns.
bool mote_add_working_columns(system_plan *plan);
bool mote_build_stages(system_plan *plan);

// effect/fuse/fuser.c

bool mote_fuser_begin(fuser *f, system_plan *plan, stage *built);

// Fails with an error in the scene, unless it has failed already.
void mote_fuser_refuse(fuser *f, source_location where, const char *format, ...) PRINTF_LIKE(3);

// Adds slots, and returns the index of the first. With NO_COLUMN they are working slots; else they
// are state, in the columns from that one on.
int mote_fuser_add_slots(fuser *f, int count, int column);

// Lowers an operator, or all those of a list.
void mote_fuse_operator(fuser *f, const operator_plan *op);
void mote_fuse_list(fuser *f, list_kind list);

// Only the operator's own code: it cuts no pass, and runs no solver.
void mote_fuser_lower(fuser *f, const operator_plan *op);

// Whether ending the pass here would store, kill or scatter anything.
bool mote_fuser_has_work(const fuser *f);
void mote_fuser_cut(fuser *f);

bool mote_fuser_end(fuser *f);

// Ends a program for mote_run_scalars, which stores the results and does nothing else.
const effect_program *mote_fuser_end_with(fuser *f, const ir_value *results, int count);

// For a program that only computes values: it will store no slot before `first`, and kill nothing.
void mote_fuser_drop_slots(fuser *f, int first);

// effect/fuse/age.c

void mote_advance_age(fuser *f);

// effect/fuse/display.c

bool mote_add_display_columns(system_plan *plan);

// Whether the emitter's shape lies around one `position`, which is the same for all its points.
bool mote_spawns_at_its_position(const system_plan *plan, const operator_plan *op);
void mote_assign_lane(const system_plan *plan, const operator_plan *op, emitter *built);
void mote_start_display_columns(fuser *f, const operator_plan *op);
void mote_update_heading(fuser *f);
void mote_count_jumps(fuser *f);
void mote_update_motion(fuser *f);

// effect/fuse/grid.c

// For scratch attributes, and for those on a grid's coarser levels.
bool mote_add_grid_columns(system_plan *plan);
bool mote_add_level_columns(const system_plan *plan, int level, int count);

// The column that a slot is written to while it is gathered from.
int mote_spare_column(fuser *f, slot *held);
void mote_connect_grid(fuser *f);

// Ends the pass if it is for another level.
void mote_fuser_set_level(fuser *f, int level);

// effect/fuse/cell_emitter.c

bool mote_add_pyramid_columns(system_plan *plan);
bool mote_build_pyramid(const system_plan *plan, const operator_plan *op, emitter *built);

// Lowers a VALUE_CELL, which is -1 if no cell has any weight.
ir_value mote_choose_cell(fuser *f, const parameter_value *field);

// effect/fuse/scatter.c

// The glsl_host's `scatter`.
void mote_fuser_scatter(glsl_host *host, int sampler, scatter_kind kind, ir_value row,
                        const ir_value *values, int count);
void mote_lower_measure(fuser *f, const parameter_value *value, ir_value *result);
bool mote_build_measures(system_plan *plan);

// effect/fuse/looks.c

// Lowers `init`, and keeps the sizes and opacities that it gives for curves to multiply.
void mote_fuse_init(fuser *f);
bool mote_build_first_look(system_plan *plan);

// Notes whether Cd's alpha, which was `before`, may now be below 1. If it was set from one colour
// or gradient of the scene's, that is `color`.
void mote_note_fading(fuser *f, ir_value before, const parameter_value *color);

// effect/fuse/birth_frame.c

void mote_enter_system_frame(fuser *f, const operator_plan *op);

// effect/fuse/sim_frame.c

// Reads `count` floats of the sim's pose at the time of the code that is being lowered.
void mote_lower_pose(fuser *f, int first, int count, ir_value *words);

// simToWorld or its inverse, column by column.
void mote_lower_sim_matrix(fuser *f, bool is_inverse, ir_value matrix[16]);

// Calls `lower` with P and vel in the force's own space, and brings what it adds back.
void mote_lower_in_other_space(fuser *f, const operator_plan *op,
                               void (*lower)(fuser *f, const operator_plan *op));

// effect/fuse/solvers.c

void mote_fuse_solver(fuser *f, const operator_plan *op);

// effect/fuse/search.c

// These go around the lowering of an operator that loops over neighbours.
void mote_begin_search(fuser *f, const operator_plan *op);
void mote_end_search(fuser *f, const operator_plan *op);
void mote_lower_offset(glsl_host *host, ir_value row, ir_value offset[3]);

// effect/fuse/host.c: what operators read

void mote_fuser_connect_host(fuser *f);

// Before lowering code that has its own random draws.
void mote_fuser_start_code(fuser *f, uint32_t key);
void mote_lower_value(fuser *f, const parameter_value *value, ir_value *result);
ir_value mote_fuser_dt(fuser *f);
ir_value mote_fuser_whole_dt(fuser *f); // even for a point that was born within the substep

// The table, for IR_FETCH, that is a column of any system.
uint32_t mote_column_table(fuser *f, system_plan *other, int column);

// Takes an attribute of `owner` to the coordinates that the code being lowered sees.
void mote_to_scene_coordinates(fuser *f, const system_plan *owner, int number, ir_value *values);

// If `other` keeps its positions in other coordinates, ends the pass with P's columns in those, for
// a solver to compare. P itself keeps its value.
bool mote_store_positions_for(fuser *f, const particle_system *other);

// effect/fuse/displacement.c

ir_value mote_undo_origin(ir_builder *ir, ir_value value, ir_value origin);

// effect/fuse/collider_values.c

void mote_lower_moving(fuser *f, const parameter_value *value, ir_value *result);
ir_value mote_lower_moving_input(fuser *f, int input);

// Lowers a float value as if the point's P were `at`.
ir_value mote_lower_at(fuser *f, const parameter_value *value, const ir_value *at);

// effect/parse/region.c

void mote_lower_in_region(fuser *f, const operator_plan *op);

// effect/parse/keys.c

void mote_lower_track(fuser *f, const struct key_track *track, ir_value at, ir_value *result);

// effect/parse/smooth_curve.c

ir_value mote_lower_smooth_keys(fuser *f, const parameter_value *value, ir_value at);

// effect/fuse/knockback.c: each does nothing unless the system has those columns

int mote_knockback_columns(const system_plan *plan);
void mote_start_knockback(fuser *f); // at birth
void mote_add_knockback(fuser *f);   // before the forces
void mote_keep_walk(fuser *f);       // after the mover

// effect/fuse/weight.c

bool mote_build_weight(system_plan *plan);

// effect/fuse/helix.c

#define LEAST_GYRATION 1e-12f // rad/s, so that it can be divided by

typedef struct helix_forces {
    const ir_value *acceleration;
    ir_value damping;
    const ir_value *gyration;
} helix_forces;

// Moves P and vel on by t seconds.
void mote_follow_helix(ir_builder *ir, const helix_forces *forces, ir_value t, ir_value P[3],
                       ir_value vel[3]);

// effect/fuse/integrate.c

// How many columns of state the integrator keeps, after the attributes'.
int mote_integrator_columns(const system_plan *plan);
void mote_prime_integrator(fuser *f);
void mote_integrate(fuser *f);

// Returns the first, or NO_COLUMN if `count` is 0.
static inline int add_columns(particle_system *system, int count) {
    system->all_columns += count;
    return count > 0 ? system->all_columns - count : NO_COLUMN;
}

static inline const parameter_value *value_of_handle(const fuser *f, int handle) {
    return f->plan->compiler->values.items[handle - FIRST_VALUE_HANDLE];
}

static inline int attribute_slot(const fuser *f, int number) {
    return f->plan->attributes.items[number].slot;
}

// A bit for each event that the point has raised.
static inline int event_slot(const fuser *f) {
    return f->plan->slot_count;
}

static inline int alpha_slot(const fuser *f) {
    return attribute_slot(f, ATTRIBUTE_CD) + 3;
}

static inline ir_value *slot_value(fuser *f, int index) {
    return &f->slots.items[index].value;
}

static inline ir_value fuser_input(fuser *f, scalar_type type, int input) {
    return mote_ir_leaf(&f->ir, IR_INPUT, type, (uint32_t)input);
}

// The longest that a substep is.
static inline float substep_seconds(const system_plan *plan) {
    return (float)(1 / (plan->compiler->effect->info.step_rate * plan->system->info.substeps));
}
