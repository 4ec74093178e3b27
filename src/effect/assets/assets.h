// Turns the files that a scene names into points, links, textures and tables.
#pragma once

#include "effect/plan.h"

// effect/assets/digests.c

// Read every file that affects the simulation through these, so that its digest is recorded. `file`
// is a scalar node.
const source *mote_read_glsl_asset(compiler *c, const node *file);
bool mote_read_points_asset(compiler *c, arena *memory, const node *file, table *points);
bool mote_read_map_asset(compiler *c, const node *file, struct map_draft *draft);
bool mote_read_texture_asset(compiler *c, arena *memory, const node *file, texels *grid);
bool mote_read_mesh_asset(compiler *c, arena *memory, const node *file, mesh_geometry *read);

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
bool mote_read_bounds(const node *given, float bounds[2][3], mote_error *error);
void mote_decode_srgb(texels *grid);
bool mote_read_texture_value(compiler *c, const node *given, parameter_value *value);

// effect/assets/tables.c

// Each returns the table's number, or -1. mote_add_constant_table copies the words.
int mote_add_table(compiler *c, table_source wanted);
int mote_add_constant_table(compiler *c, const uint32_t *words, int count);

// Sets a texture's size, bounds and channel tables from a grid.
bool mote_add_texel_tables(compiler *c, const texels *grid, glsl_texture *texture);

// Runs the C code that an operator's `@tables` names: see effect/assets/tables.h.
bool mote_make_tables(system_plan *plan, operator_plan *op);
