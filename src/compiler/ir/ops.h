// The IR's operations. Every executor and the constant folder are built from these tables.
#pragma once

#include <stdbool.h>

// Arithmetic is pure, and defined for all operands. Columns: name, operand count, operand type,
// result type, and the lane expression over a, b and c (see compute.h). INT covers int and uint,
// whose operations differ only where the names do; SAME is the type of the last operand.
//
// Cheap operations cost about as much as loading their operands, so executors take more care
// over them than over the costly ones.
// clang-format off
#define IR_CHEAP_ARITHMETIC(X) \
    X(COPY,             1, INT,   SAME,  a) \
    X(NEGATE,           1, FLOAT, FLOAT, vf_neg(a)) \
    X(ABS,              1, FLOAT, FLOAT, vf_abs(a)) \
    X(FLOOR,            1, FLOAT, FLOAT, vf_floor(a)) \
    X(FRACT,            1, FLOAT, FLOAT, vf_sub(a, vf_floor(a))) \
    X(ROUND,            1, FLOAT, FLOAT, vf_round(a)) \
    X(SQRT,             1, FLOAT, FLOAT, vf_sqrt(a)) \
    X(INVERSE_LENGTH,   1, FLOAT, FLOAT, inverse_length(a)) \
    X(SNAP,             1, FLOAT, FLOAT, snap(a)) \
    X(ADD,              2, FLOAT, FLOAT, vf_add(a, b)) \
    X(SUBTRACT,         2, FLOAT, FLOAT, vf_sub(a, b)) \
    X(MULTIPLY,         2, FLOAT, FLOAT, vf_mul(a, b)) \
    X(DIVIDE,           2, FLOAT, FLOAT, vf_div(a, b)) \
    X(SUM_OF_SQUARES,   3, FLOAT, FLOAT, sum_of_squares(a, b, c)) \
    X(INVERSE_LENGTH_3, 3, FLOAT, FLOAT, inverse_length(sum_of_squares(a, b, c))) \
    X(MIX,              3, FLOAT, FLOAT, mix(a, b, c)) \
    X(MIN,              2, FLOAT, FLOAT, vf_min(a, b)) \
    X(MAX,              2, FLOAT, FLOAT, vf_max(a, b)) \
    X(LESS,             2, FLOAT, BOOL,  vf_less(a, b)) \
    X(LESS_EQUAL,       2, FLOAT, BOOL,  vf_less_equal(a, b)) \
    X(EQUAL,            2, FLOAT, BOOL,  vf_equal(a, b)) \
    X(INT_ADD,          2, INT,   INT,   vi_add(a, b)) \
    X(INT_SUBTRACT,     2, INT,   INT,   vi_sub(a, b)) \
    X(INT_MULTIPLY,     2, INT,   INT,   vi_mul(a, b)) \
    X(SIGNED_MIN,       2, INT,   INT,   vi_min(a, b)) \
    X(SIGNED_MAX,       2, INT,   INT,   vi_max(a, b)) \
    X(INT_EQUAL,        2, INT,   BOOL,  vi_equal(a, b)) \
    X(INT_LESS,         2, INT,   BOOL,  vi_less(a, b)) \
    X(UINT_LESS,        2, INT,   BOOL,  unsigned_less(a, b)) \
    X(NOT,              1, INT,   SAME,  vi_not(a)) \
    X(AND,              2, INT,   SAME,  vi_and(a, b)) \
    X(OR,               2, INT,   SAME,  vi_or(a, b)) \
    X(XOR,              2, INT,   SAME,  vi_xor(a, b)) \
    X(HASH,             2, INT,   INT,   vi_hash(vi_xor(a, b))) \
    X(SELECT,           3, INT,   SAME,  vi_select(a, b, c)) \
    X(INT_TO_FLOAT,     1, INT,   FLOAT, vf_from_int(a)) \
    X(BITS_TO_UNIT,     1, INT,   FLOAT, bits_to_unit(a)) \
    X(BITS_TO_FLOAT,    1, INT,   FLOAT, vf_from_bits(a)) \
    /* Shifts by a count that is the same for all points. */ \
    X(ALL_SHIFT_LEFT,   2, INT,   INT,   vi_shift_left(a, shift_count(b))) \
    X(ALL_SHIFT_RIGHT,  2, INT,   INT,   vi_shift_right(a, shift_count(b))) \
    X(ALL_SHIFT_SIGNED, 2, INT,   INT,   vi_shift_right_signed(a, shift_count(b)))

#define IR_COSTLY_ARITHMETIC(X) \
    X(SIN,              1, FLOAT, FLOAT, vf_fast_sin(a)) \
    X(COS,              1, FLOAT, FLOAT, vf_fast_cos(a)) \
    X(SINE_HASH,        3, FLOAT, FLOAT, scaled_fraction(vf_fast_sin(vf_add(a, b)), c)) \
    X(TAN,              1, FLOAT, FLOAT, vf_tan(a)) \
    X(ASIN,             1, FLOAT, FLOAT, vf_asin(a)) \
    X(ACOS,             1, FLOAT, FLOAT, vf_acos(a)) \
    X(ATAN2,            2, FLOAT, FLOAT, vf_atan2(a, b)) \
    X(EXP,              1, FLOAT, FLOAT, vf_exp(a)) \
    X(EXP2,             1, FLOAT, FLOAT, vf_exp2(a)) \
    X(LOG,              1, FLOAT, FLOAT, vf_log(a)) \
    X(LOG2,             1, FLOAT, FLOAT, vf_log2(a)) \
    X(POW,              2, FLOAT, FLOAT, vf_pow(a, b)) \
    X(PHASE,            3, FLOAT, FLOAT, phase(a, b, c)) \
    X(INT_DIVIDE,       2, INT,   INT,   divide_signed(a, b)) \
    X(UINT_DIVIDE,      2, INT,   INT,   divide_unsigned(a, b)) \
    X(SHIFT_LEFT,       2, INT,   INT,   shift_each(a, b, vi_shift_left)) \
    X(SHIFT_RIGHT,      2, INT,   INT,   shift_each(a, b, vi_shift_right)) \
    X(SHIFT_SIGNED,     2, INT,   INT,   shift_each(a, b, vi_shift_right_signed)) \
    X(UINT_TO_FLOAT,    1, INT,   FLOAT, unsigned_to_float(a)) \
    X(FLOAT_TO_INT,     1, FLOAT, INT,   float_to_signed(a)) \
    X(FLOAT_TO_UINT,    1, FLOAT, INT,   float_to_unsigned(a)) \
    X(FLOAT_TO_BITS,    1, FLOAT, INT,   portable_bits(a))
// clang-format on

#define SCALAR_SAME (-1) // the tables' SAME, beside the scalar types

#define IR_ARITHMETIC(X) IR_CHEAP_ARITHMETIC(X) IR_COSTLY_ARITHMETIC(X)

#define IR_ENUMERATE(name, ...) IR_##name,

typedef enum ir_op {
    IR_ARITHMETIC(IR_ENUMERATE) //
    IR_ARITHMETIC_COUNT,

    // `n` is the instruction's immediate.
    IR_CONSTANT,  // the bits n
    IR_INPUT,     // word n of the uniform inputs
    IR_COUNT,     // how many rows there are
    IR_ROW,       // this point's row
    IR_LOAD,      // this point's value in column n, as the pass found it; see ir_shifted_column
    IR_GATHER,    // row a of column n, as the pass found it; past the end, the last row
    IR_FETCH,     // word a of table n; past the end, the last word, and 0 if there is none
    IR_LENGTH,    // how many words table n has
    IR_CALL,      // a native function of the operands; n is IR_CALL_IMMEDIATE
    IR_RESULT,    // output n of the call a
    IR_CANDIDATE, // in a loop over candidates: the current one's row, or its column n - 1
    IR_STORE,     // a into column n; stores come after all else
    IR_KILL,      // marks the point dead if a

    // The float b to row a of scatter target n, unless that row is past the end. It gives nothing
    // back, and nothing in the pass sees its effect, so its order does not matter.
    IR_SCATTER,

    // The code between IF and END_IF matters only to points for which a holds, and may be skipped
    // for the rest. Outside, its values are used only by selects, which ignore them for those other
    // points.
    IR_IF,
    IR_END_IF,

    // LOOP, its CARRYs, WHILE, the body, END_LOOP. After a loop only its carried values are used.
    // The body keeps them unchanged for a point whose WHILE has failed, so that point may iterate
    // again with the rest of its block.
    //
    // A loop over candidates also ends after the last of the points that a search found near this
    // one. Points that lie together share those, so a CANDIDATE is a broadcast, and not a gather. A
    // point that iterates on sees one whose P is NaN. Such loops do not nest.
    IR_LOOP,  // n indexes the function's `loops`
    IR_CARRY, // a on entry; then b, from the previous iteration
    IR_WHILE, // leaves the loop unless a; n is 1 in a loop over candidates
    IR_END_LOOP,
} ir_op;

#define IR_COUNT_ONE(...) +1

static inline bool ir_is_cheap(ir_op op) {
    return op < 0 IR_CHEAP_ARITHMETIC(IR_COUNT_ONE);
}

static inline bool ir_uses_divider(int op) {
    return op == IR_DIVIDE || op == IR_SQRT || op == IR_INVERSE_LENGTH || op == IR_INVERSE_LENGTH_3;
}
