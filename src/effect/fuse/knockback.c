// Measures how hard a mover's points are pushed: see KNOCKBACK_COLUMN in effect/solver.h. The two
// columns after that one hold the velocity that the mover last gave each point.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/solver.h"

#define KNOCKBACK_SIZE 3
#define HARDEST_PUSH 1e6f // m/s

int mote_knockback_columns(const system_plan *plan) {
    bool is_pushed = plan->attributes.items[ATTRIBUTE_VEL].is_scattered_to;
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        bool is_mover = op->solver && op->solver->kind == plan->mover;
        const glsl_variable *use = op->list == LIST_UPDATE && !is_mover
                                       ? mote_attribute_use(op->shader, ATTRIBUTE_VEL)
                                       : NULL;
        is_pushed |= use && use->written_at.source;
    }
    return plan->mover && is_pushed ? KNOCKBACK_SIZE : 0;
}

static ir_value *velocity(fuser *f, int axis) {
    return slot_value(f, attribute_slot(f, ATTRIBUTE_VEL) + axis);
}

// Returns the first of some new slots, or 0 if the system does not have these columns.
static int add_slots(fuser *f, int offset, int count) {
    int column = f->plan->system->info.column_count + offset;
    return mote_knockback_columns(f->plan) > 0 ? mote_fuser_add_slots(f, count, column) : 0;
}

void mote_keep_walk(fuser *f) {
    int walk = add_slots(f, 1, 2);
    for (int axis = 0; walk && axis < 2; axis++)
        *slot_value(f, walk + axis) = *velocity(f, axis);
}

void mote_start_knockback(fuser *f) {
    int knockback = add_slots(f, 0, 1);
    if (knockback)
        *slot_value(f, knockback) = ir_float(&f->ir, 0.0f);
    mote_keep_walk(f);
}

void mote_add_knockback(fuser *f) {
    ir_builder *ir = &f->ir;
    int first = add_slots(f, 0, KNOCKBACK_SIZE);
    if (!first)
        return;

    ir_value square = ir_float(ir, 0.0f);
    for (int axis = 0; axis < 2; axis++) {
        ir_value change =
            ir_binary(ir, IR_SUBTRACT, *velocity(f, axis), *slot_value(f, first + 1 + axis));
        square = ir_multiply_add(ir, change, change, square);
    }

    ir_value sum = ir_binary(ir, IR_ADD, *slot_value(f, first), ir_unary(ir, IR_SQRT, square));
    *slot_value(f, first) = ir_binary(ir, IR_MIN, sum, ir_float(ir, HARDEST_PUSH));
}
