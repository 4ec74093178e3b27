// Lowers loops: unrolled where a short count is known, and else as IR loops.
#include "compiler/glsl/lower/lower.h"

#define MAX_UNROLLED_ITERATIONS 32
#define MAX_UNROLLED_INSTRUCTIONS 2000

typedef struct loop_state {
    const statement *node;
    ir_value *repeats; // a slot: whether the point runs another iteration
    ir_value radius;   // of a loop over neighbours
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

static ir_value candidate_row(lowering *l) {
    return mote_ir_leaf(l->ir, IR_CANDIDATE, SCALAR_INT, IR_CANDIDATE_ROW);
}

static void visit_neighbour(lowering *l, const void *state) {
    const loop_state *loop = state;
    ir_value *flags = l->slots.values;
    ir_value row = candidate_row(l);
    mote_lower_declaration(l, loop->node->variable, &row);
    mote_lower_statement(l, loop->node->body);

    ir_value left = ir_binary(l->ir, IR_OR, flags[SLOT_BROKE], flags[SLOT_RETURNED]);
    flags[SLOT_BROKE] = IR_FALSE;
    flags[SLOT_CONTINUED] = IR_FALSE;
    *loop->repeats = ir_binary(l->ir, IR_AND, *loop->repeats, ir_unary(l->ir, IR_NOT, left));
}

static void visit_unless_itself(lowering *l, const void *state) {
    ir_value is_itself = l->searches_itself
                             ? ir_binary(l->ir, IR_INT_EQUAL, candidate_row(l), thread_row(l))
                             : IR_FALSE;
    mote_lower_branch(l, ir_unary(l->ir, IR_NOT, is_itself), visit_neighbour, NULL, state);
}

static void try_candidate(lowering *l, const loop_state *loop) {
    ir_builder *ir = l->ir;
    ir_value offset[3] = {0};
    l->host->offset(l->host, candidate_row(l), offset);

    ir_value squared = mote_ir_compute(ir, IR_SUM_OF_SQUARES, offset[0], offset[1], offset[2]);
    ir_value reach = ir_binary(ir, IR_MULTIPLY, loop->radius, ir_unary(ir, IR_ABS, loop->radius));
    ir_value is_near = ir_binary(ir, IR_LESS, squared, reach);
    mote_lower_branch(l, ir_binary(ir, IR_AND, l->active_mask, is_near), visit_unless_itself, NULL,
                      loop);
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
    bool searches = loop->node->kind == STATEMENT_NEIGHBOURS;
    mote_ir_add(ir, &(ir_instruction){.op = IR_WHILE,
                                      .type = SCALAR_BOOL,
                                      .immediate = searches,
                                      .operand_count = 1 + searches,
                                      .operands = {l->active_mask, loop->radius}});
    slots[SLOT_RETURNED] = IR_FALSE;
    const ir_value *before = mote_lower_copy(l, slots, count);
    (searches ? try_candidate : lower_iteration)(l, loop);

    // A candidate's branch has already left alone the points that are done.
    for (int i = 0; i < count; i++) {
        bool is_repeats_slot = !searches && &slots[i] == loop->repeats;
        ir_value goes_on = searches && i != SLOT_RETURNED ? IR_TRUE : l->active_mask;
        if (carried[i])
            mote_ir_set_carry(
                ir, carries[i],
                ir_select(ir, goes_on, slots[i], is_repeats_slot ? IR_FALSE : carries[i]));
        carried[i] = is_repeats_slot || slots[i] != before[i];
    }

    mote_ir_close(ir, start);
    copy_values(slots, carries, count);
    l->active_mask = outer;
}

// In a trial of an outer loop, every variable seems to differ between points.
static ir_value lower_radius(lowering *l, const statement *loop) {
    ir_value radius = *mote_lower_expression(l, loop->value);
    thread_row(l); // here, so that it is not found again for each candidate
    if (l->is_among_neighbours)
        mote_lower_fail(l, loop->where, "a loop over neighbours cannot run inside another");
    if (l->trials == 0 && !ir_at(l->ir, radius)->uniform)
        mote_lower_fail(l, loop->value->where,
                        "this radius differs from point to point; search as far as any point "
                        "needs, and test the distance inside the loop");
    return radius;
}

static void unroll_or_roll(lowering *l, const statement *loop) {
    bool searches = loop->kind == STATEMENT_NEIGHBOURS;
    loop_state state = {loop, mote_lower_push(l, &l->slots, 1),
                        searches ? lower_radius(l, loop) : IR_FALSE};
    *state.repeats = loop->kind == STATEMENT_FOR ? lower_test(l, loop) : IR_TRUE;
    l->is_among_neighbours |= searches;

    int length = l->ir->code.count;
    int count = l->slots.count;
    const ir_value *entry = mote_lower_copy(l, l->slots.values, count);
    if (!searches && unroll(l, &state))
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
    l->is_among_neighbours &= !searches;
}

void mote_lower_loop(lowering *l, const statement *loop) {
    if (l->loops++ == 0) {
        memset(l->stays_rolled, 0, l->loop_count * sizeof *l->stays_rolled);
        l->ir->effort->spent += l->loop_count / 16 * EFFORT_VALUE;
    }
    unroll_or_roll(l, loop);
    l->loops--;
}
