// Advances the age, so that it keeps time over hours.
//
// Adding dt to a float rounds the same way in every substep, so the error adds up, and at last the
// age stops growing. So an old point's age is instead carried forward to the next whole second of
// the sim's time, and back to the end of the substep. The first sum rounds to the same float
// throughout that second, and so no error is handed from one substep to the next.
#include "effect/fuse/fuser.h"

// Up to this age, plain sums are right to 3 parts in 100,000, and a first substep gives exactly dt.
#define YOUNG_SUBSTEPS 1024

// A kernel that does its own integration, and writes `age`, is left to update the age too.
static bool is_aged_by_kernel(const system_plan *plan) {
    for (int i = 0; i < plan->operators.count && plan->integrator == INTEGRATOR_NONE; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (op->list == LIST_UPDATE && writes_attribute(op, ATTRIBUTE_AGE))
            return true;
    }
    return false;
}

// The host can raise a constant `life`, but not a range.
static bool dies_within(const compiler *c, const operator_plan *op, float seconds) {
    for (int i = 0; i < op->assignments.count; i++) {
        const assignment *at_birth = &op->assignments.items[i];
        if (at_birth->attribute == ATTRIBUTE_LIFE)
            return at_birth->value->kind == VALUE_BETWEEN &&
                   mote_value_maximum(c, at_birth->value) < seconds;
    }
    return false;
}

static bool may_outlive(const system_plan *plan, float seconds) {
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (op->list == LIST_EMIT && !dies_within(plan->compiler, op, seconds))
            return true;
    }
    return plan->attributes.items[ATTRIBUTE_LIFE].is_updated;
}

// The seconds to `whole` from the time in two inputs.
static ir_value seconds_until(fuser *f, ir_value whole, int high, int low) {
    ir_value left = ir_binary(&f->ir, IR_SUBTRACT, whole, fuser_input(f, SCALAR_FLOAT, high));
    return ir_binary(&f->ir, IR_SUBTRACT, left, fuser_input(f, SCALAR_FLOAT, low));
}

static ir_value advance_old_age(fuser *f, ir_value age) {
    ir_builder *ir = &f->ir;
    ir_value end = fuser_input(f, SCALAR_FLOAT, INPUT_END_HIGH);
    ir_value whole = ir_binary(ir, IR_ADD, ir_unary(ir, IR_FLOOR, end), ir_float(ir, 1.0f));
    ir_value unborn =
        ir_binary(ir, IR_SUBTRACT, ir_float(ir, substep_seconds(f->plan)), mote_fuser_dt(f));
    ir_value forward = ir_binary(ir, IR_SUBTRACT,
                                 seconds_until(f, whole, INPUT_TIME_HIGH, INPUT_TIME_LOW), unborn);
    return ir_binary(ir, IR_SUBTRACT, ir_binary(ir, IR_ADD, age, forward),
                     seconds_until(f, whole, INPUT_END_HIGH, INPUT_END_LOW));
}

void mote_advance_age(fuser *f) {
    if (!f->plan->attributes.items[ATTRIBUTE_AGE].is_stored || is_aged_by_kernel(f->plan))
        return;

    ir_builder *ir = &f->ir;
    ir_value *age = slot_value(f, attribute_slot(f, ATTRIBUTE_AGE));
    ir_value sum = ir_binary(ir, IR_ADD, *age, mote_fuser_dt(f));
    float young = YOUNG_SUBSTEPS * substep_seconds(f->plan);
    if (may_outlive(f->plan, young)) {
        ir_value is_young = ir_binary(ir, IR_LESS, *age, ir_float(ir, young));
        sum = ir_select(ir, is_young, sum, advance_old_age(f, *age));
    }
    *age = sum;
}
