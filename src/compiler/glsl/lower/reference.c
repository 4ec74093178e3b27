// Finds the slots that an expression names, and reads and writes them.
#include "compiler/glsl/lower/lower.h"

// From this many candidates on, a fetch from a table beats a selection for each.
#define MIN_CANDIDATES_TO_FETCH 6

static reference new_reference(lowering *l, ir_value *base, int size, int candidates) {
    reference result = {.size = size, .candidates = candidates};
    result.base = base;
    result.offsets = temporary(l, candidates * size);
    if (l->ir->failed)
        result.candidates = 0;
    return result;
}

reference mote_lower_whole(lowering *l, ir_value *base, int size) {
    reference all = new_reference(l, base, size, 1);
    for (int i = 0; i < all.candidates * size; i++)
        all.offsets[i] = i;
    return all;
}

// `size` scalars of each candidate: those that `components` lists, or else a run from `first`.
static reference sub_reference(lowering *l, reference whole, int first, const int *components,
                               int size) {
    reference narrowed = new_reference(l, whole.base, size, whole.candidates);
    narrowed.chosen = whole.chosen;
    for (int c = 0; c < whole.candidates && !l->ir->failed; c++)
        for (int i = 0; i < size; i++)
            narrowed.offsets[c * size + i] =
                whole.offsets[c * whole.size + (components ? components[i] : first + i)];
    return narrowed;
}

reference mote_lower_element(lowering *l, reference array, int size, ir_value index,
                             scalar_type index_type) {
    ir_builder *ir = l->ir;
    int length = array.size / size;
    ir_value last = ir_int(ir, length - 1);
    if (length == 1)
        return array;

    if (index_type == SCALAR_UINT)
        index = ir_select(ir, ir_binary(ir, IR_UINT_LESS, index, last), index, last);
    else
        index =
            ir_binary(ir, IR_SIGNED_MIN, ir_binary(ir, IR_SIGNED_MAX, index, ir_int(ir, 0)), last);
    if (ir_is_constant(ir, index))
        return sub_reference(l, array, (int)ir_at(ir, index)->immediate * size, NULL, size);

    // Each candidate splits into its elements, whose offsets already lie in that order.
    if (array.candidates > 1)
        index = ir_binary(ir, IR_INT_ADD, index,
                          ir_binary(ir, IR_INT_MULTIPLY, array.chosen, ir_int(ir, length)));
    return (reference){array.base, size, array.candidates * length, index, array.offsets};
}

static reference element(lowering *l, const expression *node) {
    reference array = mote_lower_reference(l, node->a);
    ir_value index = *mote_lower_expression(l, node->b);
    return mote_lower_element(l, array, node->type->size, index, node->b->type->scalar);
}

static reference variable(lowering *l, const expression *node) {
    const glsl_variable *named = node->variable;

    // A loop's trial lowering assumes that every variable changes, even one that holds the row.
    if (node->kind == EXPRESSION_OWN_ROW && *mote_lower_expression(l, node->a) != thread_row(l) &&
        l->trials == 0)
        mote_lower_fail(l, node->a->where,
                        "a kernel can write only its own point, %s[TDIndex()]; it reads others "
                        "with TDIn_%s(0, row)",
                        named->name, named->name);

    // When a lone constant is evaluated, the constants that it names have no values yet.
    ir_value *values = l->variables[named->number];
    if (!values && !l->ir->failed)
        values = mote_lower_expression(l, named->initializer);
    return mote_lower_whole(l, values, named->type->size);
}

static reference by_kind(lowering *l, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_OWN_ROW:
        return variable(l, node);
    case EXPRESSION_FIELD:
        return sub_reference(l, mote_lower_reference(l, node->a), (int)node->bits, NULL,
                             node->type->size);
    case EXPRESSION_SWIZZLE:
        return sub_reference(l, mote_lower_reference(l, node->a), 0, node->components,
                             node->type->size);
    case EXPRESSION_INDEX:
        return element(l, node);
    default:
        return mote_lower_whole(l, mote_lower_expression(l, node), node->type->size);
    }
}

reference mote_lower_reference(lowering *l, const expression *node) {
    if (!mote_lower_enter(l))
        return (reference){.size = node->type->size};

    reference found = by_kind(l, node);
    mote_lower_leave(l);
    return found;
}

static ir_value candidate_value(reference from, int candidate, int component) {
    return from.base[from.offsets[candidate * from.size + component]];
}

static ir_value is_chosen(lowering *l, reference whole, int candidate) {
    return whole.candidates == 1
               ? IR_TRUE
               : ir_binary(l->ir, IR_INT_EQUAL, whole.chosen, ir_int(l->ir, candidate));
}

// Reads a component whose candidates are all constants, or all evenly spaced inputs.
static bool fetch(lowering *l, reference from, int component, ir_value *value) {
    ir_builder *ir = l->ir;
    const ir_instruction first = *ir_at(ir, candidate_value(from, 0, component));
    uint32_t stride = ir_at(ir, candidate_value(from, 1, component))->immediate - first.immediate;
    uint32_t *words = (uint32_t *)temporary(l, from.candidates);

    for (int c = 0; c < from.candidates; c++) {
        const ir_instruction *candidate = ir_at(ir, candidate_value(from, c, component));
        words[c] = candidate->immediate;
        if (candidate->op != first.op ||
            (first.op != IR_CONSTANT &&
             (first.op != IR_INPUT || words[c] != words[0] + c * stride)))
            return false;
    }

    int number = IR_INPUT_TABLE;
    ir_value index = from.chosen;
    if (first.op == IR_CONSTANT)
        number = l->host->tabulate(l->host, words, from.candidates);
    else
        index = ir_binary(ir, IR_INT_ADD, ir_binary(ir, IR_INT_MULTIPLY, index, ir_int(ir, stride)),
                          ir_int(ir, first.immediate));
    *value = mote_ir_with_operand(ir, IR_FETCH, first.type, (uint32_t)number, index);
    return true;
}

ir_value *mote_lower_read(lowering *l, reference from) {
    ir_value *values = temporary(l, from.size);
    for (int i = 0; i < from.size && !l->ir->failed; i++) {
        if (from.candidates >= MIN_CANDIDATES_TO_FETCH && fetch(l, from, i, &values[i]))
            continue;

        values[i] = candidate_value(from, 0, i);
        for (int c = 1; c < from.candidates; c++)
            values[i] =
                ir_select(l->ir, is_chosen(l, from, c), candidate_value(from, c, i), values[i]);
    }
    return values;
}

void mote_lower_write(lowering *l, reference to, const ir_value *values) {
    for (int c = 0; c < to.candidates && !l->ir->failed; c++) {
        for (int i = 0; i < to.size; i++) {
            ir_value *slot = &to.base[to.offsets[c * to.size + i]];
            *slot = ir_select(l->ir, is_chosen(l, to, c), values[i], *slot);
        }
    }
}
