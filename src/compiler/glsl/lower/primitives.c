// The built-in functions that the library declares without a body.
#include "compiler/glsl/lower/lower.h"

static void lower_row(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = thread_row(l);
}

static void lower_own_count(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = mote_ir_leaf(l->ir, IR_COUNT, SCALAR_INT, 0);
}

static void lower_random(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    ir_value *draws = &l->slots.values[SLOT_DRAWS];
    *draws = ir_binary(l->ir, IR_INT_ADD, *draws, ir_int(l->ir, 0x9e3779b9));
    *result =
        ir_unary(l->ir, IR_BITS_TO_UNIT, ir_binary(l->ir, IR_HASH, l->host->random_key, *draws));
}

static void lower_loop_seconds(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = ir_float(l->ir, l->host->loop_seconds);
}

// The nearest rate that gives whole cycles in a lap, and is 0 only if `rate` is.
static ir_value closing_rate(ir_builder *ir, ir_value rate, float period) {
    ir_value zero = ir_float(ir, 0),
             cycles = ir_binary(ir, IR_MULTIPLY, rate, ir_float(ir, period));
    ir_value whole = ir_binary(ir, IR_MAX, ir_unary(ir, IR_ROUND, ir_unary(ir, IR_ABS, cycles)),
                               ir_float(ir, 1));
    ir_value step = ir_select(ir, ir_binary(ir, IR_LESS, rate, zero), ir_float(ir, -1 / period),
                              ir_float(ir, 1 / period));
    return ir_select(ir, ir_binary(ir, IR_EQUAL, rate, zero), zero,
                     ir_binary(ir, IR_MULTIPLY, whole, step));
}

static void lower_phase(lowering *l, ir_value *const *arguments, ir_value *result) {
    float period = l->host->loop_seconds;
    ir_value rate = period > 0 ? closing_rate(l->ir, *arguments[0], period) : *arguments[0];
    *result = mote_ir_compute(l->ir, IR_PHASE, l->host->time_high, l->host->time_low, rate);
}

// NOLINTBEGIN(readability-non-const-parameter): these two have no result.
static void lower_kill(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments, (void)result;
    l->slots.values[SLOT_KILLED] = IR_TRUE;
}

static void lower_raise(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)result;
    ir_builder *ir = l->ir;
    ir_value number = *arguments[0];
    if (ir_is_constant(ir, number) && ir_at(ir, number)->immediate > 31)
        mote_lower_fail(l, ir->where, "an event's number is from 0 to 31");

    ir_value bit = ir_binary(ir, IR_SHIFT_LEFT, ir_int(ir, 1), number);
    ir_value *raised = &l->slots.values[SLOT_RAISED];
    *raised = ir_binary(ir, IR_OR, *raised, bit);
    l->may_raise |= ir_is_constant(ir, bit) ? ir_at(ir, bit)->immediate : UINT32_MAX;
}
// NOLINTEND(readability-non-const-parameter)

static void lower_running(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    *result = l->active_mask;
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

static void lower_fetch_int(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result = mote_ir_with_operand(l->ir, IR_FETCH, SCALAR_INT, (uint32_t)sampler_of(l, arguments),
                                   *arguments[1]);
}

static void lower_fetch_float(lowering *l, ir_value *const *arguments, ir_value *result) {
    *result = mote_ir_with_operand(l->ir, IR_FETCH, SCALAR_FLOAT,
                                   (uint32_t)sampler_of(l, arguments), *arguments[1]);
}

// The first texel of the frame that shows now. A time that rounding leaves just short of a frame's
// start counts as in it.
static ir_value frame_start(const lowering *l, const glsl_texture *texture) {
    ir_builder *ir = l->ir;
    ir_value count = ir_float(ir, (float)texture->frame_count);
    ir_value time = ir_binary(ir, IR_ADD, l->host->time_high, l->host->time_low);
    ir_value frame = ir_multiply_add(ir, time, ir_float(ir, texture->fps), ir_float(ir, 0.01f));
    if (texture->loops)
        frame = ir_binary(ir, IR_MULTIPLY, count,
                          ir_unary(ir, IR_FRACT, ir_binary(ir, IR_DIVIDE, frame, count)));

    frame = ir_binary(ir, IR_MIN, ir_binary(ir, IR_MAX, frame, ir_float(ir, 0)),
                      ir_float(ir, (float)texture->frame_count - 1));
    return ir_binary(ir, IR_INT_MULTIPLY, ir_unary(ir, IR_FLOAT_TO_INT, frame),
                     ir_int(ir, (uint32_t)(texture->size[0] * texture->size[1])));
}

static void lower_texel(lowering *l, ir_value *const *arguments, ir_value *result) {
    const glsl_texture *texture = l->host->texture(l->host, sampler_of(l, arguments));
    if (texture->is_attribute) {
        l->host->texel(l->host, sampler_of(l, arguments), *arguments[1], result);
        return;
    }

    ir_value index = *arguments[1];
    if (texture->frame_count > 0)
        index = ir_binary(l->ir, IR_INT_ADD, index, frame_start(l, texture));
    for (int i = 0; i < 4; i++)
        result[i] = mote_ir_with_operand(l->ir, IR_FETCH, SCALAR_FLOAT,
                                         (uint32_t)texture->tables[i], index);
}

static void lower_pixel(lowering *l, ir_value *const *arguments, ir_value *result) {
    if (l->host->pixel)
        l->host->pixel(l->host, sampler_of(l, arguments), arguments[1], result);
    else
        mote_lower_fail(l, l->ir->where, "this is for the renderer's image passes");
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

static void lower_origin(lowering *l, ir_value *const *arguments, ir_value *result) {
    (void)arguments;
    l->host->texture_origin(l->host, result);
}

static void lower_grid_wrap(lowering *l, ir_value *const *arguments, ir_value *result) {
    const mote_grid_info *grid = l->host->texture(l->host, sampler_of(l, arguments))->grid;
    *result = ir_int(l->ir, grid ? (uint32_t)grid->wrap : UINT32_MAX);
}

#define ANY (-1)

// An IR operation on each component, for the scalar type of the first argument; or else a function
// that lowers it.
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
    {"TDIndex", ANY, .special = lower_row},
    {"TDNumElements", ANY, .special = lower_own_count},
    {"kill", ANY, .special = lower_kill},
    {"random", ANY, .special = lower_random},
    {"phase", ANY, .special = lower_phase},
    {"loopSeconds", ANY, .special = lower_loop_seconds},
    {"raiseEvent", ANY, .special = lower_raise},
    {"TDInputNumPoints", ANY, .special = lower_count},
    {"_isRunning", ANY, .special = lower_running},
    {"_gradient", ANY, .special = lower_gradient},
    {"_evaluate", ANY, .special = lower_evaluate},
    {"_fetchInt", ANY, .special = lower_fetch_int},
    {"_fetchFloat", ANY, .special = lower_fetch_float},
    {"_texel", ANY, .special = lower_texel},
    {"_pixel", ANY, .special = lower_pixel},
    {"_size", ANY, .special = lower_size},
    {"_modes", ANY, .special = lower_modes},
    {"_bounds", ANY, .special = lower_bounds},
    {"_gridOrigin", ANY, .special = lower_origin},
    {"_gridWrap", ANY, .special = lower_grid_wrap},
    {"_layout", ANY, .special = mote_lower_grid_layout},
    {"_layoutOf", ANY, .special = mote_lower_sampler_layout},
    {"_scatter", ANY, .special = mote_lower_scatter},
    {"TDDimension", ANY, .special = mote_lower_dimensions},
    {"_box", ANY, .special = mote_lower_grid_box},
    {"_level", ANY, .special = mote_lower_grid_level},
    {"_isShift", ANY, .special = mote_lower_is_shift},
    {"_shifted", ANY, .special = mote_lower_shifted},
    {"_atRow", ANY, .special = mote_lower_at_row},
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
    return called->primitive && called->primitive->special == lower_raise;
}

bool mote_glsl_is_arithmetic(const primitive *chosen) {
    return !chosen->special;
}

void mote_lower_primitive(lowering *l, const function *called, ir_value *const *arguments,
                          ir_value *result) {
    const primitive *chosen = called->primitive;
    if (chosen->special) {
        l->primitive = called;
        chosen->special(l, arguments, result);
        return;
    }

    for (int i = 0; i < called->result->size; i++) {
        ir_value operands[3] = {0};
        for (int k = 0; k < called->parameters.count; k++)
            operands[k] = arguments[k][i % called->parameters.items[k]->type->size];
        result[i] = mote_ir_compute(l->ir, chosen->op, operands[0], operands[1], operands[2]);
    }
}
