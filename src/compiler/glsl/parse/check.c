// Builds the nodes of operators, members and indices, and checks their types.
#include "compiler/glsl/parse/parser.h"

static bool parts_are_constant(const expression *node) {
    for (int i = 0; i < node->arguments.count; i++)
        if (!node->arguments.items[i]->is_constant)
            return false;
    return (!node->a || node->a->is_constant) && (!node->b || node->b->is_constant) &&
           (!node->c || node->c->is_constant);
}

expression *mote_glsl_node(parser *p, expression node) {
    if (node.variable)
        node.is_constant = node.variable->is_constant;
    else if (node.function)
        node.is_constant = node.function->is_foldable && parts_are_constant(&node);
    else
        node.is_constant = parts_are_constant(&node);

    expression *added = spend_node(p, node.where) ? NEW(p->memory, expression) : NULL;
    if (added)
        *added = node;
    return added;
}

expression *mote_glsl_literal(parser *p, source_location where, scalar_type type, uint32_t bits) {
    return mote_glsl_node(p, (expression){.kind = EXPRESSION_LITERAL,
                                          .type = vector_type(type, 1),
                                          .where = where,
                                          .bits = bits});
}

expression *mote_glsl_convert(parser *p, expression *value, const glsl_type *type) {
    if (!value || mote_glsl_same_type(value->type, type))
        return value;
    if (!mote_glsl_converts(value->type, type))
        return PARSE_ERROR_NULL(p, value->where, "expected %s, not %s", type->name,
                                value->type->name);

    expression_list arguments = {0};
    if (!PUSH(p->memory, arguments, value))
        return NULL;
    return mote_glsl_construct(p, value->where, type, arguments);
}

bool mote_glsl_constant_integer(parser *p, const expression *value, int64_t *integer) {
    if (!value)
        return false;
    if (!value->is_constant || !is_integer(value->type) || value->type->size != 1)
        return PARSE_ERROR(p, value->where, "expected a constant int");

    uint32_t bits = value->bits;
    if (value->kind != EXPRESSION_LITERAL &&
        !mote_glsl_evaluate(p->shader, value, p->memory, p->environment->effort, &bits))
        return false;
    *integer = value->type->scalar == SCALAR_INT ? (int64_t)(int32_t)bits : (int64_t)bits;
    return true;
}

static bool is_arithmetic(const glsl_type *type) {
    return type->kind == TYPE_NUMERIC && type->scalar != SCALAR_BOOL;
}

static bool is_bool(const glsl_type *type) {
    return type == vector_type(SCALAR_BOOL, 1);
}

expression *mote_glsl_unary(parser *p, const token *sign, expression *a) {
    if (!a)
        return NULL;

    char first = sign->text[0];
    if (!(first == '!'   ? is_bool(a->type)
          : first == '~' ? is_integer(a->type)
                         : is_arithmetic(a->type)))
        return PARSE_ERROR_NULL(p, sign->where, "\"%s\" does not apply to %s", sign->text,
                                a->type->name);
    if (first == '+')
        return a;

    expression_kind kind = first == '-' ? EXPRESSION_NEGATE : EXPRESSION_NOT;
    return mote_glsl_node(
        p, (expression){.kind = kind, .type = a->type, .where = sign->where, .a = a});
}

// An int becomes a uint beside a uint, and either becomes a float beside a float.
static expression *promote(parser *p, expression *value, const glsl_type *other) {
    if (!value || !is_integer(value->type) || !is_arithmetic(other) || other->scalar == SCALAR_INT)
        return value;
    return mote_glsl_convert(p, value, vector_type(other->scalar, value->type->size));
}

static const glsl_type *product_type(const glsl_type *a, const glsl_type *b) {
    if (is_vector(a))
        return a->size == b->rows ? vector_type(SCALAR_FLOAT, b->columns) : NULL;
    return a->columns == b->rows ? mote_glsl_shaped_type(SCALAR_FLOAT, a->rows, b->columns) : NULL;
}

static const glsl_type *componentwise_type(const glsl_type *a, const glsl_type *b) {
    if (a->size == 1)
        return b;
    return b->size == 1 || a == b ? a : NULL;
}

// NULL if the operator does not apply.
static const glsl_type *result_type(const glsl_operator *op, const glsl_type *a,
                                    const glsl_type *b) {
    const glsl_type *boolean = vector_type(SCALAR_BOOL, 1);
    bool integers = is_integer(a) && is_integer(b);

    switch (op->family) {
    case OPERATOR_ARITHMETIC:
        if (!is_arithmetic(a) || !is_arithmetic(b))
            return NULL;
        if (is_matrix_product(op, a, b))
            return product_type(a, b);
        return componentwise_type(a, b);
    case OPERATOR_SHIFT:
        return integers && (b->size == 1 || b->size == a->size) ? a : NULL;
    case OPERATOR_ORDER:
        return is_arithmetic(a) && a == b && a->size == 1 ? boolean : NULL;
    case OPERATOR_EQUALITY:
        return mote_glsl_same_type(a, b) && a->kind != TYPE_VOID && a->kind != TYPE_SAMPLER
                   ? boolean
                   : NULL;
    case OPERATOR_LOGICAL:
        return is_bool(a) && is_bool(b) ? boolean : NULL;
    default:
        return integers ? componentwise_type(a, b) : NULL;
    }
}

expression *mote_glsl_binary(parser *p, source_location where, const glsl_operator *op,
                             expression *a, expression *b) {
    if (!a || !b)
        return NULL;

    expression node = {.kind = EXPRESSION_BINARY, .where = where, .op = op, .a = a, .b = b};
    if (op->family != OPERATOR_SHIFT) {
        node.a = promote(p, a, b->type);
        node.b = promote(p, b, a->type);
        if (!node.a || !node.b)
            return NULL;
    }

    node.type = result_type(op, node.a->type, node.b->type);
    if (!node.type)
        return PARSE_ERROR_NULL(p, where, "\"%s\" does not apply to %s and %s", op->text,
                                a->type->name, b->type->name);

    node.where = a->where;
    return mote_glsl_node(p, node);
}

expression *mote_glsl_conditional(parser *p, source_location where, expression *a, expression *b,
                                  expression *c) {
    if (!b || !c)
        return NULL;

    const glsl_type *type = mote_glsl_converts(b->type, c->type) ? c->type : b->type;
    if (!mote_glsl_converts(c->type, type) || type->kind == TYPE_SAMPLER)
        return PARSE_ERROR_NULL(p, where, "\"?\" cannot choose between %s and %s", b->type->name,
                                c->type->name);

    expression node = {.kind = EXPRESSION_CONDITIONAL, .type = type, .where = a->where};
    node.a = mote_glsl_convert(p, a, vector_type(SCALAR_BOOL, 1));
    node.b = mote_glsl_convert(p, b, type);
    node.c = mote_glsl_convert(p, c, type);
    return node.a && node.b && node.c ? mote_glsl_node(p, node) : NULL;
}

static bool repeats_a_component(const expression *swizzle) {
    int seen = 0;
    for (int i = 0; i < swizzle->type->size; i++) {
        if (seen >> swizzle->components[i] & 1)
            return true;
        seen |= 1 << swizzle->components[i];
    }
    return false;
}

bool mote_glsl_check_target(parser *p, const expression *target) {
    while (target->kind == EXPRESSION_FIELD || target->kind == EXPRESSION_SWIZZLE ||
           target->kind == EXPRESSION_INDEX) {
        if (target->kind == EXPRESSION_SWIZZLE && repeats_a_component(target))
            return PARSE_ERROR(p, target->where,
                               "a swizzle that repeats a component cannot be written");
        target = target->a;
    }

    if (target->kind != EXPRESSION_VARIABLE && target->kind != EXPRESSION_OWN_ROW)
        return PARSE_ERROR(p, target->where, "only a variable or an attribute can be written");

    glsl_variable *variable = target->variable;
    if (variable->read_only)
        return PARSE_ERROR(p, target->where, "\"%s\" cannot be written", variable->name);
    if (!variable->written_at.source)
        variable->written_at = target->where;
    return true;
}

expression *mote_glsl_assign(parser *p, source_location where, const glsl_operator *op,
                             expression *a, expression *b) {
    if (!a || !b || !mote_glsl_check_target(p, a))
        return NULL;

    if (op) {
        const expression *combined = mote_glsl_binary(p, where, op, a, b);
        if (combined && !mote_glsl_same_type(combined->type, a->type))
            return PARSE_ERROR_NULL(p, where, "this gives %s, which does not fit in %s",
                                    combined->type->name, a->type->name);
        b = combined ? combined->b : NULL;
    } else {
        b = mote_glsl_convert(p, b, a->type);
    }

    if (!b)
        return NULL;
    return mote_glsl_node(p, (expression){.kind = EXPRESSION_ASSIGN,
                                          .type = a->type,
                                          .where = a->where,
                                          .op = op,
                                          .a = a,
                                          .b = b});
}

static expression *swizzle(parser *p, expression *a, const token *name) {
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    size_t length = strlen(name->text);

    for (int set = 0; set < COUNT_OF(sets) && length <= 4; set++) {
        if (strspn(name->text, sets[set]) != length)
            continue;

        expression node = {.kind = EXPRESSION_SWIZZLE,
                           .type = vector_type(a->type->scalar, (int)length),
                           .where = a->where,
                           .a = a};
        for (size_t i = 0; i < length; i++) {
            node.components[i] = (int)(strchr(sets[set], name->text[i]) - sets[set]);
            if (node.components[i] >= a->type->size)
                return PARSE_ERROR_NULL(p, name->where, "a %s has no \"%c\"", a->type->name,
                                        name->text[i]);
        }
        return mote_glsl_node(p, node);
    }
    return PARSE_ERROR_NULL(p, name->where,
                            "\"%s\" is no swizzle: use up to four of xyzw, or of rgba", name->text);
}

expression *mote_glsl_member(parser *p, expression *a, const token *name) {
    if (is_vector(a->type))
        return swizzle(p, a, name);

    count_search(p, a->type->fields.count);
    for (int i = 0; i < a->type->fields.count; i++) {
        const glsl_field *field = &a->type->fields.items[i];
        if (token_is(name, field->name))
            return mote_glsl_node(p, (expression){.kind = EXPRESSION_FIELD,
                                                  .type = field->type,
                                                  .where = a->where,
                                                  .a = a,
                                                  .bits = field->offset});
    }

    suggestion search = {.wrong = name->text};
    for (int i = 0; i < a->type->fields.count; i++)
        mote_suggest(&search, a->type->fields.items[i].name);
    return PARSE_ERROR_NULL(p, name->where, "a %s has no \"%s\"%s", a->type->name, name->text,
                            mote_suggestion_hint(&search));
}

expression *mote_glsl_index(parser *p, expression *a, expression *b) {
    const glsl_type *element = mote_glsl_indexed_type(a->type);
    if (!element)
        return PARSE_ERROR_NULL(p, a->where, "a %s cannot be indexed", a->type->name);
    if (!is_integer(b->type) || b->type->size != 1)
        return PARSE_ERROR_NULL(p, b->where, "an index must be an int or a uint, not %s",
                                b->type->name);

    int64_t index = 0;
    if (b->is_constant && !mote_glsl_constant_integer(p, b, &index))
        return NULL;
    if (index < 0 || index >= a->type->size / element->size)
        return PARSE_ERROR_NULL(p, b->where, "the index %lld is outside this %s", (long long)index,
                                a->type->name);

    return mote_glsl_node(
        p,
        (expression){.kind = EXPRESSION_INDEX, .type = element, .where = a->where, .a = a, .b = b});
}
