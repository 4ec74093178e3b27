// Turns the files that a scene names into points, links, textures and tables.
#pragma once

#include "effect/planning.h"

// effect/assets/import.c

// A file as a scene names it: NAME, or {file: NAME, tool: ..., origin: ...}.
typedef struct file_reference {
    const node *name;    // a scalar
    const node *options; // the map, or NULL
    int tool;            // a mote_tool
    double origin[3];
} file_reference;

// `allowed` lists the map's keys; NULL for those three.
bool mote_read_file_reference(compiler *c, const node *given, const char *const *allowed,
                              file_reference *file);

// Each converts from the tool's axes and units, in place. A field's tool is that of its format,
// unless the reference names one. An image stays as it is.
void mote_import_points(const file_reference *file, table *points);
void mote_import_mesh(const file_reference *file, mesh_geometry *geometry);
bool mote_import_field(compiler *c, const file_reference *file, bool is_distance, texels *grid);

// effect/assets/splats.c

// Adds Cd and pscale to a table that has the columns of a Gaussian splat, and leaves any other.
bool mote_derive_splat_columns(system_plan *plan, arena *memory, const file_reference *file,
                               table *points);

// effect/assets/digests.c

// Read every file that affects the simulation through these, so that its digest is recorded. A
// `file` node is a scalar. Points and meshes come in mote's axes.
const source *mote_read_glsl_asset(compiler *c, const node *file);
bool mote_read_points_asset(compiler *c, arena *memory, const file_reference *file,
                            const char *const *declared, table *points);
bool mote_read_map_asset(compiler *c, const node *file, struct map_draft *draft);
bool mote_read_texture_asset(compiler *c, arena *memory, const node *file, texels *grid);
bool mote_read_mesh_asset(compiler *c, arena *memory, const file_reference *file,
                          mesh_geometry *read);

bool mote_digest_rows(compiler *c, const node *file, const key_rows *rows);
bool mote_digest_texels(compiler *c, const node *file, const texels *grid);

// effect/assets/image_sequence.c

// For a file with `frames`, or else a video. The frames are the layers of `all`, and `texture` gets
// their timing.
bool mote_read_image_sequence(compiler *c, const file_reference *file, texels *all,
                              glsl_texture *texture);

// effect/assets/sound.c

typedef struct scene_sound {
    key_rows levels;
    int *band_of; // for each of the scene's parameters that has one, among the effect's
} scene_sound;

bool mote_read_sound(compiler *c, const node *scene, scene_sound *sound);

// The value of the scene's parameter at `index`. It gives `wanted` its type.
const parameter_value *mote_read_heard_value(const value_site *site, const scene_sound *sound,
                                             int index, parameter *wanted);

// effect/assets/point_file.c

bool mote_load_point_file(system_plan *plan, operator_plan *op);

// Makes a table's rows the emitter's points.
bool mote_bind_point_columns(system_plan *plan, operator_plan *op, const table *loaded,
                             source_location where);

// effect/assets/links.c

// These follow mote_begin_operator and mote_bind_operator, and ignore all but rope and cloth
// emitters.
bool mote_make_linked_points(system_plan *plan, operator_plan *op);
bool mote_emits_links(const char *built_in);
bool mote_add_links(system_plan *plan, const operator_plan *op);

// Checks the links against the system's capacity and `draw`.
bool mote_resolve_links(system_plan *plan, const node *description);

// effect/assets/texture.c

// Infers a sampler type from a value's file name. Returns NULL if the value names no texture.
const glsl_type *mote_infer_texture(const node *given);

// Whether an expression that does not compile is more likely a file's name, such as "photo.tga".
bool mote_looks_like_file_name(const node *given);

bool mote_read_bounds(const node *given, float bounds[2][3], mote_error *error);

// Makes an image's colours linear, and not multiplied by alpha.
void mote_decode_colors(texels *grid);

bool mote_read_texture_value(compiler *c, const node *given, parameter_value *value);

// effect/assets/sprite_images.c

// A named texture's size is that of one frame.
bool mote_read_sprite_image(const compiler *c, const node *given, sprite_image *image);

// effect/assets/tables.c

// Each returns the table's number, or -1. mote_add_constant_table copies the words.
int mote_add_table(compiler *c, table_source wanted);
int mote_add_constant_table(compiler *c, const uint32_t *words, int count);

// `file` is a scalar, or NULL for none.
bool mote_add_replaceable(compiler *c, const node *file, replaceable added);

// Sets a texture's size, bounds and channel tables from a grid.
bool mote_add_texel_tables(compiler *c, const texels *grid, glsl_texture *texture);

// Runs the C code that an operator's `@tables` names: see effect/assets/tables.h.
bool mote_make_tables(system_plan *plan, operator_plan *op);
