// How GLSL spells each arithmetic operation. Integers are all uint, and the functions that GLSL
// lacks come from backend/gpu/shaders/operations.glsl.
#include "compiler/emit/glsl.h"

static const char *const forms[IR_ARITHMETIC_COUNT] = {
    [IR_COPY] = "$a",
    [IR_NEGATE] = "-$a",
    [IR_ABS] = "abs($a)",
    [IR_FLOOR] = "floor($a)",
    [IR_FRACT] = "$a - floor($a)",
    [IR_ROUND] = "roundEven($a)",
    [IR_SQRT] = "sqrt($a)",
    [IR_INVERSE_LENGTH] = "ir_inverse_length($a)",
    [IR_SNAP] = "abs($a) < 1e-15 ? 0.0 : $a",
    [IR_ADD] = "$a + $b",
    [IR_SUBTRACT] = "$a - $b",
    [IR_MULTIPLY] = "$a * $b",
    [IR_DIVIDE] = "settle_quotient($a, $b, $a / $b)",
    [IR_SUM_OF_SQUARES] = "$a * $a + $b * $b + $c * $c",
    [IR_INVERSE_LENGTH_3] = "ir_inverse_length($a * $a + $b * $b + $c * $c)",
    [IR_MIX] = "$a * (1.0 - $c) + $b * $c",
    [IR_MIN] = "$a < $b ? $a : $b",
    [IR_MAX] = "$a > $b ? $a : $b",
    [IR_LESS] = "$a < $b",
    [IR_LESS_EQUAL] = "$a <= $b",
    [IR_EQUAL] = "$a == $b",
    [IR_INT_ADD] = "$a + $b",
    [IR_INT_SUBTRACT] = "$a - $b",
    [IR_INT_MULTIPLY] = "$a * $b",
    [IR_SIGNED_MIN] = "uint(min(int($a), int($b)))",
    [IR_SIGNED_MAX] = "uint(max(int($a), int($b)))",
    [IR_INT_EQUAL] = "$a == $b",
    [IR_INT_LESS] = "int($a) < int($b)",
    [IR_UINT_LESS] = "$a < $b",
    [IR_NOT] = "~$a",
    [IR_AND] = "$a & $b",
    [IR_OR] = "$a | $b",
    [IR_XOR] = "$a ^ $b",
    [IR_HASH] = "ir_hash($a ^ $b)",
    [IR_SELECT] = "$a ? $b : $c",
    [IR_INT_TO_FLOAT] = "float(int($a))",
    [IR_BITS_TO_UNIT] = "float($a >> 8) * (1.0 / 16777216.0)",
    [IR_BITS_TO_FLOAT] = "uintBitsToFloat($a)",
    [IR_ALL_SHIFT_LEFT] = "$a << ($b & 31u)",
    [IR_ALL_SHIFT_RIGHT] = "$a >> ($b & 31u)",
    [IR_ALL_SHIFT_SIGNED] = "uint(int($a) >> ($b & 31u))",
    [IR_SIN] = "ir_sin($a)",
    [IR_COS] = "ir_cos($a)",
    [IR_SINE_HASH] = "ir_fract(ir_sin($a + $b) * $c)",
    [IR_TAN] = "ir_sin($a) / ir_cos($a)",
    [IR_ASIN] = "ir_asin($a)",
    [IR_ACOS] = "ir_acos($a)",
    [IR_ATAN2] = "ir_atan2($a, $b)",
    [IR_EXP] = "exp($a)",
    [IR_EXP2] = "exp2($a)",
    [IR_LOG] = "ir_log2($a) * 0.69314718",
    [IR_LOG2] = "ir_log2($a)",
    [IR_POW] = "ir_pow($a, $b)",
    [IR_PHASE] = "ir_phase($a, $b, $c)",
    [IR_INT_DIVIDE] = "ir_divide_signed($a, $b)",
    [IR_UINT_DIVIDE] = "$b == 0u ? 0u : $a / max($b, 1u)",
    [IR_SHIFT_LEFT] = "$a << ($b & 31u)",
    [IR_SHIFT_RIGHT] = "$a >> ($b & 31u)",
    [IR_SHIFT_SIGNED] = "uint(int($a) >> ($b & 31u))",
    [IR_UINT_TO_FLOAT] = "float($a)",
    [IR_FLOAT_TO_INT] = "ir_to_signed($a)",
    [IR_FLOAT_TO_UINT] = "ir_to_unsigned($a)",
    [IR_FLOAT_TO_BITS] = "ir_is_nan($a) ? 0x7fc00000u : floatBitsToUint($a)",
};

static const char *const logic[IR_ARITHMETIC_COUNT] = {
    [IR_NOT] = "!$a", [IR_AND] = "$a && $b", [IR_OR] = "$a || $b", [IR_XOR] = "$a != $b"};

#define TYPES_OF(name, operands, operand_type, result_type, expression) \
    {SCALAR_##operand_type, SCALAR_##result_type},

static const int types[][2] = {IR_ARITHMETIC(TYPES_OF)};

glsl_operation mote_glsl_operation(ir_op op, bool on_bools) {
    if (logic[op] && on_bools)
        return (glsl_operation){logic[op], SCALAR_BOOL, SCALAR_BOOL};
    if (logic[op])
        return (glsl_operation){forms[op], SCALAR_INT, SCALAR_INT};

    bool takes_any = types[op][1] == SCALAR_SAME;
    return (glsl_operation){forms[op], takes_any ? SCALAR_SAME : types[op][0], types[op][1]};
}
