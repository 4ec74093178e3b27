// The effect compiler's working state. A plan is a system that has been read and checked, but not
// yet compiled into passes.
//
// All functions here report errors through the compiler's arenas.
#pragma once

#include "compiler/glsl/glsl.h"
#include "effect/effect.h"
#include "mote/catalog.h"

#define MAX_VALUE_SIZE 16 // scalars in a parameter
#define MAX_KEYS 1024     // among the inputs: see effect/parse/keys.c
#define MAX_SUBSTEPS 10000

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
    const char *levels;   // the attributes that exist on a grid's coarser levels, or NULL
    bool takes_attribute; // by a key, which its shader knows as `value`
    bool is_user;         // it comes from the scene's `operators:`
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
// its uniforms are the solver's parameters.
typedef struct boundary_code {
    const char *part; // as for mote_find_part; NULL if there is none
    const operator_plan *solver;
    int result; // the attribute that it writes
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
    int coarsest_level;            // of a grid
    LIST(operator_plan) operators; // in the order in which they run

    bool has_pyramid; // an emitter draws its cells: see effect/fuse/cell_emitter.c
    int pyramid_column;

    // What a solver asks of the system's colliders.
    collider_default point_radius;
    collider_default friction;
    boundary_code boundary;

    // Known once its stages are built.
    uint32_t may_raise; // a bit for each event
    bool may_kill;
} system_plan;

// effect/parse/attributes.c

bool mote_add_standard_attributes(system_plan *plan);
bool mote_declare_attributes(system_plan *plan, const node *map);

// Finds an attribute by its name or an alias. Returns -1 if there is none.
int mote_find_attribute(const system_plan *plan, const char *name);

// Adds an attribute that is stored, and returns its number, or -1.
int mote_add_attribute(system_plan *plan, const char *name, const glsl_type *type);

// The same, but if the system already has the attribute, checks its type and returns it.
int mote_require_attribute(system_plan *plan, const char *name, const glsl_type *type,
                           source_location where);

// Appends the names and aliases of the attributes that code in `list` can use.
bool mote_expose_attributes(const system_plan *plan, list_kind list, bool with_custom,
                            external_list *externals);

// The variable by which a shader knows an attribute; NULL if it does not use it.
const glsl_variable *mote_attribute_use(const glsl_shader *shader, int number);

static inline bool writes_attribute(const operator_plan *op, int number) {
    const glsl_variable *used = mote_attribute_use(op->shader, number);
    return used && used->written_at.source;
}

// Records which attributes a shader makes the system store.
bool mote_note_attributes(system_plan *plan, const glsl_shader *shader, list_kind list);

// Assigns columns to the stored attributes.
bool mote_lay_out_columns(system_plan *plan);

// Parses a numeric GLSL type, such as "vec3" or "float[4]". Returns NULL after reporting an error.
const glsl_type *mote_read_type(arena *memory, const node *name, bool is_attribute);

// Reports an error unless the name is a valid GLSL identifier.
bool mote_check_identifier(const node *name, mote_error *error);

// effect/parse/emission.c

// Enumerates the keys that schedule any emitter's births. Returns NULL past the last.
const mote_parameter_info *mote_emission_key(int index);

// The value of an emission key; NULL if absent, or if the operator has a parameter of that name.
const node *mote_emission_node(const operator_plan *op, const char *key);

// Follows mote_bind_uniforms.
bool mote_read_emission(system_plan *plan, operator_plan *op);

// effect/parse/sub_emitters.c

// In order, these run: before any system is bound; after all are bound; once all have their
// columns; and once all have their stages.
bool mote_find_sources(system_plan *plan);
bool mote_resolve_events(system_plan *plan);
bool mote_find_source_columns(const system_plan *plan, const operator_plan *op);
bool mote_check_events(system_plan *plan);

// effect/parse/grid.c

// Reads the system's `grid`, if it has one, and gives it its emitter.
bool mote_read_grid(system_plan *plan);

// These two follow the binding of all systems.
bool mote_check_grid(system_plan *plan);

// Once its operators are read: gives a grid with colliders the attribute `solid`, which they set.
bool mote_add_obstacles(system_plan *plan);
bool mote_join_substeps(system_plan *plan);

// Reports an error unless the operator's system is a grid.
bool mote_require_grid(const system_plan *plan, const operator_plan *op);
bool mote_add_grid_pass(system_plan *plan, operator_plan *op, int number, int level);

// Makes `value` a sampler of the attribute in the system that `system` names.
bool mote_bind_sampler(system_plan *plan, const node *system, bool needs_grid,
                       const node *attribute_name, parameter_value *value);

// Whether a value is written as such a sampler; and reads one that is.
bool mote_names_attribute(const node *given);
bool mote_read_sampler(system_plan *plan, const node *given, parameter_value *value);

// effect/parse/measures.c

// The description of the system that holds the measures; NULL if memory runs out.
const node *mote_describe_measures(arena *memory, source_location where);

// Follows the reading of all systems.
bool mote_read_measures(compiler *c, const node *map);

// effect/parse/own_attributes.c

// The first follows an operator's definition, and the second comes before its binding.
bool mote_add_own_attributes(system_plan *plan, const operator_plan *op);
bool mote_bind_own_attributes(system_plan *plan, operator_plan *op);

// The names that an operator's tags give its shader. `chosen` is the attribute for `value`, or -1.
bool mote_expose_own_attributes(const system_plan *plan, const definition *defined, int chosen,
                                external_list *externals);

// Finds a float or vector attribute that a scene names, and has it stored; -1 after reporting.
int mote_read_attribute_name(system_plan *plan, const node *name);

// effect/parse/lattice.c

bool mote_count_lattice(const system_plan *plan, operator_plan *op);

// The extents of TouchDesigner's dimensions, for a grid or a lone lattice, fastest first. Returns
// how many there are, or 0 for any other system.
int mote_find_dimensions(const system_plan *plan, int extents[3]);

// effect/parse/environment.c

typedef struct environment {
    glsl_environment glsl;
    external_list externals;
} environment;

// The names that code in `list` can use. Built-in operators see only what every system has. `extra`
// comes first, and may be empty.
bool mote_make_environment(const system_plan *plan, list_kind list, bool is_builtin,
                           external_list extra, environment *result);

// Those that an expression outside any system can use: the time and the scene's parameters.
bool mote_make_scene_environment(compiler *c, environment *result);

// A file of ops/parts, by the name that includes it; NULL if there is none.
MOTE_PRIVATE_API const source *mote_find_part(const char *name);

// Records which of the scene's `parameters` a shader reads.
void mote_note_parameters(compiler *c, const glsl_shader *shader);

// Returns the handle by which shaders know a value, or -1.
int mote_register_value(compiler *c, const parameter_value *value);

// effect/parse/value.c

// The context in which a value is read.
typedef struct value_site {
    compiler *compiler;
    system_plan *plan; // NULL outside a system
    list_kind list;
    const char *owner; // the start of its name: "system.operator", or NULL
} value_site;

// A NULL node gives the default.
const parameter_value *mote_read_value(const value_site *site, const parameter *wanted,
                                       const node *given, source_location where);

// Infers a value's type from how it is written. Returns NULL after reporting an error.
const glsl_type *mote_infer_type(const value_site *site, const node *given);

// A parameter with no limits, default or help.
parameter mote_plain_parameter(const char *name, const glsl_type *type);

// The largest that a float can be, unless the host changes it; infinity if that is not known.
double mote_value_maximum(const compiler *c, const parameter_value *value);

bool mote_is_expression(const node *given);

// Lets the host set a constant.
bool mote_make_live(const value_site *site, const parameter *wanted, const parameter_value *value);

// Adds [[time, value], ...] to the inputs. A gradient may instead be its colours alone.
bool mote_read_keys(compiler *c, const parameter *wanted, const node *keys, bool is_gradient,
                    parameter_value *value);

// effect/parse/keys.c

// Reads {keys, ease, loop, column}.
bool mote_read_timed_keys(const value_site *site, const parameter *wanted, const node *map,
                          parameter_value *value);

// Makes a value follow the columns from `first` on.
bool mote_track_columns(compiler *c, const key_rows *from, int first, parameter_value *value);
bool mote_list_cuts(compiler *c, const parameter_value *value, style_value *listed);

// effect/parse/parameters.c

bool mote_read_parameters(compiler *c, const node *scene);

// Whether a parameter is written with limits or a controller, beside its `value`.
bool mote_is_control(const node *given);

// effect/unused.c

// Sets each live parameter's `is_used`, and warns of the scene's own that nothing reads.
bool mote_find_unused_parameters(compiler *c);

// smooth_curve.c

typedef struct slope {
    double width; // 0 at a jump, and beyond the ends
    double rise;  // for each unit of width
} slope;

// At the key between two spans. It is 0 where they turn, or where one is missing.
double mote_shared_tangent(slope own, slope near);

// Makes the float keys that were just read into a smooth curve.
bool mote_smooth_keys(compiler *c, parameter_value *value);

// effect/parse/region.c

// The key that every force takes.
const mote_parameter_info *mote_region_key(void);

// Follows mote_bind_operator, and ignores all but a force with a region.
bool mote_bind_region(system_plan *plan, operator_plan *op);

// effect/parse/space.c

// The key that every force and collider takes; NULL for any other operator.
const mote_parameter_info *mote_space_key(const definition *defined, list_kind list);

// The first comes before an operator's binding, and the second after it.
bool mote_read_space(const system_plan *plan, operator_plan *op);
bool mote_check_space(const system_plan *plan, const operator_plan *op);

// Whether the P that an operator reads changes with a shift of the origin.
static inline bool sees_shifts(const system_plan *plan, const operator_plan *op) {
    return op->is_in_other_space ? plan->system->is_local : is_shifted(plan->system);
}

// effect/parse/user_operators.c

bool mote_read_user_operators(compiler *c, const node *list);

// Defines the user operator of that name, or else the built-in one.
bool mote_define_named_operator(const system_plan *plan, list_kind list, const node *name,
                                definition *result);

// effect/parse/definition.c

// The file of the built-in operator with that name, or NULL after reporting.
const source *mote_find_operator_file(const char *name, source_location where, mote_error *error);
bool mote_is_operator_file(const source *file);

// Each fills the definition. mote_define_parameters takes a parsed shader.
bool mote_define_operator(const system_plan *plan, const source *file, definition *result);
bool mote_define_operator_for(const system_plan *plan, const source *file, int attribute_number,
                              definition *result);
bool mote_define_parameters(arena *memory, glsl_shader *shader, definition *result);

// Reads the help and the tags at the top of a file.
bool mote_read_doc_header(arena *memory, const source *file, definition *result);

bool mote_has_word(const char *words, const char *word);

// effect/parse/operator.c

// Finds an operator's name and file. Its parameters wait until all attributes are known.
bool mote_begin_operator(system_plan *plan, list_kind list, const node *item);
bool mote_bind_operator(system_plan *plan, operator_plan *op);

// Binds each of a definition's uniforms to its value in a map.
bool mote_bind_uniforms(system_plan *plan, operator_plan *op, const definition *defined,
                        const node *map);

// Returns NULL if the operator has no parameter of that name.
const parameter *mote_find_parameter(const operator_plan *op, const char *name);

// The value of one of a bound operator's uniforms.
const parameter_value *mote_bound_value(const compiler *c, const operator_plan *op,
                                        const char *name);

// Whether a value may differ between points; and whether that is so, or it reads a measure.
bool mote_value_differs(const compiler *c, const parameter_value *value);
bool mote_value_is_per_point(const compiler *c, const parameter_value *value);

// Enumerates, for the catalogue, the keys that set an attribute at birth, and then the emission
// keys. Returns NULL past the last.
const mote_parameter_info *mote_birth_key(int index);

// effect/parse/origin.c

// The last part of mote_bind_uniforms.
bool mote_follow_origin(system_plan *plan, operator_plan *op, const definition *defined);

// effect/parse/kernel.c

bool mote_bind_kernel(system_plan *plan, operator_plan *op);

// Parses with Cd as a vec4, and if that fails, as a vec3.
glsl_shader *mote_parse_user_shader(compiler *c, const source *text, environment *names);

// effect/solver.c

// These follow mote_begin_operator and mote_bind_operator.
bool mote_begin_solver(system_plan *plan, operator_plan *op);
bool mote_bind_solver(system_plan *plan, operator_plan *op);

// Finds the other systems that solvers read, once all are compiled.
bool mote_link_solvers(compiler *c);

// effect/mover.c

// Adds the operator of the system's `mover`, if it has one. It comes first in `update`.
bool mote_begin_mover(system_plan *plan);

// Whether the system's `mover` needs this attribute to be an int.
bool mote_is_mover_int(const system_plan *plan, const char *name);

// Reports an error if the system has a `mover`, for an operator that must move the particles
// itself.
bool mote_check_no_mover(const system_plan *plan, const operator_plan *op);

// effect/parse/system.c

// Reports an error unless a system or an operator can have this name.
bool mote_check_name(const node *name, mote_error *error);

// Sets `system` to the index of the system that a node names. A NULL node leaves it unchanged.
bool mote_read_system_name(const compiler *c, const node *name, int *system);

// All systems are read before any is compiled, since a kernel can name any as an input.
bool mote_read_system(system_plan *plan);
bool mote_compile_systems(compiler *c);

// effect/identity.c

// Digests the tokens, and ignores comments and spaces.
uint64_t mote_digest_glsl(const char *text);
bool mote_record_digest(compiler *c, const node *digested, uint64_t digest);
bool mote_identify_effect(compiler *c, const node *scene);

// effect/capacity.c

bool mote_resolve_capacity(system_plan *plan, const node *given);

// The most points of a bound emitter that are alive at once, or if that has no bound, in the first
// `seconds`. It is 0 if the scene does not say.
double mote_estimate_points(const system_plan *plan, const operator_plan *op, double seconds);

// FNV-1a, for the keys of random numbers. Names are hashed, not positions, so that adding an
// operator leaves the others' draws alone.
static inline uint32_t hash_text(uint32_t hash, const char *text) {
    for (hash ^= 0x811c9dc5; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x01000193;
    return hash;
}
