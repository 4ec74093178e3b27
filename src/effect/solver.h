// How an operator runs a solver: C code that works on all points at once, between two passes.
//
// To add one:
//
// 1. Write the solver in src/solvers/NAME/, over plain arrays.
// 2. Write its operator there, NAME.glsl, with `@solver NAME` in its first comment. main() runs
//    after the solver. A uniform tagged `@result` holds the solver's output for the point.
// 3. In operator.c there, declare a struct for what a sim keeps of the operator, a
//    solver_binding for each field that the engine is to fill, and a solver_kind:
//
//        typedef struct springs {
//            float stiffness;
//            const float *P[3];
//            float *pull[3];
//            mote_springs *solver;
//        } springs;
//
//        static const solver_binding bindings[] = {BIND(springs, stiffness, SOLVER_VALUE),
//                                                  BIND(springs, P, SOLVER_READS),
//                                                  BIND(springs, pull, SOLVER_RESULT), {0}};
//
// 4. Add the kind to the table in solvers/registry.c.
//
// Among the forces a solver runs at each stage of the integrator, and in `update` once a substep.
// Points that were killed or turned non-finite in this substep are still in the columns, and a
// solver must not let their values spread.
#pragma once

#include "base/serializer.h"
#include "effect/effect.h"

#include <stdatomic.h>

#define MAX_SOLVER_WORDS 128 // in all of a solver's SOLVER_VALUE fields

// A field is named after its parameter or attribute. A SOLVER_VALUE field has a 32-bit word for
// each component, and any other has a pointer to a column for each.
typedef enum solver_role {
    SOLVER_VALUE,           // a parameter that is the same for all points, held within its range
    SOLVER_PER_POINT,       // a parameter that may differ between them
    SOLVER_READS,           // an attribute, previousP included; one of floats is added if need be
    SOLVER_READS_IF_STORED, // NULL if nothing else makes the system store it
    SOLVER_WRITES,          // an attribute that it reads and changes in place
    SOLVER_RESULT,          // working columns, which main() reads if it has a uniform of that name
} solver_role;

static inline bool takes_attribute(solver_role role) {
    return role >= SOLVER_READS && role <= SOLVER_WRITES;
}

typedef struct solver_binding {
    const char *name;
    solver_role role;
    size_t offset;
    size_t size;
} solver_binding;

#define BIND(type, field, role) \
    { #field, role, offsetof(type, field), sizeof((type *)0)->field }

// A system's points, as they are now.
typedef struct solver_points {
    const particle_system *system;
    void *const *columns; // by COLUMN_P and the like, or find_column; each has spare rows
    int count;
    int capacity;
    int thinning; // each point stands for this many
    uint64_t births;
} solver_points;

// The arguments of a solver's callbacks, besides its bound fields.
typedef struct solver_call {
    mote_context *context;
    const struct solver_instance *instance;
    const void *setup; // from `prepare`
    source_location where;
    bool is_quiet;          // it must issue no warnings
    const uint32_t *inputs; // these and the tables are for running its own programs
    const vm_table *tables;
    uint64_t *relocated; // the system's count of points moved out of walls

    struct mote_sim *sim;
    struct system_state *state; // of its own system

    solver_points own;
    solver_points other; // the system that `prepare` named; else `own` again
    int first;           // results are needed from this row on; above 0 only in Verlet's priming

    float dt;
    double time; // at the end of the substep

    // For the solver that a system's substeps follow: by how many times they have stiffened it,
    // and else 1. In a step's last substep, `strain` has the STRAIN_WORDS for it to measure.
    float stiffening;
    atomic_uint *strain;
} solver_call;

// A point's strain is how far it is squashed, over what it should bear. Its word is the square of
// that, in fixed point so that the order of a sum cannot matter. It is limited, so that a few
// trapped or colliding points do not stiffen all the rest.
#define STRAIN_ONE 16.0f
#define MAX_STRAIN 4.0f

static inline uint32_t strain_word(float strain) {
    strain = strain > 0 ? MIN(strain, MAX_STRAIN) : 0;
    return (uint32_t)(strain * strain * STRAIN_ONE + 0.5f);
}

// A cloth's *pace* is the speed at which a blow has to travel through it, which is `rate` times its
// spacing. A point's word is the square of what it needs, so one corner that cracks like a whip
// counts for little.
#define PACE_ONE 8.0f       // m/s
#define MAX_PACE_WORDS 4e9f // in all

static inline uint32_t pace_word(float pace_squared, float most) {
    float word = pace_squared * (1 / (PACE_ONE * PACE_ONE)) + 0.5f;
    return word > 0 ? (uint32_t)MIN(word, most) : 0;
}

// A solver that moves the particles itself, in place of the integrator. A scene gives its operator
// as a key of the system, as it does `crowd:`, and not in a list.
typedef struct solver_mover {
    // The int attributes that it adds, given its parameters. The list ends with NULL.
    const char *const *(*int_attributes)(const node *parameters);

    // Whether its operator's kill() can ever run, given its setup.
    bool (*may_kill)(const void *setup);

    // The parameters that change only the picture, and so no snapshot. Separated by spaces.
    const char *drawing_keys;
} solver_mover;

// If kernels change the velocity, a mover's system has this state column: the sum of those changes,
// in m/s, which the mover wears down. Forces do not count.
#define KNOCKBACK_COLUMN "walk knockback"

struct archive;
struct system_plan;
struct operator_plan;

// Only `run` is required. `state` is the kind's struct: zeroed, and then with its fields filled.
typedef struct solver_kind {
    const char *name;
    size_t state_size;
    const solver_binding *bindings; // ends with {0}

    const solver_mover *mover; // NULL for most

    // Whether every nth point moves as it would among all of them, given `thinning`. If not, the
    // systems that it reads are never thinned.
    bool can_be_thinned;

    // Whether its strain is not a result of the substeps, but how many times the least it needs.
    bool foresees_strain;

    // Before any code is bound: adds attributes that are not plain floats, and is responsible for
    // the types of the attributes that the bindings name.
    bool (*declare)(struct system_plan *plan, struct operator_plan *op);

    // When the effect compiles, after this operator and those before it are bound: reads its @key
    // parameters, and may set `setup` and `other_name` in op->solver.
    bool (*prepare)(struct system_plan *plan, struct operator_plan *op);

    // Required if it sets `setup`: bakes or loads that, given the address of the pointer. The names
    // of its fields, if any, make a baked effect of another build fail to load.
    void (*archive_setup)(struct archive *a, void *pointer);
    const char *setup_fields;

    // Allocates all its memory, before any point is born; only the SOLVER_VALUE fields are filled.
    // `memory` lasts as long as the state, and holds the error to report to. `destroy` is called
    // after a failure too.
    bool (*create)(void *state, const solver_call *call, arena *memory);
    void (*destroy)(void *state);

    // When either system grows, the solver is created anew, and `serialize` carries its state over.
    // One that is slow to create has this instead, which makes room for the capacities in `call`.
    // If memory runs out, it returns false and stays as it was.
    bool (*grow)(void *state, const solver_call *call);

    // Not called for a system with no points.
    void (*run)(void *state, const solver_call *call);

    // Of a fluid or a heap: the longest substep that bears its values, in seconds; 0 if they are
    // invalid. Only the values are filled.
    float (*longest_substep)(const void *state);

    // For a kind with no GPU version: whether `run` would do nothing, so that a GPU sim need not be
    // read back. Only the values are filled, and the points date from the last read-back.
    bool (*is_idle)(const void *state, const solver_call *call);

    // Only of the kind behind loops over neighbours: after `run`, it runs the pass that has them.
    vm_outcome (*run_pass)(void *state, const solver_call *call, const vm_job *job);

    // The spawn filter: set both or neither, in at most one solver of a system. An emitter redraws
    // a point until `allows` accepts its position. Then `admit` sees the new rows, from call->first
    // on. Like `order`, they find their columns through the points, as no fields are filled for
    // them.
    bool (*allows)(const void *state, const solver_points *points, int row);
    void (*admit)(void *state, const solver_call *call);

    // Before each substep: the old row of each new row, or NULL to leave the rows as they are.
    const int32_t *(*order)(void *state, const solver_points *points);

    // Whenever the host is about to see the rows: for a solver that shows it their columns too.
    void (*follow)(void *state);

    // Hot reload, before the points are copied: takes what the host gave an earlier solver.
    bool (*inherit)(void *state, const void *earlier, mote_error *error);

    // Serializes the state that it keeps outside the attributes, for hashes and snapshots.
    void (*serialize)(serializer *stream, void *state, const solver_call *call);
} solver_kind;

// All kinds, and then NULL. solvers/registry.c defines it.
extern const solver_kind *const mote_solver_kinds[];

// Each returns NULL if there is none. mote_find_mover searches the keys of a system.
const solver_kind *mote_find_solver_kind(const char *name);
const solver_kind *mote_find_mover(const node *system);

// The rest is between the compiler and the sim.

// Where one of a kind's bindings finds its contents.
typedef struct solver_field {
    int size;  // in components
    int first; // its attribute, its first working column, or its first word among the values

    // Of a parameter.
    bool is_float;
    float min;
    float max;
} solver_field;

// An operator's use of a kind.
typedef struct solver_instance {
    const solver_kind *kind;
    const char *name; // the operator's
    source_location where;
    const void *setup;      // in the effect's memory
    const node *other_name; // of a system whose points it reads
    int other;
    int index; // among its system's solvers
    solver_field *fields;
    int words;
    column_list searched_columns; // of the other system: those that loops over neighbours read
} solver_instance;

// One of the times that a solver runs in a substep.
typedef struct solver_run {
    const solver_instance *solver;
    const effect_program *values; // stores word k to column k; NULL if there are none
    stage per_point;
    column_list columns; // for each component of each field that takes columns
} solver_run;

// The solver that runs a pass, or NULL.
static inline const solver_instance *search_of(const pass *fused) {
    return fused->searches ? fused->solver_runs.items[fused->solver_runs.count - 1]->solver : NULL;
}
