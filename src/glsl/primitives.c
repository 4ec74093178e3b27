// The built-in functions that the library declares without a body.
#include "glsl/lower.h"

typedef void special_function(lowering *l, ir_value *const *arguments, ir_value *result);

static void lower_random(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    ir_value *draws = &l->slots.values[SLOT_DRAWS];
    *draws = ir_binary(l->ir, IR_INT_ADD, *draws, ir_int(l->ir, 0x9e3779b9));
    *result =
        ir_unary(l->ir, IR_BITS_TO_UNIT, ir_binary(l->ir, IR_HASH, l->host->random_key, *draws));
}

static void lower_phase(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result =
        mote_ir_compute(l->ir, IR_PHASE, l->host->time_high, l->host->time_low, *arguments[0]);
}

static void lower_raise(lowering *l, ir_value number) {
    ir_builder *ir = l->ir;
    if (ir_is_constant(ir, number) && ir_at(ir, number)->immediate > 31)
        mote_lower_fail(l, ir->where, "an event's number is from 0 to 31");

    ir_value *raised = &l->slots.values[SLOT_RAISED];
    *raised = ir_binary(ir, IR_OR, *raised, ir_binary(ir, IR_SHIFT_LEFT, ir_int(ir, 1), number));
}

static void lower_running(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = l->path;
}

static void lower_count(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result = l->host->count(l->host, *arguments[0]);
}

// Nothing can write a sampler or choose between two, so it is always a constant.
static int sampler_of(const lowering *l, ir_value *const *arguments) {
    return (int)ir_at(l->ir, *arguments[0])->immediate;
}

static void lower_gradient(lowering *l, ir_value *const *arguments, ir_value *result) {
    l->host->sample(l->host, sampler_of(l, arguments), *arguments[1], result);
}

static void lower_evaluate(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result = l->host->evaluate(l->host, sampler_of(l, arguments), arguments[1]);
}

static void lower_texel(lowering *l, ir_value *const *arguments, ir_value *result) {
    const glsl_texture *texture = l->host->texture(l->host, sampler_of(l, arguments));
    for (int i = 0; i < 4; i++)
        result[i] = mote_ir_with(l->ir, IR_FETCH, SCALAR_FLOAT, (uint32_t)texture->tables[i],
                                 *arguments[1]);
}

static void lower_size(lowering *l, ir_value *const *arguments, ir_value *result) {
    const glsl_texture *texture = l->host->texture(l->host, sampler_of(l, arguments));
    for (int i = 0; i < 3; i++)
        result[i] = ir_int(l->ir, (uint32_t)texture->size[i]);
}

static void lower_modes(lowering *l, ir_value *const *arguments, ir_value *result) {
    const glsl_texture *texture = l->host->texture(l->host, sampler_of(l, arguments));
    result[0] = ir_int(l->ir, (uint32_t)texture->wrap);
    result[1] = ir_int(l->ir, texture->is_nearest);
}

static void lower_bounds(lowering *l, ir_value *const *arguments, ir_value *result) {
    const glsl_texture *texture = l->host->texture(l->host, sampler_of(l, arguments));
    for (int i = 0; i < 6; i++)
        result[i] = ir_float(l->ir, texture->bounds[i / 3][i % 3]);
}

#define ANY (-1)

// An IR operation on each component, for the scalar type of the first argument; or else a special.
typedef struct primitive {
    const char *name;
    int scalar;
    ir_op op;
    special_function *special;
} primitive;

static const primitive primitives[] = {
    {"abs", ANY, IR_ABS, NULL},
    {"floor", ANY, IR_FLOOR, NULL},
    {"fract", ANY, IR_FRACT, NULL},
    {"roundEven", ANY, IR_ROUND, NULL},
    {"mix", ANY, IR_MIX, NULL},
    {"min", SCALAR_FLOAT, IR_MIN, NULL},
    {"min", SCALAR_INT, IR_SIGNED_MIN, NULL},
    {"max", SCALAR_FLOAT, IR_MAX, NULL},
    {"max", SCALAR_INT, IR_SIGNED_MAX, NULL},
    {"floatBitsToInt", ANY, IR_FLOAT_TO_BITS, NULL},
    {"floatBitsToUint", ANY, IR_FLOAT_TO_BITS, NULL},
    {"intBitsToFloat", ANY, IR_BITS_TO_FLOAT, NULL},
    {"uintBitsToFloat", ANY, IR_BITS_TO_FLOAT, NULL},
    {"sin", ANY, IR_SIN, NULL},
    {"cos", ANY, IR_COS, NULL},
    {"tan", ANY, IR_TAN, NULL},
    {"asin", ANY, IR_ASIN, NULL},
    {"acos", ANY, IR_ACOS, NULL},
    {"atan", ANY, IR_ATAN2, NULL},
    {"pow", ANY, IR_POW, NULL},
    {"exp", ANY, IR_EXP, NULL},
    {"exp2", ANY, IR_EXP2, NULL},
    {"log", ANY, IR_LOG, NULL},
    {"log2", ANY, IR_LOG2, NULL},
    {"sqrt", ANY, IR_SQRT, NULL},
    {"lessThanEqual", ANY, IR_LESS_EQUAL, NULL},
    {"equal", ANY, IR_INT_EQUAL, NULL},
    {"_equal", ANY, IR_EQUAL, NULL},
    {"_less", SCALAR_FLOAT, IR_LESS, NULL},
    {"_less", SCALAR_INT, IR_INT_LESS, NULL},
    {"_less", SCALAR_UINT, IR_UINT_LESS, NULL},
    {"_not", ANY, IR_NOT, NULL},
    {"_select", ANY, IR_SELECT, NULL},
    {"_inverseLength", ANY, IR_INVERSE_LENGTH, NULL},
    {"TDIndex", ANY, IR_ROW, NULL},
    {"TDNumElements", ANY, IR_COUNT, NULL},
    {"kill", ANY, IR_KILL, NULL},
    {"random", ANY, IR_CALL, lower_random},
    {"phase", ANY, IR_CALL, lower_phase},
    {"raiseEvent", ANY, IR_STORE, NULL},
    {"TDInputNumPoints", ANY, IR_CALL, lower_count},
    {"_isRunning", ANY, IR_CALL, lower_running},
    {"_gradient", ANY, IR_CALL, lower_gradient},
    {"_evaluate", ANY, IR_CALL, lower_evaluate},
    {"_texel", ANY, IR_CALL, lower_texel},
    {"_size", ANY, IR_CALL, lower_size},
    {"_modes", ANY, IR_CALL, lower_modes},
    {"_bounds", ANY, IR_CALL, lower_bounds},
};

const primitive *mote_glsl_primitive(const function *declared) {
    for (int i = 0; i < COUNT_OF(primitives); i++) {
        const primitive *candidate = &primitives[i];
        if (same_text(candidate->name, declared->name) &&
            (candidate->scalar == ANY ||
             candidate->scalar == (int)declared->parameters.items[0]->type->scalar))
            return candidate;
    }
    return NULL;
}

bool mote_glsl_raises(const function *called) {
    return called->primitive && called->primitive->op == IR_STORE;
}

bool mote_glsl_is_arithmetic(const primitive *chosen) {
    return chosen->op < IR_ARITHMETIC_COUNT;
}

void mote_lower_primitive(lowering *l, const function *called, ir_value *const *arguments,
                          ir_value *result) {
    const primitive *chosen = called->primitive;
    if (chosen->special) {
        chosen->special(l, arguments, result);
    } else if (mote_glsl_raises(called)) {
        lower_raise(l, *arguments[0]);
    } else if (chosen->op == IR_KILL) {
        l->slots.values[SLOT_KILLED] = IR_TRUE;
    } else if (called->parameters.count == 0) {
        *result = mote_ir_leaf(l->ir, chosen->op, SCALAR_INT, 0);
    } else {
        for (int i = 0; i < called->result->size; i++) {
            ir_value operands[3] = {0};
            for (int k = 0; k < called->parameters.count; k++)
                operands[k] = arguments[k][i % called->parameters.items[k]->type->size];
            result[i] = mote_ir_compute(l->ir, chosen->op, operands[0], operands[1], operands[2]);
        }
    }
}
