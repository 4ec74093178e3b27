// A program that sums the forces that pull all of a fluid's or a heap's points alike, as gravity
// does. With it the sim can stiffen the material before a new weight squashes it.
#include "effect/fuse/fuser.h"

// On a GPU, the CPU has no points to read.
static bool reads_points(const fuser *f, ir_value first) {
    const table_source *tables = f->plan->compiler->effect->tables.items;
    for (ir_value i = first; i < f->ir.code.count; i++) {
        const ir_instruction *at = ir_at(&f->ir, i);
        bool reads_table = at->op == IR_FETCH || at->op == IR_LENGTH;
        if (at->op == IR_COUNT || at->op == IR_GATHER || at->op == IR_LOOP ||
            (reads_table && at->immediate >= FIRST_TABLE &&
             !tables[at->immediate - FIRST_TABLE].words))
            return true;
    }
    return false;
}

// A force that also damps, as wind does, dies away.
static void add_if_weight(fuser *f, const operator_plan *op, ir_value sum[3]) {
    ir_builder *ir = &f->ir;
    ir_value zero = ir_float(ir, 0.0f);
    int accel = attribute_slot(f, ATTRIBUTE_ACCEL);
    int force = attribute_slot(f, ATTRIBUTE_FORCE);
    for (int i = 0; i < ACCUMULATOR_SIZE; i++)
        *slot_value(f, accel + i) = zero;

    int length = ir->code.count;
    mote_fuser_lower(f, op);
    bool is_weight = !ir->failed && !reads_points(f, length) &&
                     *slot_value(f, attribute_slot(f, ATTRIBUTE_DAMPING)) == zero;

    ir_value pull[3];
    for (int k = 0; is_weight && k < 3; k++) {
        ir_value newtons = *slot_value(f, force + k);
        ir_value mass = *slot_value(f, attribute_slot(f, ATTRIBUTE_MASS));
        pull[k] = ir_binary(ir, IR_ADD, *slot_value(f, accel + k),
                            newtons == zero ? zero : ir_binary(ir, IR_DIVIDE, newtons, mass));
        is_weight = ir_at(ir, pull[k])->uniform;
    }

    for (int k = 0; is_weight && k < 3; k++)
        sum[k] = ir_binary(ir, IR_ADD, sum[k], pull[k]);
    if (!is_weight && !ir->failed)
        mote_ir_rewind(ir, length);
}

bool mote_build_weight(system_plan *plan) {
    fuser f;
    stage evaluation = {0};
    if (plan->system->varying.spacing == 0)
        return true;
    if (!mote_fuser_begin(&f, plan, &evaluation))
        return false;

    ir_value sum[3];
    sum[0] = sum[1] = sum[2] = ir_float(&f.ir, 0.0f);
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (op->list == LIST_FORCES && !op->solver && !op->shader->searches_at.source)
            add_if_weight(&f, op, sum);
    }

    plan->system->weight = mote_fuser_end_with(&f, sum, 3);
    return plan->system->weight != NULL;
}
