// The effect compiler's working state. A plan is a system that has been read and checked, but not
// yet compiled into passes.
#pragma once

#include "compiler/glsl/glsl.h"
#include "effect/effect.h"
#include "mote/catalog.h"

#define MAX_VALUE_SIZE 16 // scalars in a parameter
#define MAX_KEYS 1024     // among the inputs: see effect/parse/keys.c

// A system's lists of operators, in the order in which they run.
typedef enum list_kind {
    LIST_EMIT,
    LIST_INIT,
    LIST_FORCES,
    LIST_UPDATE,
    LIST_KINDS
} list_kind;
extern const char *const mote_list_names[LIST_KINDS + 1];

typedef enum integrator {
    INTEGRATOR_SEMI_IMPLICIT,
    INTEGRATOR_EXPLICIT,
    INTEGRATOR_VERLET,
    INTEGRATOR_RK4,
    INTEGRATOR_NONE,
} integrator;

// Attributes

// Every system knows these, though it stores only those that it uses.
enum {
    ATTRIBUTE_ID,
    ATTRIBUTE_P,
    ATTRIBUTE_VEL,
    ATTRIBUTE_AGE,
    ATTRIBUTE_LIFE,
    ATTRIBUTE_MASS,
    ATTRIBUTE_CD,
    ATTRIBUTE_PSCALE,
    ATTRIBUTE_ANGLE,
    ATTRIBUTE_N,

    // Forces add to these, and the integrator consumes them.
    ATTRIBUTE_ACCEL,
    ATTRIBUTE_FORCE,
    ATTRIBUTE_GYRATION,
    ATTRIBUTE_DAMPING,

    // P and vel at the start of the substep.
    ATTRIBUTE_PREVIOUS_P,
    ATTRIBUTE_PREVIOUS_VEL,

    // A collider sets these, and they last until the substep ends. With no collision, all are 0.
    ATTRIBUTE_HIT_P,
    ATTRIBUTE_HIT_N,
    ATTRIBUTE_HIT_SINCE,

    // Colliders pass these among themselves. Only `stuck` is stored, and only if one can stick.
    ATTRIBUTE_PUSHED, // the total velocity that colliders added
    ATTRIBUTE_STUCK,  // the collider that it is stuck to, from 1

    STANDARD_ATTRIBUTES,
};

#define ACCUMULATOR_SIZE 10 // the slots from accel to damping

typedef struct attribute {
    const char *name;
    const glsl_type *type;
    uint32_t initial; // the bits of each component
    bool is_positive;
    bool is_stored;
    bool is_named;   // by any of the system's code
    bool is_updated; // by an operator other than an emitter
    bool is_scattered_to;
    bool is_forced;  // by an operator among the forces
    bool is_scratch; // an operator's own, which lasts only for a substep
    bool has_levels; // it also exists on a grid's coarser levels
    int slot;        // of its first component
    int column;
    int level_column; // the first of its columns for level 1, then level 2 and so on
} attribute;

// Parameters

// What a parameter accepts.
typedef struct parameter {
    mote_parameter_info info;
    const glsl_type *type; // NULL for a key that C code reads
    const uint32_t *default_bits;
    glsl_variable *variable;
    const char **choices; // ends with NULL
    bool is_color;
    bool is_cost;      // a crowd's terrain cost
    bool is_curve;     // a sampler1D of numbers
    bool is_direction; // and so not all zeros
    bool is_fixed;     // a constant that is compiled in
    bool is_style;     // of `camera`, `render` or `draw`
} parameter;

typedef enum value_kind {
    VALUE_FIXED,      // bits
    VALUE_CONSTANT,   // its components, in the inputs
    VALUE_BETWEEN,    // the low ones, then the high ones
    VALUE_KEYS,       // `key_count` times, each followed by its components; a gradient too
    VALUE_TRACK,      // track
    VALUE_EXPRESSION, // shader
    VALUE_COMPONENTS, // a list with a value of any kind for each
    VALUE_TEXTURE,    // texture
    VALUE_COLUMNS,    // a solver's result, in the columns from `input` on
    VALUE_MOVING,     // `components`, as a collider's pose; `bits` holds the flags below
    VALUE_MEASURE,    // `system` and `attribute`
    VALUE_CELL,       // a row of the grid `system`, drawn at random by its `attribute`
} value_kind;

enum {
    MOVING_EARLIER = 1, // as it was at the start of the substep
    MOVING_ANGLES = 2
};

// The value that a scene gives a parameter.
typedef struct parameter_value {
    value_kind kind;
    const glsl_type *type;
    source_location where;
    bool is_color;
    bool is_curve;
    bool is_smooth; // and so its keys are as in effect/parse/smooth_curve.c
    uint32_t key;   // for its random draws
    uint32_t bits;
    int input;
    int key_count;
    int origin;        // the input that its P is measured from, or 0: see effect/parse/origin.c
    bool is_position;  // and so gains that origin
    bool is_shared;    // a scene's parameter that is known to be the same for all points
    bool is_per_point; // one that is known not to be
    const struct key_track *track;
    const glsl_shader *shader;
    const glsl_texture *texture;
    int system; // with `attribute`, what a measure is, or a texture that is no file
    int attribute;
    struct parameter_value *components; // or the elements of an array
    int component_count;
} parameter_value;

// Handles for the names that shaders use without declaring. A handle from FIRST_VALUE_HANDLE on
// indexes compiler.values.
enum {
    HANDLE_TIME,
    HANDLE_DT,
    HANDLE_SEED,
    HANDLE_PASS,
    HANDLE_PASS_COUNT,
    HANDLE_BIRTH_NUMBER,
    HANDLE_ORIGIN,
    HANDLE_SIM_TO_WORLD,
    HANDLE_WORLD_TO_SIM,
    FIRST_VALUE_HANDLE
};

typedef LIST(glsl_external) external_list;

// Operators

// What a built-in operator's tags add to its system.
typedef struct own_attribute {
    const char *name;
    const glsl_type *type;
    bool is_scratch;
} own_attribute;

typedef struct definition {
    const char *name;
    const char *lists;
    const char *help;
    const char *solver; // the name of its kind, or NULL
    const char *tables; // the name of its table_maker, or NULL
    const source *file;
    LIST(own_attribute) attributes;
    const char *levels;    // the attributes that exist on a grid's coarser levels, or NULL
    bool takes_attribute;  // by a key, which its shader knows as `value`
    const char *input_key; // names the system that its shader reads as input 1; or NULL
    bool is_user;          // it comes from the scene's `operators:`
    glsl_shader *shader;
    LIST(parameter) parameters;
} definition;

static inline bool is_collider(const definition *defined) {
    return defined->tables && same_text(defined->tables, "collider");
}

typedef struct assignment {
    int attribute;
    const parameter_value *value;
} assignment;

// An inherited attribute's number in the parent system, and in the child system.
typedef struct inheritance {
    int parent;
    int child;
} inheritance;

// One run of a grid operator's main().
typedef struct grid_pass {
    int number;
    int level;
} grid_pass;

typedef struct operator_plan {
    const char *name;
    const char *path; // "system.operator"
    source_location where;
    list_kind list;
    const node *parameters;
    definition defined;
    bool is_kernel;
    const glsl_shader *shader;
    int passes;
    LIST(grid_pass) grid_passes;       // one for each of `passes`, or none
    int origin;                        // as a value's
    LIST(struct system_plan *) inputs; // from input 1 on

    bool is_in_other_space;             // its `space` is not its system's
    const struct operator_plan *region; // of a force, or NULL
    collider *collider;                 // if it is one

    // Of an operator that runs a solver.
    struct solver_instance *solver;
    parameter_value **solver_values; // for each binding that takes no attribute

    // Of an emitter.
    LIST(assignment) assignments;
    const parameter_value *rate;
    int count; // the points that it spawns as the sim starts
    birth_schedule schedule;
    birth_source *source;
    LIST(inheritance) inherited;
    const parameter_value *inherit_velocity;
    table points;
    int *point_slots; // for each of its columns
    mesh linked;
    const parameter_value *weighted_cells; // the VALUE_CELL that it draws, or NULL
} operator_plan;

// A user operator may have the name of a built-in one, and has none of its C code.
static inline bool is_built_in_as(const operator_plan *op, const char *name) {
    return !op->defined.is_user && same_text(op->defined.name, name);
}

static inline bool is_users(const operator_plan *op) {
    return op->is_kernel || op->defined.is_user;
}

typedef struct user_operator {
    const char *name;
    const source *file;
} user_operator;

// One of the scene's `measures`.
typedef struct measure_plan {
    int source;
    scatter_kind kind;
    const parameter_value *measured; // for each of the source's points
    int attribute;                   // of the last system
} measure_plan;

typedef struct compiler {
    mote_effect *effect;
    arena *memory;     // what the effect keeps
    arena *scratch;    // freed when compiling ends
    arena *ir_scratch; // while a system's stages are built: freed after that
    mote_error *error;
    effort effort;
    const asset_reader *assets;
    bool fuse;
    bool shows_motion; // the scene's pictures depend on how fast its points move
    LIST(const parameter_value *) values;
    external_list scene_parameters; // the first of the values
    const node *parameter_map;      // where they are declared
    bool *parameter_is_read;
    LIST(measure_plan) measures;
    external_list measure_names;
    LIST(user_operator) user_operators;
    LIST(node_digest) node_digests;
    struct shape_store *shapes; // see effect/assets/shape_files.h
    struct system_plan *plans;  // one for each system
} compiler;

// The value of a collider's parameter that the scene leaves out.
typedef struct collider_default {
    uint32_t bits;       // of a float
    const node *formula; // in their place, or NULL
} collider_default;

// A solver's code that runs after the last collider. Its main() begins by calling respond(), and
// its uniforms are the solver's parameters and results.
typedef struct boundary_code {
    const char *part; // as for mote_find_part; NULL if there is none
    const operator_plan *solver;
    int results[4]; // the attributes that it writes
    int result_count;
} boundary_code;

typedef struct system_plan {
    compiler *compiler;
    particle_system *system;
    const node *description;
    integrator integrator;
    bool chose_integrator;
    bool has_splats; // an emitter loads Gaussian splats, whose pscale is their size in metres
    const struct solver_kind *mover; // if not NULL, it moves the particles; forces change only vel
    LIST(attribute) attributes;
    int slot_count;
    int loop_id;        // the attribute that random numbers follow: ATTRIBUTE_ID, or LOOP_ID's
    int coarsest_level; // of a grid
    LIST(operator_plan) operators; // in the order in which they run

    bool has_pyramid; // an emitter draws its cells: see effect/fuse/cell_emitter.c
    int pyramid_column;

    // What a solver asks of the system's colliders.
    collider_default point_radius;
    collider_default friction;
    boundary_code boundary;

    // Known once its stages are built.
    uint32_t may_raise; // a bit for each event
} system_plan;
