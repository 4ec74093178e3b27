// The grammar of switch.
#include "compiler/glsl/parse/parser.h"

typedef struct switch_parser {
    parser *p;
    statement *node;
    statement **next_case;
    statement **next_item; // in the last case; NULL before the first
    statement **next_declaration;
} switch_parser;

static bool read_label_value(switch_parser *s, statement *label) {
    parser *p = s->p;
    int64_t value;
    if (!mote_glsl_constant_integer(p, mote_glsl_parse_sequence(p), &value))
        return false;

    label->value = mote_glsl_literal(p, label->where, SCALAR_INT, (uint32_t)value);
    return label->value != NULL;
}

// label = ("case" constant | "default") ":"
static bool parse_label(switch_parser *s) {
    parser *p = s->p;
    const token *word = p->at.next++;
    statement *label = NEW(p->memory, statement);
    if (!label)
        return false;

    *label = (statement){.kind = STATEMENT_BLOCK, .where = word->where};
    if (token_is(word, "case") && !read_label_value(s, label))
        return false;

    for (const statement *other = s->node->body; other; other = other->next) {
        count_search(p, 1);
        if (label->value ? other->value && other->value->bits == label->value->bits : !other->value)
            return PARSE_ERROR(p, word->where, "this switch already has this %s", word->text);
    }

    *s->next_case = label;
    s->next_case = &label->next;
    s->next_item = &label->body;
    return mote_glsl_expect(p, ":");
}

// A variable of one case is in scope in those after it. So it is declared before the switch, and
// its declaration becomes an assignment.
static bool hoist(switch_parser *s, statement *declaration) {
    parser *p = s->p;
    glsl_variable *variable = declaration->variable;
    statement *hoisted = NEW(p->memory, statement);
    if (!hoisted)
        return false;

    *hoisted = (statement){.kind = STATEMENT_DECLARATION, .variable = variable};
    *s->next_declaration = hoisted;
    s->next_declaration = &hoisted->next;
    declaration->kind = STATEMENT_BLOCK;
    if (!variable->initializer || variable->is_constant)
        return true;

    expression node = {
        .kind = EXPRESSION_VARIABLE, .type = variable->type, .where = variable->where};
    expression assignment = node;
    node.variable = variable;
    assignment.kind = EXPRESSION_ASSIGN;
    assignment.a = mote_glsl_node(p, node);
    assignment.b = variable->initializer;

    variable->initializer = NULL;
    variable->written_at = variable->where;
    declaration->kind = STATEMENT_EXPRESSION;
    declaration->value = assignment.a ? mote_glsl_node(p, assignment) : NULL;
    return declaration->value != NULL;
}

static bool parse_case_item(switch_parser *s) {
    parser *p = s->p;
    statement **first = s->next_item;
    if (!first || p->at.next->kind == TOKEN_END)
        return mote_glsl_unexpected(p, first ? "\"}\"" : "\"case\"");
    if (!mote_glsl_parse_item(p, &s->next_item))
        return false;

    for (statement *item = *first; item; item = item->next)
        if (item->kind == STATEMENT_DECLARATION && !hoist(s, item))
            return false;
    return true;
}

// switch = "switch" "(" sequence ")" "{" (label | item)* "}"
statement *mote_glsl_parse_switch(parser *p) {
    statement *block = NEW(p->memory, statement);
    statement *node = NEW(p->memory, statement);
    source_location where = p->at.next[-1].where;
    if (!block || !node || !mote_glsl_expect(p, "("))
        return NULL;

    *block = (statement){.kind = STATEMENT_BLOCK, .where = where};
    *node =
        (statement){.kind = STATEMENT_SWITCH, .where = where, .value = mote_glsl_parse_sequence(p)};
    if (!node->value || !mote_glsl_expect(p, ")") || !mote_glsl_expect(p, "{"))
        return NULL;
    if (!is_integer(node->value->type) || node->value->type->size != 1)
        return PARSE_ERROR_NULL(p, node->value->where, "a switch takes an int or a uint, not %s",
                                node->value->type->name);

    switch_parser s = {p, node, &node->body, NULL, &block->body};
    p->at.switches++;
    while (!accept(p, "}"))
        if (!(peek(p, "case") || peek(p, "default") ? parse_label(&s) : parse_case_item(&s)))
            return NULL;
    p->at.switches--;

    *s.next_declaration = node;
    return block;
}
