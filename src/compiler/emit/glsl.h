// Writes an IR function as GLSL.
#pragma once

#include "base/string_builder.h"
#include "compiler/ir/ir.h"

// Arrays are given by the addresses that the text passes to load(array, index) and store().
typedef struct glsl_table {
    uint32_t array;
    bool varies;     // in length
    uint32_t length; // or, if that varies, the address of the word that holds it
} glsl_table;

typedef struct glsl_layout {
    const uint32_t *sources; // the columns that loads and gathers read
    const uint32_t *targets; // those that stores write
    const glsl_table *tables;
    const int *watched; // targets that must end finite
    int watched_count;
    bool is_grid;             // a watched target is then mended, and its row lives on
    uint32_t constant_inputs; // this many inputs can be read from `uvec4 inputs[]` too
    uint32_t first_given;     // input first_given + k is the variable `givenK`
    int dt_column;            // its loads become own_dt(array, row); -1 for none
    int redrawn_input;        // redrawn() is applied to it; -1 for none
    int first_loop;           // the number that its first loop is reported by
} glsl_layout;

// Writes `void run_point(uint row)`, after the #includes that it needs. The other functions and
// variables that it uses are in backend/gpu/shaders/pass.glsl, and for candidates in
// solvers/neighbour_loop/gpu/candidates.glsl. Failures show in `text->failed`.
MOTE_PRIVATE_API void mote_write_glsl(string_builder *text, const ir_function *function,
                                      const glsl_layout *layout);

// glsl_operations.c: an arithmetic operation's GLSL, with $a, $b and $c as operands.
typedef struct glsl_operation {
    const char *form;
    int operand_type; // a scalar_type, or -1 if the operation takes any
    int result_type;
} glsl_operation;

glsl_operation mote_glsl_operation(ir_op op, bool on_bools);
