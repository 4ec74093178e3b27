// Advances the age, so that it keeps time over hours.
//
// Adding dt to a float rounds the same way in every substep, so the error adds up, and at last the
// age stops growing. So an old point's age is instead carried forward to the next whole second of
// the sim's time, and back to the end of the substep. The first sum rounds to the same float
// throughout that second, and so no error is handed from one substep to the next.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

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

// Whether an emitter's points die young. That is a uniform if the host can raise their `life`.
static ir_value dies_within(fuser *f, const operator_plan *op, float seconds) {
    for (int i = 0; i < op->assignments.count; i++) {
        const parameter_value *life = op->assignments.items[i].value;
        if (op->assignments.items[i].attribute != ATTRIBUTE_LIFE ||
            mote_value_maximum(f->plan->compiler, life) >= seconds)
            continue;

        return life->kind != VALUE_CONSTANT
                   ? IR_TRUE
                   : ir_binary(&f->ir, IR_LESS, fuser_input(f, SCALAR_FLOAT, life->input),
                               ir_float(&f->ir, seconds));
    }
    return IR_FALSE;
}

// Most systems have only short lives, and so need not test each point.
static ir_value is_young(fuser *f, ir_value age) {
    const system_plan *plan = f->plan;
    float seconds = YOUNG_SUBSTEPS * substep_seconds(plan);
    ir_value all_are = plan->attributes.items[ATTRIBUTE_LIFE].is_updated ? IR_FALSE : IR_TRUE;
    for (int i = 0; i < plan->operators.count && plan->operators.items[i].list == LIST_EMIT; i++)
        all_are =
            ir_binary(&f->ir, IR_AND, all_are, dies_within(f, &plan->operators.items[i], seconds));
    return all_are != IR_FALSE ? all_are
                               : ir_binary(&f->ir, IR_LESS, age, ir_float(&f->ir, seconds));
}

void mote_advance_age(fuser *f) {
    if (!f->plan->attributes.items[ATTRIBUTE_AGE].is_stored || is_aged_by_kernel(f->plan))
        return;

    ir_builder *ir = &f->ir;
    ir_value *age = slot_value(f, attribute_slot(f, ATTRIBUTE_AGE));
    ir_value young = is_young(f, *age);
    ir_value forward =
        ir_select(ir, young, ir_float(ir, -0.0f), fuser_input(f, SCALAR_FLOAT, INPUT_AGE_FORWARD));
    ir_value back =
        ir_select(ir, young, ir_float(ir, 0.0f), fuser_input(f, SCALAR_FLOAT, INPUT_AGE_BACK));
    ir_value carried =
        ir_binary(ir, IR_ADD, *age, ir_binary(ir, IR_ADD, mote_fuser_dt(f), forward));
    *age = ir_binary(ir, IR_SUBTRACT, carried, back);
}
