// How an operator has C code turn its files and keys into tables and constants, once, when the
// effect compiles. The operator stays plain GLSL, and so runs on every executor.
//
// To add one:
//
// 1. Write the operator with `@tables NAME` in its first comment, and a `@key` for each parameter
//    that only C reads. The C code sets each uniform that is tagged `@result`.
//
//        /// @result
//        uniform sampler2D corners; // _texel(corners, i) is row i of four tables
//        /// @result
//        uniform int cornerCount;
//
// 2. Write a table_maker, which reads op->parameters and sets each such uniform.
// 3. Add it to the table in effect/assets/tables.c.
#pragma once

#include "effect/assets/assets.h"

// Runs after the operator's other uniforms are bound.
typedef bool table_maker(system_plan *plan, operator_plan *op);

// The scalar under a key that the operator must have, such as a file's name; NULL after reporting.
const node *mote_required_key(const compiler *c, const operator_plan *op, const char *key);

// The same for its `file`, which may have options.
bool mote_required_file(compiler *c, const operator_plan *op, file_reference *file);

// The setters below ignore a uniform that the operator does not declare, so that operators can
// share a table_maker.

// Sets a numeric uniform from a 32-bit word for each scalar. The words are copied and compiled in,
// so a branch on one folds away. A true bool is all ones.
bool mote_set_uniform_constant(compiler *c, const operator_plan *op, const char *name,
                               const void *words);

// Sets the texels of a sampler2D or sampler3D. Their channels must live in c->memory. The sampler
// clamps and filters. A channel that the operator never reads costs nothing.
bool mote_set_uniform_texels(compiler *c, const operator_plan *op, const char *name,
                             const texels *grid);

// The same, for one row of floats in the first channel.
bool mote_set_uniform_floats(compiler *c, const operator_plan *op, const char *name,
                             const float *floats, int count);

// The tables of the first `count` channels of a sampler that has been set.
void mote_list_uniform_tables(const compiler *c, const operator_plan *op, const char *name,
                              int count, int *tables);

// Sets a uniform to a value of any kind.
bool mote_set_uniform_value(compiler *c, const operator_plan *op, const char *name,
                            parameter_value value);

// effect/assets/grid_tables.c

table_maker mote_make_cell_emitter;
table_maker mote_make_deposit, mote_make_diffusion;
table_maker mote_make_advection, mote_make_gradient_force;

// effect/assets/gas_passes.c
table_maker mote_make_gas;

// effect/assets/collider_tables.c
table_maker mote_make_collider, mote_make_conform, mote_make_depths;
