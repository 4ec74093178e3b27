// Folds constants and applies identities to arithmetic as it is built.
//
// Each identity holds bit for bit. x + 0 is not among them, since -0 + 0 is 0; x + -0 is.
#include "compiler/ir/compute.h"
#include "compiler/ir/walk.h"

#define ONE 0x3f800000u
#define MINUS_ZERO 0x80000000u
#define ALL_ONES 0xffffffffu

#define OPERATION_ENTRY(name, operands, operand_type, result_type, expression) \
    {operands, SCALAR_##result_type, compute_##name},

static const struct {
    int operand_count;
    int result_type;
    uint32_t (*compute)(uint32_t a, uint32_t b, uint32_t c);
} operations[] = {IR_ARITHMETIC(OPERATION_ENTRY)};

// The result when the second operand is this constant: the first operand, or the constant itself.
static const struct {
    ir_op op;
    uint32_t constant;
    bool absorbs;
} identities[] = {
    {IR_ADD, MINUS_ZERO, false}, {IR_SUBTRACT, 0, false},    {IR_MULTIPLY, ONE, false},
    {IR_DIVIDE, ONE, false},     {IR_INT_ADD, 0, false},     {IR_INT_SUBTRACT, 0, false},
    {IR_INT_MULTIPLY, 1, false}, {IR_INT_MULTIPLY, 0, true}, {IR_AND, ALL_ONES, false},
    {IR_AND, 0, true},           {IR_OR, 0, false},          {IR_OR, ALL_ONES, true},
    {IR_XOR, 0, false},
};

static bool commutes(ir_op op) {
    return op == IR_ADD || op == IR_MULTIPLY || op == IR_EQUAL || op == IR_INT_ADD ||
           op == IR_INT_MULTIPLY || op == IR_INT_EQUAL || op == IR_AND || op == IR_OR ||
           op == IR_XOR;
}

// Operands that commute are put in this order: varying, uniform, constant.
static int64_t rank(const ir_builder *ir, ir_value value) {
    int64_t group = ir_at(ir, value)->uniform + ir_is_constant(ir, value);
    return group * IR_MAX_INSTRUCTIONS + value;
}

static bool is_power_of_two(uint32_t float_bits) {
    uint32_t exponent = float_bits >> 23 & 0xff;
    return (float_bits & 0x7fffff) == 0 && exponent > 1 && exponent < 253;
}

static ir_value simplify_select(ir_builder *ir, ir_value condition, ir_value a, ir_value b) {
    if (condition == IR_TRUE || a == b)
        return a;
    if (condition == IR_FALSE)
        return b;
    if (ir_at(ir, condition)->op == IR_NOT)
        return ir_select(ir, ir_at(ir, condition)->operands[0], b, a);

    if (a == IR_TRUE)
        return ir_binary(ir, IR_OR, condition, b);
    if (b == IR_FALSE)
        return ir_binary(ir, IR_AND, condition, a);
    if (a == IR_FALSE)
        return ir_binary(ir, IR_AND, ir_unary(ir, IR_NOT, condition), b);
    if (b == IR_TRUE)
        return ir_binary(ir, IR_OR, ir_unary(ir, IR_NOT, condition), a);

    // What nested branches assign takes one select.
    const ir_instruction inner = *ir_at(ir, a);
    if (inner.op != IR_SELECT || (inner.operands[1] != b && inner.operands[2] != b))
        return NO_VALUE;

    bool is_negated = inner.operands[1] == b;
    ir_value also = is_negated ? ir_unary(ir, IR_NOT, inner.operands[0]) : inner.operands[0];
    return ir_select(ir, ir_binary(ir, IR_AND, condition, also), inner.operands[1 + is_negated], b);
}

static ir_value simplify_by_constant(ir_builder *ir, ir_op op, ir_value a, ir_value constant) {
    uint32_t bits = ir_at(ir, constant)->immediate;
    for (int i = 0; i < COUNT_OF(identities); i++)
        if (identities[i].op == op && identities[i].constant == bits)
            return identities[i].absorbs ? constant : a;

    if (op == IR_DIVIDE && is_power_of_two(bits))
        return ir_binary(ir, IR_MULTIPLY, a, ir_float(ir, 1.0f / float_of_bits(bits)));
    if (op == IR_UINT_DIVIDE && bits != 0 && (bits & (bits - 1)) == 0)
        return ir_binary(ir, IR_SHIFT_RIGHT, a, ir_int(ir, (uint32_t)lowest_bit(bits)));
    return NO_VALUE;
}

// What `value` is the square of, or NO_VALUE.
static ir_value root_of(const ir_builder *ir, ir_value value) {
    const ir_instruction *product = ir_at(ir, value);
    bool is_square = product->op == IR_MULTIPLY && product->operands[0] == product->operands[1];
    return is_square ? product->operands[0] : NO_VALUE;
}

// (x * x + y * y) + z * z, the heart of every length.
static ir_value simplify_squares(ir_builder *ir, ir_value sum, ir_value last) {
    if (ir_at(ir, sum)->op != IR_ADD)
        return NO_VALUE;

    ir_value x = root_of(ir, ir_at(ir, sum)->operands[0]);
    ir_value y = root_of(ir, ir_at(ir, sum)->operands[1]);
    ir_value z = root_of(ir, last);
    return x == NO_VALUE || y == NO_VALUE || z == NO_VALUE
               ? NO_VALUE
               : mote_ir_compute(ir, IR_SUM_OF_SQUARES, x, y, z);
}

// fract(sin(angle) * scale), the hash of countless shaders. The angle is most often a sum.
static ir_value simplify_hash(ir_builder *ir, ir_value sine, ir_value scale) {
    if (ir_at(ir, sine)->op != IR_SIN)
        return NO_VALUE;

    ir_value angle = ir_at(ir, sine)->operands[0];
    const ir_instruction sum = *ir_at(ir, angle);
    if (sum.op == IR_ADD)
        return mote_ir_compute(ir, IR_SINE_HASH, sum.operands[0], sum.operands[1], scale);
    return mote_ir_compute(ir, IR_SINE_HASH, angle, ir_float(ir, -0.0f), scale);
}

static ir_value simplify(ir_builder *ir, ir_op op, ir_value a, ir_value b) {
    const ir_instruction first = *ir_at(ir, a);
    const ir_instruction second = *ir_at(ir, b);

    if ((op == IR_NEGATE || op == IR_NOT) && first.op == op)
        return first.operands[0];
    if ((op == IR_AND || op == IR_OR) && a == b)
        return a;
    if ((op == IR_UINT_LESS || op == IR_INT_LESS) && first.op == IR_ROW && second.op == IR_COUNT)
        return IR_TRUE;

    if (op == IR_ADD && first.op == IR_NEGATE)
        return ir_binary(ir, IR_SUBTRACT, b, first.operands[0]);
    if ((op == IR_ADD || op == IR_SUBTRACT) && second.op == IR_NEGATE)
        return ir_binary(ir, op == IR_ADD ? IR_SUBTRACT : IR_ADD, a, second.operands[0]);
    if (op == IR_MULTIPLY && first.op == IR_NEGATE && !first.uniform && second.uniform)
        return ir_binary(ir, IR_MULTIPLY, first.operands[0], ir_unary(ir, IR_NEGATE, b));

    if (op == IR_SUBTRACT && !first.uniform && second.op == IR_CONSTANT)
        return ir_binary(ir, IR_ADD, a, ir_unary(ir, IR_NEGATE, b));
    if (op == IR_ADD && second.op == IR_MULTIPLY)
        return simplify_squares(ir, a, b);
    if (op == IR_FRACT && first.op == IR_MULTIPLY)
        return simplify_hash(ir, first.operands[0], first.operands[1]);
    if (op == IR_INVERSE_LENGTH && first.op == IR_SUM_OF_SQUARES)
        return mote_ir_compute(ir, IR_INVERSE_LENGTH_3, first.operands[0], first.operands[1],
                               first.operands[2]);

    if (op >= IR_SHIFT_LEFT && op <= IR_SHIFT_SIGNED && second.uniform)
        return ir_binary(ir, IR_ALL_SHIFT_LEFT + (op - IR_SHIFT_LEFT), a, b);
    return second.op == IR_CONSTANT ? simplify_by_constant(ir, op, a, b) : NO_VALUE;
}

uint32_t mote_ir_evaluate(ir_op op, uint32_t a, uint32_t b, uint32_t c) {
    return operations[op].compute(a, b, c);
}

ir_value mote_ir_compute(ir_builder *ir, ir_op op, ir_value a, ir_value b, ir_value c) {
    ir->effort->spent += EFFORT_COMPARISON;
    if (ir->failed)
        return IR_FALSE;

    int count = operations[op].operand_count;
    bool swap = commutes(op) && rank(ir, a) > rank(ir, b);
    ir_instruction instruction = {
        .op = op, .operand_count = count, .operands = {swap ? b : a, swap ? a : b, c}};
    const ir_value *operands = instruction.operands;

    int type = operations[op].result_type;
    instruction.type =
        type == SCALAR_SAME ? ir_at(ir, operands[count - 1])->type : (scalar_type)type;

    uint32_t constants[3] = {0};
    int known = 0;
    for (; known < count && ir_is_constant(ir, operands[known]); known++)
        constants[known] = ir_at(ir, operands[known])->immediate;
    if (known == count) {
        uint32_t bits = operations[op].compute(constants[0], constants[1], constants[2]);
        return mote_ir_constant(ir, instruction.type, bits);
    }

    ir_value simpler = op == IR_SELECT ? simplify_select(ir, a, b, c)
                                       : simplify(ir, op, operands[0], operands[count > 1]);
    return simpler != NO_VALUE ? simpler : mote_ir_add(ir, &instruction);
}
