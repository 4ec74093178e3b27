// The grammar of statements.
#include "compiler/glsl/parse/parser.h"

static statement *parse_statement(parser *p);

static statement *new_statement(parser *p, statement node) {
    statement *added = NEW(p->memory, statement);
    if (added)
        *added = node;
    return added;
}

static statement *in_new_scope(parser *p, statement *(*parse)(parser *p)) {
    if (!mote_glsl_enter(p))
        return NULL;

    symbol *outer = p->at.symbols;
    p->at.scope++;
    statement *parsed = parse(p);
    p->at.scope--;
    p->at.symbols = outer;
    return mote_glsl_leave(p, parsed);
}

// item = declaration | statement
bool mote_glsl_parse_item(parser *p, statement ***end) {
    if (mote_glsl_starts_declaration(p))
        return mote_glsl_parse_local(p, end);

    **end = parse_statement(p);
    if (!**end)
        return false;
    *end = &(**end)->next;
    return true;
}

// body = item* "}"
statement *mote_glsl_parse_body(parser *p) {
    statement block = {.kind = STATEMENT_BLOCK, .where = p->at.next[-1].where};
    statement **end = &block.body;
    while (!accept(p, "}")) {
        if (p->at.next->kind == TOKEN_END)
            return PARSE_ERROR_NULL(p, block.where, "this \"{\" is never closed");
        if (!mote_glsl_parse_item(p, &end))
            return NULL;
    }
    return new_statement(p, block);
}

// The arm of an `if`, or a loop's body.
static statement *parse_lone_item(parser *p) {
    statement block = {.kind = STATEMENT_BLOCK, .where = p->at.next->where};
    statement **end = &block.body;
    return mote_glsl_parse_item(p, &end) ? new_statement(p, block) : NULL;
}

// The body of a `for` or a `while` shares the scope of what its heading declares.
static bool parse_loop_body(parser *p, statement *loop) {
    loop->number = p->shader->loop_count++;
    p->at.loops++;
    if (loop->kind != STATEMENT_DO && accept(p, "{"))
        loop->body = mote_glsl_parse_body(p);
    else
        loop->body = in_new_scope(p, parse_lone_item);
    p->at.loops--;
    return loop->body != NULL;
}

static expression *parse_condition(parser *p) {
    return mote_glsl_convert(p, mote_glsl_parse_sequence(p), vector_type(SCALAR_BOOL, 1));
}

// test = "(" condition ")"
static expression *parse_test(parser *p) {
    expression *condition = mote_glsl_expect(p, "(") ? parse_condition(p) : NULL;
    return condition && mote_glsl_expect(p, ")") ? condition : NULL;
}

// if = "if" test item ["else" item]
static statement *parse_if(parser *p, source_location where) {
    statement node = {.kind = STATEMENT_IF, .where = where, .value = parse_test(p)};
    node.body = node.value ? in_new_scope(p, parse_lone_item) : NULL;
    if (!node.body)
        return NULL;

    if (accept(p, "else")) {
        node.otherwise = in_new_scope(p, parse_lone_item);
        if (!node.otherwise)
            return NULL;
    }
    return new_statement(p, node);
}

// loop-condition = condition | "bool" name "=" assignment
//
// A variable that it declares goes before the loop, and the condition assigns to it.
static expression *parse_loop_condition(parser *p, statement ***end) {
    if (!peek(p, "bool") || p->at.next[1].kind != TOKEN_NAME || !token_is(p->at.next + 2, "="))
        return parse_condition(p);

    const token *name = ++p->at.next;
    glsl_variable *variable =
        mote_glsl_new_variable(p, name->text, vector_type(SCALAR_BOOL, 1), name->where);
    **end = new_statement(p, (statement){.kind = STATEMENT_DECLARATION, .variable = variable});
    if (!variable || !**end || !mote_glsl_declare(p, name, (symbol){.variable = variable}))
        return NULL;

    *end = &(**end)->next;
    return mote_glsl_parse_assignment(p);
}

// search = "neighbours" "(" [assignment ","] assignment ")"
//
// Returns the radius.
static expression *parse_search(parser *p) {
    source_location where = p->at.next->where;
    if (!mote_glsl_expect(p, "neighbours") || !mote_glsl_expect(p, "("))
        return NULL;

    int input = 0;
    expression *last = mote_glsl_parse_assignment(p);
    if (last && accept(p, ","))
        last = mote_glsl_read_input_number(p, last, &input) ? mote_glsl_parse_assignment(p) : NULL;
    if (!last || !mote_glsl_expect(p, ")"))
        return NULL;

    glsl_shader *shader = p->shader;
    if (shader->searches_at.source && shader->searched_input != input)
        return PARSE_ERROR_NULL(p, where,
                                "a kernel searches one input, and this one already searches input "
                                "%d; put this loop in a kernel of its own",
                                shader->searched_input);

    shader->searches_at = where;
    shader->searched_input = input;
    return mote_glsl_convert(p, last, vector_type(SCALAR_FLOAT, 1));
}

// neighbours = ("uint" | "int") name ":" search ")" item
static statement *parse_neighbours(parser *p, source_location where) {
    const token *name = p->at.next + 1;
    if (!peek(p, "uint") && !peek(p, "int"))
        return PARSE_ERROR_NULL(p, p->at.next->where, "a neighbour is a row, so declare a uint");

    const glsl_type *type = mote_glsl_named_type(p->at.next->text);
    p->at.next += 3;
    statement loop = {.kind = STATEMENT_NEIGHBOURS,
                      .where = where,
                      .value = parse_search(p),
                      .variable = mote_glsl_new_variable(p, name->text, type, name->where)};
    bool is_parsed = loop.value && loop.variable && mote_glsl_expect(p, ")") &&
                     mote_glsl_declare(p, name, (symbol){.variable = loop.variable}) &&
                     parse_loop_body(p, &loop);
    return is_parsed ? new_statement(p, loop) : NULL;
}

// for = "for" "(" (neighbours | item [loop-condition] ";" [sequence] ")" item)
static statement *parse_for(parser *p) {
    statement block = {.kind = STATEMENT_BLOCK, .where = p->at.next[-1].where};
    statement loop = {.kind = STATEMENT_FOR, .where = block.where};
    statement **end = &block.body;
    if (!mote_glsl_expect(p, "("))
        return NULL;

    const token *next = p->at.next;
    if (next[0].kind == TOKEN_NAME && next[1].kind == TOKEN_NAME && token_is(next + 2, ":"))
        return parse_neighbours(p, loop.where);
    if (!mote_glsl_parse_item(p, &end))
        return NULL;

    if (!accept(p, ";")) {
        loop.value = parse_loop_condition(p, &end);
        if (!loop.value || !mote_glsl_expect(p, ";"))
            return NULL;
    }
    if (!accept(p, ")")) {
        loop.step = mote_glsl_parse_sequence(p);
        if (!loop.step || !mote_glsl_expect(p, ")"))
            return NULL;
    }

    *end = parse_loop_body(p, &loop) ? new_statement(p, loop) : NULL;
    return *end ? new_statement(p, block) : NULL;
}

// while = "while" "(" loop-condition ")" item
static statement *parse_while(parser *p) {
    statement block = {.kind = STATEMENT_BLOCK, .where = p->at.next[-1].where};
    statement loop = {.kind = STATEMENT_FOR, .where = block.where};
    statement **end = &block.body;
    loop.value = mote_glsl_expect(p, "(") ? parse_loop_condition(p, &end) : NULL;
    if (!loop.value || !mote_glsl_expect(p, ")") || !parse_loop_body(p, &loop))
        return NULL;

    *end = new_statement(p, loop);
    return *end ? new_statement(p, block) : NULL;
}

// do = "do" item "while" test ";"
static statement *parse_do(parser *p, source_location where) {
    statement loop = {.kind = STATEMENT_DO, .where = where};
    loop.value = parse_loop_body(p, &loop) && mote_glsl_expect(p, "while") ? parse_test(p) : NULL;
    return loop.value && mote_glsl_expect(p, ";") ? new_statement(p, loop) : NULL;
}

// jump = ("break" | "continue") ";"
static statement *parse_jump(parser *p, const token *word, statement_kind kind) {
    if (p->at.loops == 0 && (kind == STATEMENT_CONTINUE || p->at.switches == 0))
        return PARSE_ERROR_NULL(p, word->where, "this \"%s\" is outside any loop", word->text);
    if (!mote_glsl_expect(p, ";"))
        return NULL;
    return new_statement(p, (statement){.kind = kind, .where = word->where});
}

// return = "return" [sequence] ";"
static statement *parse_return(parser *p, source_location where) {
    const function *from = p->at.function;
    statement node = {.kind = STATEMENT_RETURN, .where = where};
    if (peek(p, ";") != (from->result->kind == TYPE_VOID))
        return PARSE_ERROR_NULL(p, where, "\"%s\" returns %s", from->name, from->result->name);

    p->at.has_returned = true;
    if (!peek(p, ";")) {
        node.value = mote_glsl_convert(p, mote_glsl_parse_sequence(p), from->result);
        if (!node.value)
            return NULL;
    }
    return mote_glsl_expect(p, ";") ? new_statement(p, node) : NULL;
}

// statement = "{" body | if | for | while | do | switch | jump | return | [sequence] ";"
static statement *parse_statement(parser *p) {
    const token *first = p->at.next;
    if (accept(p, "{"))
        return in_new_scope(p, mote_glsl_parse_body);
    if (accept(p, "if"))
        return parse_if(p, first->where);
    if (accept(p, "for"))
        return in_new_scope(p, parse_for);
    if (accept(p, "while"))
        return in_new_scope(p, parse_while);
    if (accept(p, "switch"))
        return in_new_scope(p, mote_glsl_parse_switch);
    if (accept(p, "do"))
        return parse_do(p, first->where);
    if (accept(p, "break"))
        return parse_jump(p, first, STATEMENT_BREAK);
    if (accept(p, "continue"))
        return parse_jump(p, first, STATEMENT_CONTINUE);
    if (accept(p, "return"))
        return parse_return(p, first->where);
    if (accept(p, ";"))
        return new_statement(p, (statement){.kind = STATEMENT_BLOCK, .where = first->where});

    statement node = {
        .kind = STATEMENT_EXPRESSION, .where = first->where, .value = mote_glsl_parse_sequence(p)};
    return node.value && mote_glsl_expect(p, ";") ? new_statement(p, node) : NULL;
}
