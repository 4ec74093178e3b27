// How a function becomes C: which loops over a block it is cut into, and where its values live.
//
// A segment is one such loop, with its values in the CPU's registers. Between segments, values are
// spilled to arrays. A segment ends at a call, which sweeps the whole block, and wherever it has
// grown long: the CPU overlaps the iterations of a short loop, and a compiler is slow over a long
// one.
//
// A segment also ends where it would wait for a division or a square root. The next one then trails
// it in the same loop, a few vectors behind, which is software pipelining. Otherwise the waiting
// operations fill the CPU's scheduler, and keep it from starting on the next vector.
#pragma once

#include "compiler/ir/walk.h"

#define NO_ARRAY (-1)

// The slots that each half of a sine takes. Other statements take one.
#define HALF_SINE_SLOTS 8

typedef enum region_form {
    REGION_FLAT,   // a branch that is cheaper to run than to predict
    REGION_VECTOR, // a branch or loop inside a segment
    REGION_BLOCK,  // one around whole segments
} region_form;

typedef struct c_value {
    ir_value region;  // the IF or LOOP around it; for an end, the one that it ends
    ir_value segment; // the first instruction of its segment; NO_VALUE if it is in none
    ir_value last_use;
    int slot;         // a segment's statements are written in the order of these
    int array;        // for a shifted load, its index among those
    int word;         // of a uniform that segments read, in the scratch after the arrays; or -1
    ir_value carry;   // whose array it is stored straight into, for the next iteration; or NO_VALUE
    bool needs_array; // to pass between segments or to a call
    bool trails;      // it starts a segment that shares the loop of the one before
    bool escapes;     // from its region, inside its segment
    bool is_checked;  // it is a stored float, which must be finite
    bool is_covered;  // by the check of a value that follows from it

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
    int shifted_count; // of loads
    bool has_calls;    // other than uniform ones
    bool searches;     // it has a loop over candidates
} c_layout;

// Uniforms, loads and the results of calls are ready before a segment begins.
static inline bool is_computed_in_segment(const ir_instruction *instruction) {
    return !instruction->uniform && instruction->op != IR_LOAD && instruction->op != IR_RESULT;
}

static inline bool is_split_sine(const ir_instruction *instruction) {
    return !instruction->uniform && (instruction->op == IR_SIN || instruction->op == IR_SINE_HASH);
}

bool mote_c_lay_out(const ir_function *function, arena *scratch, c_layout *layout);

// The instruction after the segment that starts at `first`.
ir_value mote_c_segment_end(const c_layout *layout, ir_value first);

// The same for the last of the segments that trail that one.
ir_value mote_c_pipeline_end(const c_layout *layout, ir_value first);
