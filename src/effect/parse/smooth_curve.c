// Rounds a curve's corners, so that it passes through its keys and never overshoots them.
//
// It is the monotone cubic of Fritsch and Butland, "A method for constructing local monotone
// piecewise cubic interpolants", 1984: what SciPy and MATLAB call PCHIP.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

#include <math.h>

// A key's words: its time and value, and then two that say how the span that ends at it bends. They
// are how much more the tangents at the span's start and end rise over it than the straight line
// does.
enum {
    KEY_TIME,
    KEY_VALUE,
    KEY_START_BEND,
    KEY_END_BEND,
    KEY_SIZE
};

// Of the span that ends at key `end`.
static slope span_slope(const uint32_t *keys, int count, int end) {
    if (end < 1 || end >= count)
        return (slope){0};

    const uint32_t *to = keys + 2 * end;
    double width = (double)float_of_bits(to[0]) - float_of_bits(to[-2]);
    double change = (double)float_of_bits(to[1]) - float_of_bits(to[-1]);
    return (slope){width, width > 0 ? change / width : 0};
}

double mote_shared_tangent(slope own, slope near) {
    double a = 2 * near.width + own.width;
    double b = near.width + 2 * own.width;
    return own.rise * near.rise > 0 ? (a + b) / (a / own.rise + b / near.rise) : 0;
}

// At the end of `own` that touches `near`. With no span there it follows the parabola through `own`
// and `far`, the span at its other end.
static double tangent(slope own, slope near, slope far) {
    if (near.width > 0)
        return mote_shared_tangent(own, near);
    if (far.width == 0)
        return own.rise;

    double guess = own.rise + (own.rise - far.rise) * own.width / (own.width + far.width);
    return guess * own.rise <= 0 ? 0 : copysign(fmin(fabs(guess), 3 * fabs(own.rise)), guess);
}

bool mote_smooth_keys(compiler *c, parameter_value *value) {
    int count = value->key_count;
    uint32_t *keys = NEW_ARRAY(c->scratch, uint32_t, 2 * (size_t)count);
    if (!keys)
        return false;

    memcpy(keys, c->effect->inputs.items + value->input, 2 * (size_t)count * sizeof *keys);
    c->effect->inputs.count = value->input;
    value->is_smooth = true;

    for (int i = 0; i < count; i++) {
        slope before = span_slope(keys, count, i - 1);
        slope own = span_slope(keys, count, i);
        slope after = span_slope(keys, count, i + 1);
        const uint32_t words[KEY_SIZE] = {
            keys[2 * i], keys[2 * i + 1],
            bits_of_float((float)((tangent(own, before, after) - own.rise) * own.width)),
            bits_of_float((float)((tangent(own, after, before) - own.rise) * own.width))};
        for (int k = 0; k < KEY_SIZE; k++)
            if (!PUSH(c->memory, c->effect->inputs, words[k]))
                return false;
    }
    return true;
}

// Each span gives the value from its start on, until a later one takes over.
ir_value mote_lower_smooth_keys(fuser *f, const parameter_value *value, ir_value at) {
    ir_builder *ir = &f->ir;
    ir_value one = ir_float(ir, 1.0f);
    ir_value result = fuser_input(f, SCALAR_FLOAT, value->input + KEY_VALUE);

    for (int key = 1; key < value->key_count; key++) {
        ir_value from[KEY_SIZE];
        ir_value to[KEY_SIZE];
        for (int k = 0; k < KEY_SIZE; k++) {
            from[k] = fuser_input(f, SCALAR_FLOAT, value->input + (key - 1) * KEY_SIZE + k);
            to[k] = fuser_input(f, SCALAR_FLOAT, value->input + key * KEY_SIZE + k);
        }

        ir_value width = ir_binary(ir, IR_SUBTRACT, to[KEY_TIME], from[KEY_TIME]);
        ir_value t = ir_binary(ir, IR_MULTIPLY, ir_binary(ir, IR_SUBTRACT, at, from[KEY_TIME]),
                               ir_binary(ir, IR_DIVIDE, one, width));
        t = ir_binary(ir, IR_MIN, t, one);
        ir_value rest = ir_binary(ir, IR_SUBTRACT, one, t);

        ir_value bend =
            ir_binary(ir, IR_SUBTRACT, ir_binary(ir, IR_MULTIPLY, to[KEY_START_BEND], rest),
                      ir_binary(ir, IR_MULTIPLY, to[KEY_END_BEND], t));
        ir_value ahead = ir_multiply_add(ir, bend, rest, to[KEY_VALUE]);
        ir_value within =
            ir_multiply_add(ir, ahead, t, ir_binary(ir, IR_MULTIPLY, from[KEY_VALUE], rest));
        result = ir_select(ir, ir_binary(ir, IR_LESS_EQUAL, from[KEY_TIME], at), within, result);
    }
    return result;
}
