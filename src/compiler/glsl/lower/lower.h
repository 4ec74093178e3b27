// The state of lowering a shader into the IR, and the functions that this folder's files share.
//
// Lowering runs the shader abstractly. Each scalar of each variable is a slot that holds the IR
// value last assigned to it. Where control flow depends on the point, both sides are lowered, and
// selections merge the slots that they changed. Jumps are flags in slots of their own.
//
// A failure sets the builder's `failed`. All values are then meaningless, but safe to use.
#pragma once

#include "compiler/glsl/tree.h"

enum {
    SLOT_RETURNED,
    SLOT_BROKE,
    SLOT_CONTINUED,
    SLOT_KILLED,
    SLOT_RAISED, // a bit for each event
    SLOT_DRAWS,  // calls of random() so far
    RESERVED_SLOTS,
};

typedef struct value_stack {
    ir_value *values;
    int count;
    int capacity;
} value_stack;

typedef struct lowering {
    ir_builder *ir;
    glsl_host *host;
    value_stack slots;
    value_stack temporaries; // and the variables that never change

    ir_value **variables;      // by number: where its scalars are
    ir_value **inputs;         // by number: an attribute as the shader found it
    bool *stays_rolled;        // by loop number: it failed to unroll in the present nest of loops
    ir_value *result;          // the slots of the running function's result
    const function *primitive; // that is being lowered
    ir_value active_mask;      // which points reach here
    uint32_t may_raise;        // a bit for each event
    int loop_count;            // in the shader
    int loops;                 // how many loops enclose the code being lowered
    int trials;                // how many of those are trials, whose code will be thrown away
    bool is_among_neighbours;  // one of them is over neighbours
    bool searches_itself;
    int depth;
    int work;
} lowering;

// lower.c

void mote_lower_fail(lowering *l, source_location where, const char *format, ...) PRINTF_LIKE(3);

// Pushes `count` values, at most GLSL_MAX_TYPE_SIZE unless the caller checks for failure.
ir_value *mote_lower_push(lowering *l, value_stack *stack, int count);
ir_value *mote_lower_copy(lowering *l, const ir_value *values, int count);
void mote_lower_zero(lowering *l, const glsl_type *type, ir_value *values);

// Call these around each recursive function. mote_lower_enter returns false after a failure.
bool mote_lower_enter(lowering *l);
void mote_lower_leave(lowering *l);

// statement.c

// Lowers each side for the points that take it, and merges what they did. A side may be NULL.
typedef void branch_side(lowering *l, const void *node);
void mote_lower_branch(lowering *l, ir_value condition, branch_side *when_true,
                       branch_side *when_false, const void *node);

void mote_lower_statement(lowering *l, const statement *node);
void mote_lower_declaration(lowering *l, const glsl_variable *variable, const ir_value *initial);

// loop.c

void mote_lower_loop(lowering *l, const statement *loop);

// expression.c

// Where an expression's scalars are. With a run-time index there are several candidates.
typedef struct reference {
    ir_value *base;
    int size;
    int candidates;
    ir_value chosen; // the candidate's number
    int *offsets;    // for each candidate, `size` offsets from the base
} reference;

// The value is a temporary.
ir_value *mote_lower_expression(lowering *l, const expression *node);

// reference.c

reference mote_lower_reference(lowering *l, const expression *node);
reference mote_lower_whole(lowering *l, ir_value *base, int size);

// The element of `size` scalars at an index, which is clamped into the array.
reference mote_lower_element(lowering *l, reference array, int size, ir_value index,
                             scalar_type index_type);
ir_value *mote_lower_read(lowering *l, reference from);
void mote_lower_write(lowering *l, reference to, const ir_value *values);

// operator.c

ir_value mote_lower_conversion(ir_builder *ir, ir_value value, scalar_type from, scalar_type to);

// For a binary node or a compound assignment.
ir_value *mote_lower_operator(lowering *l, const expression *node, const ir_value *a,
                              const ir_value *b);
ir_value *mote_lower_constructor(lowering *l, const expression *node);

// call.c

ir_value *mote_lower_call(lowering *l, const expression *node);
ir_value *mote_lower_function(lowering *l, const function *called, ir_value *const *arguments);

// primitives.c

typedef void special_function(lowering *l, ir_value *const *arguments, ir_value *result);

void mote_lower_primitive(lowering *l, const function *called, ir_value *const *arguments,
                          ir_value *result);

// grid.c: the primitives of library/grid.glsl

special_function mote_lower_grid_layout, mote_lower_grid_box, mote_lower_grid_level,
    mote_lower_is_shift, mote_lower_shifted, mote_lower_at_row, mote_lower_sampler_layout,
    mote_lower_scatter, mote_lower_dimensions;

static inline ir_value *temporary(lowering *l, int count) {
    return mote_lower_push(l, &l->temporaries, count);
}

static inline void copy_values(ir_value *to, const ir_value *from, int count) {
    memmove(to, from, count * sizeof *to);
}

static inline ir_value thread_row(lowering *l) {
    return mote_ir_leaf(l->ir, IR_ROW, SCALAR_INT, 0);
}
