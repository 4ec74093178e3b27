// Lowers expressions, and those among them that branch or assign.
#include "compiler/glsl/lower/lower.h"

// The sides of ?:, && and ||, each of which runs only for the points that need it.
typedef struct choice {
    const expression *sides[2];
    ir_value *slots; // of the result
} choice;

static void lower_choice_side(lowering *l, const choice *branches, int side) {
    const expression *node = branches->sides[side];
    copy_values(branches->slots, mote_lower_expression(l, node), node->type->size);
}

static void lower_true_side(lowering *l, const void *branches) {
    lower_choice_side(l, branches, true);
}

static void lower_false_side(lowering *l, const void *branches) {
    lower_choice_side(l, branches, false);
}

// A side that is NULL gives the condition's own value.
static ir_value *lower_choice(lowering *l, const expression *node, const expression *if_true,
                              const expression *if_false) {
    ir_value condition = *mote_lower_expression(l, node->a);
    int slots = l->slots.count;
    choice branches = {{if_false, if_true}, mote_lower_push(l, &l->slots, node->type->size)};
    if (!if_true)
        branches.slots[0] = IR_TRUE;

    mote_lower_branch(l, condition, if_true ? lower_true_side : NULL,
                      if_false ? lower_false_side : NULL, &branches);
    l->slots.count = slots;
    return mote_lower_copy(l, branches.slots, node->type->size);
}

static ir_value *lower_binary(lowering *l, const expression *node) {
    if (same_text(node->op->text, "&&"))
        return lower_choice(l, node, node->b, NULL);
    if (same_text(node->op->text, "||"))
        return lower_choice(l, node, NULL, node->b);

    const ir_value *a = mote_lower_expression(l, node->a);
    return mote_lower_operator(l, node, a, mote_lower_expression(l, node->b));
}

static ir_value *lower_assignment(lowering *l, const expression *node) {
    reference target = mote_lower_reference(l, node->a);
    ir_value *value = mote_lower_expression(l, node->b);
    ir_value *old = node->op ? mote_lower_read(l, target) : value;
    if (node->op)
        value = mote_lower_operator(l, node, old, value);

    mote_lower_write(l, target, value);
    return node->kind == EXPRESSION_POSTFIX ? old : value;
}

static ir_value *read_input(lowering *l, const expression *node, ir_value row, ir_value index) {
    const glsl_variable *attribute = node->variable;
    if (l->ir->failed)
        return temporary(l, node->type->size);

    ir_value *values = mote_lower_copy(l, l->inputs[attribute->number], attribute->type->size);
    if (row != thread_row(l) || attribute->storage == STORAGE_INPUT)
        l->host->gather(l->host, attribute, row, values);

    reference array = mote_lower_whole(l, values, attribute->type->size);
    return mote_lower_read(l, mote_lower_element(l, array, node->type->size, index, SCALAR_UINT));
}

// If the input depends on the point, all are read, and one that lacks the attribute gives 0.
static ir_value *read_any_input(lowering *l, const expression *node, ir_value input, ir_value row,
                                ir_value index) {
    ir_builder *ir = l->ir;
    ir_value *result = temporary(l, node->type->size);
    mote_lower_zero(l, node->type, result);

    bool is_found = false;
    for (int i = 0; i < node->arguments.count; i++) {
        const expression *candidate = node->arguments.items[i];
        ir_value is_chosen =
            ir_binary(ir, IR_INT_EQUAL, input, ir_int(ir, (uint32_t)candidate->variable->input));
        if (is_chosen == IR_FALSE)
            continue;

        is_found = true;
        const ir_value *values = read_input(l, candidate, row, index);
        for (int k = 0; k < node->type->size; k++)
            result[k] = ir_select(ir, is_chosen, values[k], result[k]);
    }

    if (!is_found)
        mote_lower_fail(l, node->c->where, "this is %u, and there is no input %u with a \"%s\"",
                        ir_at(ir, input)->immediate, ir_at(ir, input)->immediate,
                        node->arguments.items[0]->variable->name);
    return result;
}

static ir_value *lower_input(lowering *l, const expression *node) {
    ir_value input = node->c ? *mote_lower_expression(l, node->c) : IR_FALSE;
    ir_value row = node->a ? *mote_lower_expression(l, node->a) : thread_row(l);
    ir_value index = node->b ? *mote_lower_expression(l, node->b) : ir_int(l->ir, 0);
    return node->c ? read_any_input(l, node, input, row, index) : read_input(l, node, row, index);
}

static ir_value *lower_unary(lowering *l, const expression *node) {
    ir_builder *ir = l->ir;
    ir_value *values = mote_lower_expression(l, node->a);
    for (int i = 0; i < node->type->size; i++) {
        if (node->kind == EXPRESSION_NOT)
            values[i] = ir_unary(ir, IR_NOT, values[i]);
        else if (node->type->scalar == SCALAR_FLOAT)
            values[i] = ir_unary(ir, IR_NEGATE, values[i]);
        else
            values[i] = ir_binary(ir, IR_INT_SUBTRACT, ir_int(ir, 0), values[i]);
    }
    return values;
}

static ir_value *lower_by_kind(lowering *l, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_LITERAL: {
        ir_value constant = mote_ir_constant(l->ir, node->type->scalar, node->bits);
        return mote_lower_copy(l, &constant, 1);
    }
    case EXPRESSION_INPUT:
    case EXPRESSION_ANY_INPUT:
        return lower_input(l, node);
    case EXPRESSION_NEGATE:
    case EXPRESSION_NOT:
        return lower_unary(l, node);
    case EXPRESSION_BINARY:
        return lower_binary(l, node);
    case EXPRESSION_CONDITIONAL:
        return lower_choice(l, node, node->b, node->c);
    case EXPRESSION_ASSIGN:
    case EXPRESSION_POSTFIX:
        return lower_assignment(l, node);
    case EXPRESSION_SEQUENCE:
        mote_lower_expression(l, node->a);
        return mote_lower_expression(l, node->b);
    case EXPRESSION_CONSTRUCT:
        return mote_lower_constructor(l, node);
    case EXPRESSION_CALL:
        return mote_lower_call(l, node);
    default:
        return mote_lower_read(l, mote_lower_reference(l, node));
    }
}

ir_value *mote_lower_expression(lowering *l, const expression *node) {
    ir_value *result = temporary(l, node->type->size);
    if (!mote_lower_enter(l))
        return result;

    int temporaries = l->temporaries.count;
    copy_values(result, lower_by_kind(l, node), node->type->size);
    l->temporaries.count = temporaries;

    mote_lower_leave(l);
    return result;
}
