// The grammar of expressions.
#include "glsl/parser.h"

#define INPUT_PREFIX "TDIn_"

// arguments = "(" [assignment ("," assignment)*] ")"
static bool parse_arguments(parser *p, expression_list *arguments) {
    if (!mote_glsl_expect(p, "("))
        return false;
    if (accept(p, ")"))
        return true;

    do {
        expression *argument = mote_glsl_parse_assignment(p);
        if (!argument || !PUSH(p->memory, *arguments, argument))
            return false;
    } while (accept(p, ","));
    return mote_glsl_expect(p, ")");
}

static expression *unknown_attribute(parser *p, const token *name, size_t prefix) {
    suggestion search = {.wrong = name->text + prefix};
    for (int i = 0; i < p->environment->external_count; i++)
        if (p->environment->externals[i].storage == STORAGE_ATTRIBUTE)
            mote_suggest(&search, p->environment->externals[i].name);

    place where = {name->where.source, name->where.offset + prefix};
    return REFUSE(p, where, "no attribute \"%s\"%s", search.wrong,
                  search.nearest ? mote_suggestion_hint(&search)
                                 : "; declare it under the system's `attributes:`");
}

// input = "TDIn_" attribute "(" [0 "," row] ")"
static expression *read_input(parser *p, const token *name, expression_list arguments) {
    size_t prefix = strlen(INPUT_PREFIX);
    const glsl_external *attribute = mote_glsl_find_external(p, name->text + prefix);
    if (!attribute || attribute->storage != STORAGE_ATTRIBUTE)
        return unknown_attribute(p, name, prefix);

    expression input = {.kind = EXPRESSION_INPUT, .type = attribute->type, .where = name->where};
    if (arguments.count == 2) {
        int64_t number;
        if (!mote_glsl_constant_integer(p, arguments.items[0], &number))
            return NULL;
        if (number != 0)
            return REFUSE(p, arguments.items[0]->where, "the only input is 0, this system");

        input.a = mote_glsl_convert(p, arguments.items[1], vector_type(SCALAR_UINT, 1));
        if (!input.a)
            return NULL;
    } else if (arguments.count != 0) {
        return REFUSE(p, name->where, "%s takes no arguments, or an input and a row", name->text);
    }

    input.variable = mote_glsl_use_external(p, attribute, name->where);
    return input.variable ? mote_glsl_node(p, input) : NULL;
}

// call = name arguments
static expression *parse_call(parser *p, const token *name) {
    expression_list arguments = {0};
    if (!parse_arguments(p, &arguments))
        return NULL;

    if (strncmp(name->text, INPUT_PREFIX, strlen(INPUT_PREFIX)) == 0 &&
        !mote_glsl_find(p, name->text))
        return read_input(p, name, arguments);
    return mote_glsl_call(p, name, arguments);
}

// variable = name | attribute "[" row "]"
static expression *parse_variable(parser *p, const token *name) {
    const symbol *declared = mote_glsl_find(p, name->text);
    if (declared && declared->function)
        return REFUSE(p, name->where, "\"%s\" is a function; call it with ( )", name->text);

    const glsl_external *external = mote_glsl_find_external(p, name->text);
    if (!declared && !external) {
        mote_glsl_unknown_name(p, name, p->at.next->kind == TOKEN_NAME ? "type" : "variable");
        return NULL;
    }

    glsl_variable *variable =
        declared ? declared->variable : mote_glsl_use_external(p, external, name->where);
    if (!variable)
        return NULL;

    variable->is_used = true;
    expression node = {.kind = EXPRESSION_VARIABLE,
                       .type = variable->type,
                       .where = name->where,
                       .variable = variable};
    if (variable->storage == STORAGE_ATTRIBUTE && accept(p, "[")) {
        node.kind = EXPRESSION_OWN_ROW;
        node.a = mote_glsl_convert(p, mote_glsl_parse_sequence(p), vector_type(SCALAR_UINT, 1));
        if (!node.a || !mote_glsl_expect(p, "]"))
            return NULL;
    }
    return mote_glsl_node(p, node);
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

    const glsl_type *element = mote_glsl_indexed_type(value->type);
    if (!element)
        return REFUSE(p, name->where, "a %s has no length()", value->type->name);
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
    if (!mote_glsl_descend(p))
        return NULL;

    expression *operand = mote_glsl_ascend(p, parse_unary(p));
    return increments ? increment(p, sign, operand) : mote_glsl_unary(p, sign, operand);
}

// binary = unary (operator unary)*, by precedence
static expression *parse_binary(parser *p, int least_precedence) {
    expression *left = parse_unary(p);
    while (left && p->at.next->kind == TOKEN_SYMBOL) {
        const glsl_operator *op = mote_glsl_operator(p->at.next->text);
        if (!op || op->precedence < least_precedence)
            break;

        place where = p->at.next++->where;
        left = mote_glsl_binary(p, where, op, left, parse_binary(p, op->precedence + 1));
    }
    return left;
}

// assignment = binary ["?" sequence ":" assignment | ("=" | "+=" | ...) assignment]
static expression *parse_after_binary(parser *p, expression *left) {
    if (!left || p->at.next->kind != TOKEN_SYMBOL)
        return left;

    place where = p->at.next->where;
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
    if (!mote_glsl_descend(p))
        return NULL;
    return mote_glsl_ascend(p, parse_after_binary(p, parse_binary(p, 0)));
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
