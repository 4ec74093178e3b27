// Lowers blocks, branches and jumps.
#include "compiler/glsl/lower/lower.h"

static void lower_side(lowering *l, ir_value condition, branch_side *side, const void *node) {
    if (!side)
        return;

    ir_value outer = l->active_mask;
    l->active_mask = ir_binary(l->ir, IR_AND, outer, condition);
    ir_value start = mote_ir_with_operand(l->ir, IR_IF, SCALAR_BOOL, 0, l->active_mask);
    side(l, node);
    mote_ir_close(l->ir, start);
    l->active_mask = outer;
}

void mote_lower_branch(lowering *l, ir_value condition, branch_side *when_true,
                       branch_side *when_false, const void *node) {
    if (condition == IR_TRUE || condition == IR_FALSE) {
        branch_side *taken = condition == IR_TRUE ? when_true : when_false;
        if (taken)
            taken(l, node);
        return;
    }

    ir_value *slots = l->slots.values;
    int count = l->slots.count;
    ir_value *before = mote_lower_copy(l, slots, count);
    lower_side(l, condition, when_true, node);

    const ir_value *if_true = mote_lower_copy(l, slots, count);
    copy_values(slots, before, count);
    lower_side(l, ir_unary(l->ir, IR_NOT, condition), when_false, node);

    for (int i = 0; i < count; i++)
        if (if_true[i] != slots[i])
            slots[i] = ir_select(l->ir, condition, if_true[i], slots[i]);
    l->slots.count = count;
}

void mote_lower_declaration(lowering *l, const glsl_variable *variable, const ir_value *initial) {
    bool changes = variable->written_at.source != NULL;
    ir_value *values =
        mote_lower_push(l, changes ? &l->slots : &l->temporaries, variable->type->size);
    if (initial)
        copy_values(values, initial, variable->type->size);
    else
        mote_lower_zero(l, variable->type, values);
    l->variables[variable->number] = values;
}

static void lower_from(lowering *l, const void *first);

// The points that are still here have not jumped.
static void resume(lowering *l, const void *rest) {
    l->slots.values[SLOT_RETURNED] = IR_FALSE;
    l->slots.values[SLOT_BROKE] = IR_FALSE;
    l->slots.values[SLOT_CONTINUED] = IR_FALSE;
    if (mote_lower_enter(l)) {
        lower_from(l, rest);
        mote_lower_leave(l);
    }
}

static ir_value has_jumped(lowering *l) {
    const ir_value *flags = l->slots.values;
    ir_value in_loop = ir_binary(l->ir, IR_OR, flags[SLOT_BROKE], flags[SLOT_CONTINUED]);
    return ir_binary(l->ir, IR_OR, in_loop, flags[SLOT_RETURNED]);
}

static void lower_from(lowering *l, const void *first) {
    for (const statement *node = first; node && !l->ir->failed; node = node->next) {
        mote_lower_statement(l, node);

        ir_value jumped = has_jumped(l);
        if (jumped != IR_FALSE && node->next) {
            mote_lower_branch(l, jumped, NULL, resume, node->next);
            return;
        }
    }
}

static ir_value matches(lowering *l, ir_value selector, const statement *label) {
    return label->value
               ? ir_binary(l->ir, IR_INT_EQUAL, selector, ir_int(l->ir, label->value->bits))
               : IR_FALSE;
}

static bool falls_through(const statement *label) {
    const statement *last = label->body;
    while (last->next)
        last = last->next;
    return last->kind != STATEMENT_BREAK && last->kind != STATEMENT_CONTINUE &&
           last->kind != STATEMENT_RETURN;
}

// Each case runs for the points that came in at its label or above, and have not jumped since.
static void lower_switch(lowering *l, const statement *node) {
    ir_builder *ir = l->ir;
    ir_value selector = *mote_lower_expression(l, node->value);
    ir_value has_label = IR_FALSE;
    for (const statement *label = node->body; label; label = label->next)
        has_label = ir_binary(ir, IR_OR, has_label, matches(l, selector, label));

    ir_value running = IR_FALSE;
    for (const statement *label = node->body; label; label = label->next) {
        running =
            ir_binary(ir, IR_OR, running,
                      label->value ? matches(l, selector, label) : ir_unary(ir, IR_NOT, has_label));
        if (!label->body)
            continue;

        int temporaries = l->temporaries.count;
        mote_lower_branch(l, running, resume, NULL, label->body);
        l->temporaries.count = temporaries;
        running = falls_through(label)
                      ? ir_binary(ir, IR_AND, running, ir_unary(ir, IR_NOT, has_jumped(l)))
                      : IR_FALSE;
    }
    l->slots.values[SLOT_BROKE] = IR_FALSE;
}

static void lower_then(lowering *l, const void *node) {
    mote_lower_statement(l, ((const statement *)node)->body);
}

static void lower_else(lowering *l, const void *node) {
    mote_lower_statement(l, ((const statement *)node)->otherwise);
}

static void lower_by_kind(lowering *l, const statement *node) {
    ir_value *flags = l->slots.values;
    switch (node->kind) {
    case STATEMENT_BLOCK:
        lower_from(l, node->body);
        break;
    case STATEMENT_DECLARATION: {
        const expression *initializer = node->variable->initializer;
        mote_lower_declaration(l, node->variable,
                               initializer ? mote_lower_expression(l, initializer) : NULL);
        break;
    }
    case STATEMENT_EXPRESSION:
        mote_lower_expression(l, node->value);
        break;
    case STATEMENT_IF:
        mote_lower_branch(l, *mote_lower_expression(l, node->value), lower_then,
                          node->otherwise ? lower_else : NULL, node);
        break;
    case STATEMENT_FOR:
    case STATEMENT_DO:
    case STATEMENT_NEIGHBOURS:
        mote_lower_loop(l, node);
        break;
    case STATEMENT_SWITCH:
        lower_switch(l, node);
        break;
    case STATEMENT_BREAK:
        flags[SLOT_BROKE] = IR_TRUE;
        break;
    case STATEMENT_CONTINUE:
        flags[SLOT_CONTINUED] = IR_TRUE;
        break;
    case STATEMENT_RETURN:
        if (node->value) {
            const ir_value *value = mote_lower_expression(l, node->value);
            copy_values(l->result, value, node->value->type->size);
        }
        flags[SLOT_RETURNED] = IR_TRUE;
        break;
    }
}

void mote_lower_statement(lowering *l, const statement *node) {
    if (!mote_lower_enter(l))
        return;

    int slots = l->slots.count;
    int temporaries = l->temporaries.count;
    lower_by_kind(l, node);

    // A declaration's values last until the end of its block.
    if (node->kind != STATEMENT_DECLARATION) {
        l->slots.count = slots;
        l->temporaries.count = temporaries;
    }
    mote_lower_leave(l);
}
