// How a function becomes C: which loops over a block it is cut into, and where its values live.
//
// A part is one such loop, with its values in the CPU's registers. Between parts, values wait in
// arrays. A part ends at a call, which sweeps the whole block, and wherever it has grown long: the
// CPU overlaps the rounds of a short loop, and a compiler is slow over a long one.
#pragma once

#include "compiler/ir/walk.h"

#define NO_ARRAY (-1)

typedef enum region_form {
    REGION_FLAT,   // a branch that is cheaper to run than to predict
    REGION_VECTOR, // a branch or loop inside a part
    REGION_BLOCK,  // one around whole parts
} region_form;

typedef struct c_value {
    ir_value region; // the IF or LOOP around it; for an end, the one that it ends
    ir_value part;   // the first instruction of its part; NO_VALUE if it is in none
    ir_value last_use;
    int array;
    int word;       // of a uniform that parts read, in the scratch after the arrays; or -1
    bool is_wanted; // in an array
    bool escapes;   // from its region, inside its part

    // Of an IF or LOOP.
    ir_value end;
    region_form form;
    int work;
    bool has_calls;
} c_value;

typedef struct c_layout {
    const ir_instruction *code;
    int length;
    c_value *values;
    int array_count;
    int word_count;
    bool has_calls; // for each point
} c_layout;

// The others' values are ready before a part begins.
static inline bool is_computed_in_part(const ir_instruction *instruction) {
    return !instruction->uniform && instruction->op != IR_LOAD && instruction->op != IR_RESULT;
}

bool mote_c_lay_out(const ir_function *function, arena *scratch, c_layout *layout);

// The instruction after the part that starts at `first`.
ir_value mote_c_part_end(const c_layout *layout, ir_value first);
