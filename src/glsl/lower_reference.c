// Finds the slots that an expression names, and reads and writes them.
#include "glsl/lower.h"

static reference new_reference(lowering *l, ir_value *base, int size, int candidates) {
    reference made = {.size = size, .candidates = candidates};
    made.base = base;
    made.conditions = temporary(l, candidates);
    made.offsets = temporary(l, candidates * size);
    if (l->ir->failed)
        made.candidates = 0;
    return made;
}

static reference whole(lowering *l, ir_value *base, int size) {
    reference all = new_reference(l, base, size, 1);
    for (int i = 0; i < all.candidates * size; i++)
        all.offsets[i] = i;
    all.conditions[0] = IR_TRUE;
    return all;
}

// `size` scalars of each candidate: those that `components` lists, or else a run from `first`.
static reference part(lowering *l, reference of, int first, const int *components, int size) {
    reference chosen = new_reference(l, of.base, size, of.candidates);
    for (int c = 0; c < chosen.candidates; c++) {
        chosen.conditions[c] = of.conditions[c];
        for (int i = 0; i < size; i++)
            chosen.offsets[c * size + i] =
                of.offsets[c * of.size + (components ? components[i] : first + i)];
    }
    return chosen;
}

// An index outside the array is clamped into it.
static reference element(lowering *l, reference of, const expression *node) {
    ir_builder *ir = l->ir;
    int size = node->type->size;
    int length = of.size / size;
    ir_value index = *mote_lower_expression(l, node->b);
    index = ir_binary(ir, IR_INT_MIN, ir_binary(ir, IR_INT_MAX, index, ir_int(ir, 0)),
                      ir_int(ir, length - 1));
    if (ir_is_constant(ir, index))
        return part(l, of, (int)ir_at(ir, index)->immediate * size, NULL, size);

    // Each candidate splits into its elements, whose offsets already lie in that order.
    reference chosen = new_reference(l, of.base, size, of.candidates * length);
    chosen.offsets = of.offsets;
    for (int c = 0; c < chosen.candidates; c++) {
        ir_value here = ir_binary(ir, IR_INT_EQUAL, index, ir_int(ir, c % length));
        chosen.conditions[c] = ir_binary(ir, IR_AND, of.conditions[c / length], here);
    }
    return chosen;
}

static reference variable(lowering *l, const expression *node) {
    const glsl_variable *named = node->variable;
    if (node->kind == EXPRESSION_OWN_ROW && *mote_lower_expression(l, node->a) != own_row(l))
        mote_lower_fail(l, node->a->where,
                        "a kernel can write only its own point, %s[TDIndex()]; it reads others "
                        "with TDIn_%s(0, row)",
                        named->name, named->name);

    // When a lone constant is evaluated, the constants that it names have no values yet.
    ir_value *values = l->variables[named->number];
    if (!values && !l->ir->failed)
        values = mote_lower_expression(l, named->initializer);
    return whole(l, values, named->type->size);
}

static reference by_kind(lowering *l, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_OWN_ROW:
        return variable(l, node);
    case EXPRESSION_FIELD:
        return part(l, mote_lower_reference(l, node->a), (int)node->bits, NULL, node->type->size);
    case EXPRESSION_SWIZZLE:
        return part(l, mote_lower_reference(l, node->a), 0, node->components, node->type->size);
    case EXPRESSION_INDEX:
        return element(l, mote_lower_reference(l, node->a), node);
    default:
        return whole(l, mote_lower_expression(l, node), node->type->size);
    }
}

reference mote_lower_reference(lowering *l, const expression *node) {
    if (!mote_lower_enter(l))
        return (reference){.size = node->type->size};

    reference found = by_kind(l, node);
    mote_lower_leave(l);
    return found;
}

ir_value *mote_lower_read(lowering *l, reference from) {
    ir_value *values = temporary(l, from.size);
    for (int c = 0; c < from.candidates && !l->ir->failed; c++) {
        for (int i = 0; i < from.size; i++) {
            ir_value held = from.base[from.offsets[c * from.size + i]];
            values[i] = c == 0 ? held : ir_select(l->ir, from.conditions[c], held, values[i]);
        }
    }
    return values;
}

void mote_lower_write(lowering *l, reference to, const ir_value *values) {
    for (int c = 0; c < to.candidates && !l->ir->failed; c++) {
        for (int i = 0; i < to.size; i++) {
            ir_value *slot = &to.base[to.offsets[c * to.size + i]];
            *slot = ir_select(l->ir, to.conditions[c], values[i], *slot);
        }
    }
}
