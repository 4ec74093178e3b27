// The grammar of expressions.
#include "compiler/glsl/parse/parser.h"

// arguments = "(" [assignment ("," assignment)*] ")"
static bool parse_arguments(parser *p, expression_list *arguments) {
    if (!mote_glsl_expect(p, "("))
        return false;
    if (accept_empty_list(p))
        return true;

    do {
        expression *argument = mote_glsl_parse_assignment(p);
        if (!argument || !PUSH(p->memory, *arguments, argument))
            return false;
    } while (accept(p, ","));
    return mote_glsl_expect(p, ")");
}

// call = name arguments
static expression *parse_call(parser *p, const token *name) {
    expression_list arguments = {0};
    if (!parse_arguments(p, &arguments))
        return NULL;

    const symbol *declared = mote_glsl_find(p, name->text);
    if (declared && declared->variable)
        return PARSE_ERROR_NULL(p, name->where, "\"%s\" is a variable here, and cannot be called",
                                name->text);
    if (!declared && mote_glsl_input_prefix(name))
        return mote_glsl_read_input(p, name, arguments);
    return mote_glsl_call(p, name, arguments);
}

// variable = name | external
static expression *parse_variable(parser *p, const token *name) {
    const symbol *declared = mote_glsl_find(p, name->text);
    if (!declared)
        return mote_glsl_parse_external(p, name);
    if (declared->function)
        return PARSE_ERROR_NULL(p, name->where, "\"%s\" is a function; call it with ( )",
                                name->text);

    declared->variable->is_used = true;
    return mote_glsl_node(p, (expression){.kind = EXPRESSION_VARIABLE,
                                          .type = declared->variable->type,
                                          .where = name->where,
                                          .variable = declared->variable});
}

// primary = number | "true" | "false" | "(" sequence ")" | type arguments | call | variable
static expression *parse_primary(parser *p) {
    const token *first = p->at.next;
    if (first->kind == TOKEN_NUMBER) {
        scalar_type type;
        uint32_t bits;
        if (!mote_glsl_number(p->at.next++, &type, &bits, p->memory->error))
            return NULL;
        return mote_glsl_literal(p, first->where, type, bits);
    }
    if (accept(p, "true") || accept(p, "false"))
        return mote_glsl_literal(p, first->where, SCALAR_BOOL, token_is(first, "true") ? ~0u : 0);
    if (accept(p, "(")) {
        expression *inner = mote_glsl_parse_sequence(p);
        return inner && mote_glsl_expect(p, ")") ? inner : NULL;
    }
    if (first->kind != TOKEN_NAME) {
        mote_glsl_unexpected(p, "a value");
        return NULL;
    }

    if (mote_glsl_find_type(p, first->text)) {
        expression_list arguments = {0};
        const glsl_type *type = mote_glsl_parse_type(p);
        if (!type || !parse_arguments(p, &arguments))
            return NULL;
        return mote_glsl_construct(p, first->where, type, arguments);
    }

    p->at.next++;
    return peek(p, "(") ? parse_call(p, first) : parse_variable(p, first);
}

static expression *increment(parser *p, const token *sign, expression *target) {
    const glsl_operator *op = mote_glsl_operator(token_is(sign, "++") ? "+" : "-");
    return mote_glsl_assign(p, sign->where, op, target,
                            mote_glsl_literal(p, sign->where, SCALAR_INT, 1));
}

// member = name | "length" "(" ")"
static expression *parse_member(parser *p, expression *value) {
    const token *name = mote_glsl_expect_name(p);
    if (!name)
        return NULL;
    if (!token_is(name, "length") || !accept(p, "("))
        return mote_glsl_member(p, value, name);

    if (value->kind == EXPRESSION_VARIABLE && value->variable->storage == STORAGE_ATTRIBUTE)
        return mote_glsl_expect(p, ")") ? mote_glsl_count_points(p, name->where) : NULL;

    const glsl_type *element = mote_glsl_indexed_type(value->type);
    if (!element)
        return PARSE_ERROR_NULL(p, name->where, "a %s has no length()", value->type->name);
    if (!mote_glsl_expect(p, ")"))
        return NULL;
    return mote_glsl_literal(p, name->where, SCALAR_INT, value->type->size / element->size);
}

// postfix = primary ("[" sequence "]" | "." member | "++" | "--")*
static expression *parse_postfix(parser *p) {
    expression *value = parse_primary(p);
    while (value) {
        const token *sign = p->at.next;
        if (accept(p, "[")) {
            expression *index = mote_glsl_parse_sequence(p);
            value = index && mote_glsl_expect(p, "]") ? mote_glsl_index(p, value, index) : NULL;
        } else if (accept(p, ".")) {
            value = parse_member(p, value);
        } else if (accept(p, "++") || accept(p, "--")) {
            value = increment(p, sign, value);
            if (value)
                value->kind = EXPRESSION_POSTFIX;
        } else {
            break;
        }
    }
    return value;
}

// unary = ("+" | "-" | "!" | "~" | "++" | "--") unary | postfix
static expression *parse_unary(parser *p) {
    const token *sign = p->at.next;
    bool increments = accept(p, "++") || accept(p, "--");
    if (!increments && !accept(p, "+") && !accept(p, "-") && !accept(p, "!") && !accept(p, "~"))
        return parse_postfix(p);
    if (!mote_glsl_enter(p))
        return NULL;

    expression *operand = mote_glsl_leave(p, parse_unary(p));
    return increments ? increment(p, sign, operand) : mote_glsl_unary(p, sign, operand);
}

static bool is_whole_number(const expression *value) {
    return value->is_constant && is_integer(value->type) && value->type->size == 1;
}

// Whoever writes 1/2 as a value means a half, and not GLSL's 0. Nor is 1/n meant to be 0.
static expression *keep_fraction(parser *p, expression *dividend, const expression *divisor) {
    if (!divisor || !is_whole_number(dividend) || !is_integer(divisor->type))
        return dividend;

    int64_t a, b = 0;
    if (!mote_glsl_constant_integer(p, dividend, &a) ||
        (is_whole_number(divisor) && !mote_glsl_constant_integer(p, divisor, &b)))
        return NULL;
    if (is_whole_number(divisor) ? b != 0 && a % b == 0 : a != 1)
        return dividend;
    return mote_glsl_convert(p, dividend, vector_type(SCALAR_FLOAT, 1));
}

// binary = unary (operator unary)*, by precedence
static expression *parse_binary(parser *p, int min_precedence) {
    expression *left = parse_unary(p);
    while (left && p->at.next->kind == TOKEN_SYMBOL) {
        const glsl_operator *op = mote_glsl_operator(p->at.next->text);
        if (!op || op->precedence < min_precedence)
            break;

        source_location where = p->at.next++->where;
        expression *right = parse_binary(p, op->precedence + 1);
        if (p->is_lone_expression && !p->at.in_library && same_text(op->text, "/"))
            left = keep_fraction(p, left, right);
        left = mote_glsl_binary(p, where, op, left, right);
    }
    return left;
}

// assignment = binary ["?" sequence ":" assignment | ("=" | "+=" | ...) assignment]
static expression *parse_after_binary(parser *p, expression *left) {
    if (!left || p->at.next->kind != TOKEN_SYMBOL)
        return left;

    source_location where = p->at.next->where;
    if (accept(p, "?")) {
        expression *chosen = mote_glsl_parse_sequence(p);
        if (!chosen || !mote_glsl_expect(p, ":"))
            return NULL;
        return mote_glsl_conditional(p, where, left, chosen, mote_glsl_parse_assignment(p));
    }

    const glsl_operator *op = mote_glsl_assignment_operator(p->at.next->text);
    if (!op && !peek(p, "="))
        return left;

    p->at.next++;
    return mote_glsl_assign(p, where, op, left, mote_glsl_parse_assignment(p));
}

expression *mote_glsl_parse_assignment(parser *p) {
    if (!mote_glsl_enter(p))
        return NULL;
    return mote_glsl_leave(p, parse_after_binary(p, parse_binary(p, 0)));
}

// sequence = assignment ("," assignment)*
expression *mote_glsl_parse_sequence(parser *p) {
    expression *first = mote_glsl_parse_assignment(p);
    while (first && accept(p, ",")) {
        expression *second = mote_glsl_parse_assignment(p);
        if (!second)
            return NULL;
        first = mote_glsl_node(p, (expression){.kind = EXPRESSION_SEQUENCE,
                                               .type = second->type,
                                               .where = second->where,
                                               .a = first,
                                               .b = second});
    }
    return first;
}
