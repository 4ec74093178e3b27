// The tables behind the operators that take a mesh, an image, a text or a curve, and behind size
// and opacity curves.
#pragma once

#include "effect/assets/tables.h"

// Rows are numbered by floats.
#define MAX_ALIAS_ROWS (1 << 24)

table_maker mote_make_mesh_emitter;
table_maker mote_make_image_emitter;
table_maker mote_make_text_emitter;
table_maker mote_make_curve_table;
table_maker mote_make_size_base;
table_maker mote_make_opacity_base;

// A row of `count` texels in the effect's memory, with the first `channels` channels allocated and
// zeroed.
bool mote_new_texel_row(compiler *c, int count, int channels, texels *row);

// Reads a PNG, and makes its colours linear.
bool mote_read_picture(compiler *c, arena *memory, const node *file, texels *picture);

// Sets `pixels` and the alias table from a weight for each pixel of an image, of which `count` are
// above 0. It overwrites the weights.
bool mote_set_emitting_pixels(compiler *c, const operator_plan *op, int width, double *weights,
                              int count);

// Builds the table of ops/parts/alias_table.glsl, and overwrites the weights. Some must be above 0.
bool mote_set_alias_table(compiler *c, const operator_plan *op, double *weights, int count);

// The same into two arrays, with `waiting` as scratch.
void mote_fill_alias_table(double *weights, int count, int *waiting, float *const entries[2]);
