// The parser's entry points, and its handling of tokens and names.
#include "compiler/glsl/parse/parser.h"

static const char *const keywords[] = {"if",     "else",  "for",     "while",  "do",
                                       "switch", "case",  "default", "break",  "continue",
                                       "return", "const", "uniform", "struct", "layout",
                                       "in",     "out",   "inout",   "true",   "false"};

static bool is_keyword(const token *name) {
    for (int i = 0; i < COUNT_OF(keywords); i++)
        if (token_is(name, keywords[i]))
            return true;
    return mote_glsl_named_type(name->text) != NULL;
}

bool mote_glsl_unexpected(parser *p, const char *wanted) {
    const token *found = p->at.next;
    if (found->kind == TOKEN_END)
        return PARSE_ERROR(p, found->where, "expected %s, but the code ends here", wanted);
    return PARSE_ERROR(p, found->where, "expected %s, not \"%s\"", wanted, found->text);
}

bool mote_glsl_expect(parser *p, const char *text) {
    if (accept(p, text))
        return true;

    // What is missing at the end of a line is shown there, and not on the next.
    if (p->at.next->starts_line) {
        const token *last = p->at.next - 1;
        source_location after = {last->where.source, last->where.offset + strlen(last->text)};
        return PARSE_ERROR(p, after, "expected \"%s\"", text);
    }
    return PARSE_ERROR(p, p->at.next->where, "expected \"%s\", not \"%s\"", text, p->at.next->text);
}

const token *mote_glsl_expect_name(parser *p) {
    if (p->at.next->kind == TOKEN_NAME && !is_keyword(p->at.next))
        return p->at.next++;

    mote_glsl_unexpected(p, "a name");
    return NULL;
}

bool mote_glsl_enter(parser *p) {
    if (++p->nesting > MAX_NESTING)
        return LIMIT_ERROR(p, p->at.next->where, "this nests more than %d deep", MAX_NESTING);
    return true;
}

void *mote_glsl_leave(parser *p, void *result) {
    p->nesting--;
    return result;
}

const symbol *mote_glsl_find(const parser *p, const char *name) {
    const symbol *found = p->at.symbols;
    for (; found && !same_text(found->name, name); found = found->previous)
        count_search(p, 1);
    return found;
}

bool mote_glsl_declare(parser *p, const token *name, symbol meaning) {
    const symbol *earlier = mote_glsl_find(p, name->text);
    if (earlier && earlier->scope == p->at.scope && !(earlier->function && meaning.function))
        return PARSE_ERROR(p, name->where, "\"%s\" is already declared here", name->text);

    symbol *added = spend_node(p, name->where) ? NEW(p->memory, symbol) : NULL;
    if (!added)
        return false;

    *added = meaning;
    added->name = name->text;
    added->scope = p->at.scope;
    added->previous = p->at.symbols;
    p->at.symbols = added;
    return true;
}

glsl_variable *mote_glsl_new_variable(parser *p, const char *name, const glsl_type *type,
                                      source_location where) {
    glsl_variable *variable = NEW(p->memory, glsl_variable);
    if (variable)
        *variable = (glsl_variable){
            .name = name, .type = type, .where = where, .number = p->shader->variable_count++};
    return variable;
}

const glsl_type *mote_glsl_find_type(const parser *p, const char *name) {
    const glsl_type *type = mote_glsl_named_type(name);
    if (!type && p->at.in_library)
        type = mote_glsl_generic_type(name, p->at.variant);
    if (p->at.in_library && same_text(name, "_dimensions"))
        type = p->dimensions;
    if (type)
        return type;

    const symbol *found = mote_glsl_find(p, name);
    return found ? found->type : NULL;
}

const glsl_external *mote_glsl_find_external(const parser *p, const char *name) {
    count_search(p, p->environment->external_count);
    for (int i = 0; i < p->environment->external_count; i++)
        if (p->environment->externals[i].input == 0 &&
            same_text(p->environment->externals[i].name, name))
            return &p->environment->externals[i];
    return NULL;
}

glsl_variable *mote_glsl_use_external(parser *p, const glsl_external *external,
                                      source_location where) {
    count_search(p, p->shader->globals.count);
    for (int i = 0; i < p->shader->globals.count; i++) {
        glsl_variable *known = p->shader->globals.items[i];
        if (known->storage == external->storage && known->handle == external->handle &&
            known->input == external->input)
            return known;
    }

    glsl_variable *variable = mote_glsl_new_variable(p, external->name, external->type, where);
    if (!variable || !PUSH(p->memory, p->shader->globals, variable))
        return NULL;

    variable->storage = external->storage;
    variable->handle = external->handle;
    variable->input = external->input;
    variable->read_only = external->read_only;
    variable->is_used = true;
    return variable;
}

bool mote_glsl_unknown_name(parser *p, const token *name, const char *expected) {
    if (!mote_glsl_check_supported(p, name))
        return false;
    if (is_keyword(name))
        return PARSE_ERROR(p, name->where, "\"%s\" cannot stand here", name->text);

    suggestion search = {.wrong = name->text};
    bool is_called = token_is(name + 1, "(");
    for (const symbol *known = p->at.symbols; known; known = known->previous)
        if (is_called ? !known->variable : !known->function)
            mote_suggest(&search, known->name);
    for (int i = 0; !is_called && i < p->environment->external_count; i++)
        if (p->environment->externals[i].input == 0)
            mote_suggest(&search, p->environment->externals[i].name);
    if (is_called && !mote_glsl_suggest_builtins(p, &search))
        return false;
    for (int i = 0; mote_glsl_builtin_type(i); i++)
        mote_suggest(&search, mote_glsl_builtin_type(i)->name);
    for (int i = 0; i < COUNT_OF(keywords); i++)
        mote_suggest(&search, keywords[i]);

    const char *hint = mote_suggestion_hint(&search);
    if (!token_is(name + 1, "["))
        return PARSE_ERROR(p, name->where, "no %s \"%s\"%s", expected, name->text, hint);
    return PARSE_ERROR(p, name->where,
                       "no %s \"%s\"%s If it is an attribute, declare it under the system's "
                       "`attributes:`, as in {%s: float}",
                       expected, name->text, search.nearest ? hint : ".", name->text);
}

static bool begin(parser *p, arena *memory, const source *text,
                  const glsl_environment *environment) {
    token_list tokens = {0};
    *p = (parser){.memory = memory,
                  .library_tokens = {.context = memory->context, .error = memory->error},
                  .environment = environment,
                  .shader = NEW(memory, glsl_shader)};
    p->dimensions = mote_glsl_array_type(memory, vector_type(SCALAR_UINT, 1),
                                         MAX(environment->dimension_count, 1));
    if (!p->shader || !p->dimensions || !mote_glsl_preprocess(memory, text, environment, &tokens))
        return false;

    p->at.next = tokens.items;
    return true;
}

// shader = global*
static glsl_shader *parse_shader(parser *p, const source *text) {
    while (p->at.next->kind != TOKEN_END)
        if (!mote_glsl_parse_global(p))
            return NULL;

    const symbol *entry = mote_glsl_find(p, "main");
    if (!entry || !entry->function || !entry->function->body)
        return PARSE_ERROR_NULL(p, ((source_location){text, 0}),
                                "this kernel has no \"void main()\"");
    if (entry->function->parameters.count > 0 || entry->function->result->kind != TYPE_VOID)
        return PARSE_ERROR_NULL(p, entry->function->where,
                                "main must be declared as \"void main()\"");

    p->shader->main = entry->function;
    return mote_glsl_check_recursion(p) ? p->shader : NULL;
}

static glsl_shader *parse_lone_expression(parser *p, const glsl_type *type) {
    p->is_lone_expression = true;
    expression *result = mote_glsl_parse_assignment(p);
    if (result && p->at.next->kind != TOKEN_END) {
        mote_glsl_unexpected(p, "the end of the expression");
        return NULL;
    }
    if (type)
        result = mote_glsl_convert(p, result, type);
    if (!result)
        return NULL;

    for (int i = 0; i < p->shader->globals.count; i++) {
        const glsl_variable *variable = p->shader->globals.items[i];
        if (variable->written_at.source)
            return PARSE_ERROR_NULL(p, variable->written_at,
                                    "an expression cannot change \"%s\"; a kernel can",
                                    variable->name);
    }

    if (p->shader->raised_at.source)
        return PARSE_ERROR_NULL(p, p->shader->raised_at,
                                "an expression cannot raise an event; a kernel can");

    p->shader->result = result;
    p->shader->result_type = result->type;
    return p->shader;
}

glsl_shader *mote_glsl_parse(arena *memory, const source *text,
                             const glsl_environment *environment) {
    parser p;
    glsl_shader *shader = begin(&p, memory, text, environment) ? parse_shader(&p, text) : NULL;
    mote_arena_release(&p.library_tokens);
    return shader;
}

glsl_shader *mote_glsl_parse_expression(arena *memory, const source *text,
                                        const glsl_environment *environment,
                                        const glsl_type *type) {
    parser p;
    glsl_shader *shader =
        begin(&p, memory, text, environment) ? parse_lone_expression(&p, type) : NULL;
    mote_arena_release(&p.library_tokens);
    return shader;
}
