// Lowers binary operators, conversions and constructors, scalar by scalar.
#include "compiler/glsl/lower/lower.h"

ir_value mote_lower_conversion(ir_builder *ir, ir_value value, scalar_type from, scalar_type to) {
    if (from == to)
        return value;
    if (from == SCALAR_BOOL)
        return ir_select(ir, value, to == SCALAR_FLOAT ? ir_float(ir, 1.0f) : ir_int(ir, 1),
                         mote_ir_constant(ir, to, 0));
    if (to == SCALAR_BOOL) {
        ir_op equal = from == SCALAR_FLOAT ? IR_EQUAL : IR_INT_EQUAL;
        return ir_unary(ir, IR_NOT, ir_binary(ir, equal, value, mote_ir_constant(ir, from, 0)));
    }
    if (from == SCALAR_FLOAT)
        return ir_unary(ir, to == SCALAR_INT ? IR_FLOAT_TO_INT : IR_FLOAT_TO_UINT, value);
    if (to == SCALAR_FLOAT)
        return ir_unary(ir, from == SCALAR_INT ? IR_INT_TO_FLOAT : IR_UINT_TO_FLOAT, value);
    return value;
}

static ir_value lower_order(ir_builder *ir, const glsl_operator *op, scalar_type type, ir_value a,
                            ir_value b) {
    ir_value low = op->swapped ? b : a;
    ir_value high = op->swapped ? a : b;
    if (!op->negated)
        return ir_binary(ir, op->ops[type], low, high);

    // With a NaN, a <= b is false though !(b < a) is true.
    if (type == SCALAR_FLOAT)
        return ir_binary(ir, IR_LESS_EQUAL, high, low);
    return ir_unary(ir, IR_NOT, ir_binary(ir, op->ops[type], low, high));
}

static ir_value lower_equality(ir_builder *ir, const expression *node, const ir_value *a,
                               const ir_value *b) {
    ir_value all = IR_TRUE;
    for (int i = 0; i < node->a->type->size; i++) {
        ir_op equal = node->op->ops[mote_glsl_scalar_at(node->a->type, i)];
        all = ir_binary(ir, IR_AND, all, ir_binary(ir, equal, a[i], b[i]));
    }
    return node->op->negated ? ir_unary(ir, IR_NOT, all) : all;
}

// A vector on the left is a row, and on the right a column.
static void lower_product(ir_builder *ir, const expression *node, const ir_value *a,
                          const ir_value *b, ir_value *product) {
    int inner = node->b->type->rows;
    int rows = node->a->type->size / inner;

    for (int i = 0; i < node->type->size; i++) {
        const ir_value *row = a + i % rows;
        const ir_value *column = b + i / rows * inner;
        product[i] = ir_binary(ir, IR_MULTIPLY, row[0], column[0]);
        for (int k = 1; k < inner; k++)
            product[i] = ir_multiply_add(ir, row[k * rows], column[k], product[i]);
    }
}

static ir_value lower_scalars(ir_builder *ir, const glsl_operator *op, scalar_type type, ir_value a,
                              ir_value b) {
    if (op->family == OPERATOR_ORDER)
        return lower_order(ir, op, type, a, b);

    ir_value value = ir_binary(ir, op->ops[type], a, b);
    if (op->family == OPERATOR_REMAINDER)
        return ir_binary(ir, IR_INT_SUBTRACT, a, ir_binary(ir, IR_INT_MULTIPLY, value, b));
    return value;
}

ir_value *mote_lower_operator(lowering *l, const expression *node, const ir_value *a,
                              const ir_value *b) {
    const glsl_type *left = node->a->type;
    const glsl_type *right = node->b->type;
    ir_value *result = temporary(l, node->type->size);

    if (node->op->family == OPERATOR_EQUALITY) {
        *result = lower_equality(l->ir, node, a, b);
    } else if (is_matrix_product(node->op, left, right)) {
        lower_product(l->ir, node, a, b, result);
    } else {
        for (int i = 0; i < node->type->size; i++)
            result[i] =
                lower_scalars(l->ir, node->op, left->scalar, a[i % left->size], b[i % right->size]);
    }
    return result;
}

// From a scalar, its diagonal; from a matrix, the part that overlaps, and else the identity.
static void fill_matrix(ir_builder *ir, const glsl_type *type, const glsl_type *from,
                        const ir_value *given, ir_value *matrix) {
    for (int i = 0; i < type->size; i++) {
        int column = i / type->rows;
        int row = i % type->rows;
        if (from->size == 1)
            matrix[i] = row == column ? given[0] : ir_float(ir, 0.0f);
        else if (row < from->rows && column < from->columns)
            matrix[i] = given[column * from->rows + row];
        else
            matrix[i] = ir_float(ir, row == column ? 1.0f : 0.0f);
    }
}

ir_value *mote_lower_constructor(lowering *l, const expression *node) {
    const glsl_type *type = node->type;
    ir_value *result = temporary(l, type->size);

    int filled = 0;
    for (int i = 0; i < node->arguments.count; i++) {
        const glsl_type *from = node->arguments.items[i]->type;
        ir_value *given = mote_lower_expression(l, node->arguments.items[i]);
        for (int k = 0; k < from->size && type->kind == TYPE_NUMERIC; k++)
            given[k] = mote_lower_conversion(l->ir, given[k], from->scalar, type->scalar);

        bool alone = node->arguments.count == 1;
        if (alone && is_matrix(type) && (from->size == 1 || is_matrix(from))) {
            fill_matrix(l->ir, type, from, given, result);
        } else {
            int taken = alone ? type->size : MIN(from->size, type->size - filled);
            for (int k = 0; k < taken; k++)
                result[filled++] = given[k % from->size];
        }
    }
    return result;
}
