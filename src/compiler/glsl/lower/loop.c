// Lowers loops: unrolled where a short count is known, and else as IR loops.
#include "compiler/glsl/lower/lower.h"

#define MAX_UNROLLED_ITERATIONS 32
#define MAX_UNROLLED_INSTRUCTIONS 2000

typedef struct loop_state {
    const statement *node;
    ir_value *repeats; // a slot: whether the point runs another iteration
} loop_state;

static ir_value lower_test(lowering *l, const statement *loop) {
    return loop->value ? *mote_lower_expression(l, loop->value) : IR_TRUE;
}

static void lower_step_and_test(lowering *l, const void *state) {
    const loop_state *loop = state;
    l->slots.values[SLOT_RETURNED] = IR_FALSE;
    if (loop->node->step)
        mote_lower_expression(l, loop->node->step);
    *loop->repeats = lower_test(l, loop->node);
}

static void lower_iteration(lowering *l, const loop_state *loop) {
    ir_value *flags = l->slots.values;
    int temporaries = l->temporaries.count;
    mote_lower_statement(l, loop->node->body);

    ir_value left = ir_binary(l->ir, IR_OR, flags[SLOT_BROKE], flags[SLOT_RETURNED]);
    flags[SLOT_BROKE] = IR_FALSE;
    flags[SLOT_CONTINUED] = IR_FALSE;
    *loop->repeats = IR_FALSE;
    mote_lower_branch(l, left, NULL, lower_step_and_test, loop);
    l->temporaries.count = temporaries;
}

// A loop inside others is lowered many times over, so one failure to unroll stands for all.
static bool unroll(lowering *l, const loop_state *loop) {
    bool *stays_rolled = &l->stays_rolled[loop->node->number];
    int limit = l->ir->code.count + MAX_UNROLLED_INSTRUCTIONS;
    for (int iteration = 0; *loop->repeats == IR_TRUE && !*stays_rolled; iteration++) {
        *stays_rolled = iteration == MAX_UNROLLED_ITERATIONS || l->ir->code.count >= limit;
        if (!*stays_rolled)
            lower_iteration(l, loop);
    }
    return *loop->repeats == IR_FALSE;
}

// Lowers the loop with a CARRY for each slot that `carried` marks, and leaves marked only those
// that an iteration changes.
static void lower_rolled(lowering *l, const loop_state *loop, ir_value *carried) {
    ir_builder *ir = l->ir;
    ir_value *slots = l->slots.values;
    int count = l->slots.count;

    // Points that never reach the loop must not keep it going.
    ir_value outer = l->active_mask;
    *loop->repeats = ir_binary(ir, IR_AND, outer, *loop->repeats);

    ir_value start = mote_ir_loop(ir, loop->node->where);
    for (int i = 0; i < count; i++)
        if (carried[i])
            slots[i] = mote_ir_with_operand(ir, IR_CARRY, ir_at(ir, slots[i])->type, 0, slots[i]);
    const ir_value *carries = mote_lower_copy(l, slots, count);

    l->active_mask = *loop->repeats;
    mote_ir_with_operand(ir, IR_WHILE, SCALAR_BOOL, 0, l->active_mask);
    slots[SLOT_RETURNED] = IR_FALSE;
    const ir_value *before = mote_lower_copy(l, slots, count);
    lower_iteration(l, loop);

    for (int i = 0; i < count; i++) {
        bool is_repeats_slot = &slots[i] == loop->repeats;
        if (carried[i])
            mote_ir_set_carry(
                ir, carries[i],
                ir_select(ir, l->active_mask, slots[i], is_repeats_slot ? IR_FALSE : carries[i]));
        carried[i] = is_repeats_slot || slots[i] != before[i];
    }

    mote_ir_close(ir, start);
    copy_values(slots, carries, count);
    l->active_mask = outer;
}

static void unroll_or_roll(lowering *l, const statement *loop) {
    loop_state state = {loop, mote_lower_push(l, &l->slots, 1)};
    *state.repeats = loop->kind == STATEMENT_DO ? IR_TRUE : lower_test(l, loop);

    int length = l->ir->code.count;
    int count = l->slots.count;
    const ir_value *entry = mote_lower_copy(l, l->slots.values, count);
    if (unroll(l, &state))
        return;

    // A trial that carries every slot finds those that need it. The others stay constant or
    // uniform inside the loop and after it.
    ir_value *carried = temporary(l, count);
    for (int i = 0; i < count; i++)
        carried[i] = i != SLOT_BROKE && i != SLOT_CONTINUED;

    for (int attempt = 0; attempt < 2; attempt++) {
        mote_ir_rewind(l->ir, length);
        copy_values(l->slots.values, entry, count);
        l->trials += attempt == 0;
        lower_rolled(l, &state, carried);
        l->trials -= attempt == 0;
    }
}

void mote_lower_loop(lowering *l, const statement *loop) {
    if (l->loops++ == 0) {
        memset(l->stays_rolled, 0, l->loop_count * sizeof *l->stays_rolled);
        l->ir->effort->spent += l->loop_count / 16 * EFFORT_VALUE;
    }
    unroll_or_roll(l, loop);
    l->loops--;
}
