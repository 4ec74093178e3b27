// The steps that read a scene into plans, listed by the file that has each. All report errors
// through the compiler's arenas.
#pragma once

#include "effect/plan.h"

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
bool mote_add_substep_inputs(system_plan *plan); // once all systems are joined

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
                              const system_plan *input, definition *result);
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

// Adds the system that a node names to the operator's inputs.
bool mote_add_input(const system_plan *plan, operator_plan *op, const node *name);

// Appends the names by which a shader reads a system as that input.
bool mote_expose_input(const system_plan *input, int number, external_list *exposed);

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

// effect/parse/loop.c

#define LOOP_ID "loop_id"

bool mote_read_loop(compiler *c, const node *scene);
bool mote_loop_schedule(const system_plan *plan, operator_plan *op);
bool mote_add_loop_id(system_plan *plan);
bool mote_inherit_loop_id(system_plan *plan);

// Call once the stages are built. `seconds` is the value of `prewarm`, which may be NULL.
bool mote_close_loop(compiler *c, const node *prewarm, double seconds);

// effect/capacity.c

// In seconds; infinity if the scene sets no bound.
double mote_longest_life(const system_plan *plan, const operator_plan *op);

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
