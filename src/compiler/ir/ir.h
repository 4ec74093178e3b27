// The IR: what one pass does to one point, as scalar SSA with structured control flow.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/native.h"
#include "compiler/ir/effort.h"
#include "compiler/ir/ops.h"
#include "data/table.h"

#define IR_MAX_INSTRUCTIONS 200000

// A value is the index of the instruction that computes it.
typedef int32_t ir_value;

// Every function starts with these constants.
enum {
    IR_FALSE,
    IR_TRUE
};

// A table is an array that stays as it is throughout a pass. This one is the uniform inputs.
#define IR_INPUT_TABLE 0

// The immediates of IR_CANDIDATE.
#define IR_CANDIDATE_ROW 0
#define IR_CANDIDATE_COLUMN(column) ((column) + 1)

#define IR_CALL_IMMEDIATE(function, outputs) \
    ((uint32_t)((function)*NATIVE_MAX_OUTPUTS + (outputs)-1))
#define IR_CALL_FUNCTION(immediate) ((int)((immediate) / NATIVE_MAX_OUTPUTS))
#define IR_CALL_OUTPUTS(immediate) ((int)((immediate) % NATIVE_MAX_OUTPUTS) + 1)

// A grid's pass may load a column at a nearby cell. The immediate of such a shifted load holds the
// column, and above that six bits of offset for each axis.
#define IR_MAX_SHIFT 31
#define IR_COLUMN_BITS 14

static inline uint32_t ir_shifted_column(int column, const int offset[3]) {
    uint32_t immediate = (uint32_t)column;
    for (int axis = 0; axis < 3; axis++)
        immediate |= ((uint32_t)offset[axis] & 63) << (IR_COLUMN_BITS + 6 * axis);
    return immediate;
}

static inline bool ir_is_shifted(uint32_t immediate) {
    return immediate >> IR_COLUMN_BITS;
}

static inline int ir_column(uint32_t immediate) {
    return (int)(immediate % (1u << IR_COLUMN_BITS));
}

static inline int ir_shift(uint32_t immediate, int axis) {
    return (int)((immediate >> (IR_COLUMN_BITS + 6 * axis) & 63) ^ 32) - 32;
}

typedef struct ir_instruction {
    ir_op op;
    scalar_type type; // never SCALAR_UINT: signedness is in the operations
    bool uniform;     // the same for all points, so computed once a pass
    uint32_t immediate;
    int operand_count;
    ir_value operands[NATIVE_MAX_INPUTS];
} ir_instruction;

typedef struct ir_function {
    ir_instruction *code;
    int length;
    const source_location *loops; // where each loop is, to report an infinite one
    int loop_count;
} ir_function;

typedef struct ir_packed {
    const uint32_t *words;
    int word_count;
    int length;
    const source_location *loops;
    int loop_count;
} ir_packed;

// Folds constants, simplifies and shares common values as instructions are added. None of this
// changes a bit of any result.
//
// After a failure, which is reported to the arena's error, every call returns IR_FALSE. So callers
// need check `failed` only at the end.
typedef struct ir_builder {
    arena *memory;
    effort *effort;
    bool failed;
    source_location where; // what is being compiled, for the error if it grows too large
    LIST(ir_instruction) code;
    LIST(struct ir_link) links;
    LIST(source_location) loops;
    ir_value *buckets;
} ir_builder;

// build.c

bool mote_ir_begin(ir_builder *ir, arena *memory, effort *total, source_location where);

// Adds an instruction as it is, or finds its equal.
ir_value mote_ir_add(ir_builder *ir, const ir_instruction *instruction);

ir_value mote_ir_constant(ir_builder *ir, scalar_type type, uint32_t bits);
ir_value mote_ir_leaf(ir_builder *ir, ir_op op, scalar_type type, uint32_t immediate);
ir_value mote_ir_with_operand(ir_builder *ir, ir_op op, scalar_type type, uint32_t immediate,
                              ir_value a);

// Makes the loads of a column an IR_CONSTANT or IR_INPUT, and so what depends on only them uniform.
void mote_ir_specialize(ir_function *function, int column, ir_op leaf, uint32_t immediate);

// Ends the IF or LOOP `start`.
void mote_ir_close(ir_builder *ir, ir_value start);
ir_value mote_ir_loop(ir_builder *ir, source_location where);
void mote_ir_set_carry(ir_builder *ir, ir_value carry, ir_value next);

// Forgets every instruction from `length` on.
void mote_ir_rewind(ir_builder *ir, int length);

// simplify.c

// What an arithmetic operation gives for these bits.
MOTE_PRIVATE_API uint32_t mote_ir_evaluate(ir_op op, uint32_t a, uint32_t b, uint32_t c);

// An arithmetic operation. It ignores the operands that it does not take.
ir_value mote_ir_compute(ir_builder *ir, ir_op op, ir_value a, ir_value b, ir_value c);

// assume.c

// Adds the function to a new builder, as it is when that input has these bits.
bool mote_ir_assume(ir_builder *ir, const ir_function *function, int input, uint32_t bits);

// prune.c

// Eliminates dead code, keeping what the stores, kills and scatters depend on. Every loop stays
// too, so that an endless one is reported even if nothing comes of it. The loops' source locations
// go in `memory`, and the code in the builder's.
bool mote_ir_finish(const ir_builder *ir, arena *memory, ir_function *function);

// pack.c

// Both forms share the loops' source locations.
bool mote_ir_pack(const ir_function *function, arena *memory, ir_packed *packed);
bool mote_ir_unpack(const ir_packed *packed, arena *memory, ir_function *function);

static inline const ir_instruction *ir_at(const ir_builder *ir, ir_value value) {
    return &ir->code.items[ir->failed ? IR_FALSE : value];
}

static inline bool ir_is_constant(const ir_builder *ir, ir_value value) {
    return ir_at(ir, value)->op == IR_CONSTANT;
}

static inline ir_value ir_float(ir_builder *ir, float value) {
    return mote_ir_constant(ir, SCALAR_FLOAT, bits_of_float(value));
}

static inline ir_value ir_int(ir_builder *ir, uint32_t value) {
    return mote_ir_constant(ir, SCALAR_INT, value);
}

static inline ir_value ir_unary(ir_builder *ir, ir_op op, ir_value a) {
    return mote_ir_compute(ir, op, a, a, a);
}

static inline ir_value ir_binary(ir_builder *ir, ir_op op, ir_value a, ir_value b) {
    return mote_ir_compute(ir, op, a, b, b);
}

static inline ir_value ir_select(ir_builder *ir, ir_value condition, ir_value a, ir_value b) {
    return mote_ir_compute(ir, IR_SELECT, condition, a, b);
}

// a * b + c
static inline ir_value ir_multiply_add(ir_builder *ir, ir_value a, ir_value b, ir_value c) {
    return ir_binary(ir, IR_ADD, ir_binary(ir, IR_MULTIPLY, a, b), c);
}
