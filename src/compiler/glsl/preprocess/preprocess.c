// The preprocessor: carries out directives, and expands the text between them.
#include "compiler/glsl/preprocess/preprocessor.h"

#define MAX_INCLUDE_DEPTH 32

#define PREDEFINED                \
    "#define MOTE 1\n"            \
    "#define __FILE__ 0\n"        \
    "#define __VERSION__ 460\n"   \
    "#define GL_core_profile 1\n" \
    "#define gl_GlobalInvocationID uvec3(TDIndex(), 0u, 0u)\n"

// From an #if to its #endif.
typedef struct conditional {
    source_location where;
    bool is_active;
    bool is_decided; // no later branch can be active
    bool had_else;
} conditional;

typedef LIST(conditional) conditional_stack;

static bool process(preprocessor *p, const source *text, token *end);

// One file can go by many paths, so texts are compared.
static bool same_source(const source *a, const source *b) {
    return a->length == b->length && same_text(a->text, b->text);
}

static bool is_once(const preprocessor *p, const source *text) {
    for (int i = 0; i < p->once.count; i++)
        if (same_source(p->once.items[i], text))
            return true;
    return false;
}

// name = string | "<" anything ">"
static const char *include_name(preprocessor *p, token_span line) {
    if (line.at + 1 == line.end && line.at->kind == TOKEN_STRING)
        return line.at->text;

    if (line.end - line.at < 3 || !token_is(line.at, "<") || !token_is(line.end - 1, ">")) {
        (void)PARSE_ERROR(p, line.at[-1].where, "expected #include \"file\"");
        return NULL;
    }

    size_t start = line.at->where.offset + 1;
    return mote_arena_text(p->memory, line.at->where.source->text + start,
                           line.end[-1].where.offset - start);
}

// Guarded files may include each other. There is a cycle only if one #include is reached twice.
static bool include(preprocessor *p, token_span line) {
    const char *name = include_name(p, line);
    if (!name)
        return false;

    source_location where = line.at->where;
    for (int i = 0; i < p->includes.count; i++)
        if (p->includes.items[i].offset == where.offset &&
            same_source(p->includes.items[i].source, where.source))
            return PARSE_ERROR(p, where, "\"%s\" includes itself, directly or through other files",
                               name);
    if (p->includes.count == MAX_INCLUDE_DEPTH)
        return LIMIT_ERROR(p, where, "includes nest more than %d deep", MAX_INCLUDE_DEPTH);

    const source *text = p->environment->include(p->environment->user, name, where);
    if (!text || !mote_spend_effort(p->environment->effort,
                                    EFFORT_START + (int64_t)text->length * EFFORT_BYTE, where))
        return false;
    if (is_once(p, text))
        return true;

    token end;
    if (!PUSH(p->memory, p->includes, where) || !process(p, text, &end))
        return false;
    p->includes.count--;
    return true;
}

static bool pragma(preprocessor *p, token_span line) {
    const source *last = p->once.count ? p->once.items[p->once.count - 1] : NULL;
    return !starts_with(line, "once") || last == line.at->where.source ||
           PUSH(p->memory, p->once, line.at->where.source);
}

static bool error(preprocessor *p, token_span line) {
    source_location where = line.at[-1].where;
    const char *text = where.source->text + where.offset;
    return PARSE_ERROR(p, where, "#%.*s", (int)strcspn(text, "\r\n"), text);
}

// Only __LINE__ follows this. Errors name the line that an editor shows.
static bool renumber(preprocessor *p, token_span line) {
    int32_t next = 0;
    if (line.end - line.at == 2)
        line.end--;
    if (!mote_glsl_condition(p, line, &next))
        return false;

    p->line_shift = (int)((uint32_t)next - 1 - (uint32_t)line_of(p, line.at->where));
    return true;
}

static const struct {
    const char *name;
    bool (*run)(preprocessor *p, token_span line); // NULL if there is nothing to do
} directives[] = {
    {"define", mote_glsl_define},
    {"undef", mote_glsl_undefine},
    {"include", include},
    {"pragma", pragma},
    {"error", error},
    {"line", renumber},
    {"version", NULL},
    {"extension", NULL},
};

static bool is_active(const conditional_stack *open) {
    return open->count == 0 || open->items[open->count - 1].is_active;
}

static bool enter_branch(preprocessor *p, conditional *block, const token *word, token_span line) {
    int32_t holds = true;
    block->is_active = false;
    if (block->is_decided)
        return true;

    if (token_is(word, "ifdef") || token_is(word, "ifndef")) {
        if (!starts_with_name(line) || line.at + 1 != line.end)
            return PARSE_ERROR(p, word->where, "expected one name after #%s", word->text);
        holds = (mote_glsl_find_macro(p, line.at->text) != NULL) == token_is(word, "ifdef");
    } else if (!token_is(word, "else") && !mote_glsl_condition(p, line, &holds)) {
        return false;
    }

    block->is_active = holds != 0;
    block->is_decided = block->is_active;
    return true;
}

static bool continue_conditional(preprocessor *p, conditional_stack *open, const token *word,
                                 token_span line) {
    if (open->count == 0)
        return PARSE_ERROR(p, word->where, "this #%s has no #if", word->text);
    if (token_is(word, "endif")) {
        open->count--;
        return true;
    }

    conditional *last = &open->items[open->count - 1];
    if (last->had_else)
        return PARSE_ERROR(p, word->where, "this #%s comes after the #else", word->text);

    last->had_else = token_is(word, "else");
    return enter_branch(p, last, word, line);
}

// `line` is what follows the "#".
static bool run_directive(preprocessor *p, conditional_stack *open, token_span line) {
    if (line.at == line.end)
        return true;

    const token *word = line.at++;
    if (token_is(word, "if") || token_is(word, "ifdef") || token_is(word, "ifndef")) {
        conditional opened = {.where = word->where, .is_decided = !is_active(open)};
        return enter_branch(p, &opened, word, line) && PUSH(p->memory, *open, opened);
    }
    if (token_is(word, "elif") || token_is(word, "else") || token_is(word, "endif"))
        return continue_conditional(p, open, word, line);
    if (!is_active(open))
        return true;

    for (int i = 0; i < COUNT_OF(directives); i++)
        if (token_is(word, directives[i].name))
            return !directives[i].run || directives[i].run(p, line);
    return PARSE_ERROR(p, word->where, "GLSL has no #%s", word->text);
}

static bool starts_directive(const token *at) {
    return at->starts_line && token_is(at, "#");
}

static bool process(preprocessor *p, const source *text, token *end) {
    token_list tokens = {0};
    conditional_stack open = {0};
    if (!mote_glsl_lex(p->memory, p->memory, p->environment->effort, text, &tokens) ||
        !mote_glsl_count_tokens(p, tokens.count, (source_location){text, 0}))
        return false;

    token_span run = {tokens.items, tokens.items};
    for (; run.at->kind != TOKEN_END; run.at = run.end) {
        bool is_directive = starts_directive(run.at);
        do
            run.end++;
        while (run.end->kind != TOKEN_END &&
               !(is_directive ? run.end->starts_line : starts_directive(run.end)));

        run.at += is_directive;
        if (!mote_glsl_count_tokens(p, 0, run.at->where))
            return false;
        if (is_directive ? !run_directive(p, &open, run)
                         : is_active(&open) && !mote_glsl_expand(p, run, p->output))
            return false;
    }

    *end = *run.at;
    return open.count == 0 ||
           PARSE_ERROR(p, open.items[open.count - 1].where, "this #if has no #endif");
}

bool mote_glsl_preprocess(arena *memory, const source *text, const glsl_environment *environment,
                          token_list *tokens) {
    static const source predefined = {
        .name = "built-in", .text = PREDEFINED, .length = sizeof PREDEFINED - 1};

    preprocessor p = {.memory = memory, .environment = environment, .output = tokens};
    token end;
    if (!process(&p, &predefined, &end) || !process(&p, text, &end))
        return false;

    for (int i = 0; i < tokens->count; i++)
        if (tokens->items[i].kind == TOKEN_INVALID)
            return PARSE_ERROR(&p, tokens->items[i].where, "GLSL has no use for the character %s",
                               tokens->items[i].text);
    return PUSH(memory, *tokens, end);
}
