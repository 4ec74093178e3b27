// Counts the points of a lattice emitter, as ops/emitters/lattice.glsl lays them out.
#include "effect/plan.h"

#include <math.h>

bool mote_count_lattice(const system_plan *plan, operator_plan *op) {
    const compiler *c = plan->compiler;
    const parameter_value *size = mote_bound_value(c, op, "size");
    const parameter_value *spacing = mote_bound_value(c, op, "spacing");
    if (size->kind != VALUE_CONSTANT || spacing->kind != VALUE_CONSTANT)
        return FAIL_AT(c->error, op->where,
                       "a lattice needs a `count`, unless its size and spacing are plain numbers");

    const uint32_t *inputs = c->effect->inputs.items;
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        float side = float_of_bits(inputs[size->input + axis]);
        count *= fmaxf(floorf(side / float_of_bits(inputs[spacing->input]) + 0.5f), 1.0f);
    }
    if (count > MAX_POINTS)
        return FAIL_LIMIT(c->error, op->where, "this lattice has %.3g points, and the limit is %d",
                          count, MAX_POINTS);

    op->count = (int)count;
    return true;
}
