// The preprocessor: carries out directives, and passes the other tokens on.
#include "glsl/token.h"

#define MAX_INCLUDE_DEPTH 32

typedef struct preprocessor {
    arena *memory;
    const glsl_environment *environment;
    token_list *output;
    int depth;
} preprocessor;

static bool process(preprocessor *p, const source *text, token *end);

static bool include(preprocessor *p, const token *directive) {
    const token *name = directive + 1;
    if (name->kind != TOKEN_STRING || name->starts_line || !name[1].starts_line)
        return FAIL_AT(p->memory->error, directive->where, "expected #include \"file\"");
    if (p->depth == MAX_INCLUDE_DEPTH)
        return FAIL_AT(p->memory->error, name->where,
                       "includes nest more than %d deep; does \"%s\" include itself?",
                       MAX_INCLUDE_DEPTH, name->text);

    const source *text = p->environment->include(p->environment->user, name->text, name->where);
    token end;
    return text && process(p, text, &end);
}

static bool carry_out(preprocessor *p, const token *directive) {
    if (directive->starts_line || token_is(directive, "version") ||
        token_is(directive, "extension") || token_is(directive, "pragma"))
        return true;
    if (token_is(directive, "include"))
        return include(p, directive);
    return FAIL_AT(p->memory->error, directive->where, "kernels have no #%s", directive->text);
}

static bool process(preprocessor *p, const source *text, token *end) {
    token_list tokens = {0};
    if (!mote_glsl_lex(p->memory, text, &tokens))
        return false;

    p->depth++;
    const token *at = tokens.items;
    while (at->kind != TOKEN_END) {
        if (at->starts_line && token_is(at, "#")) {
            if (!carry_out(p, ++at))
                return false;
            while (!at->starts_line)
                at++;
        } else if (at->kind == TOKEN_INVALID) {
            return FAIL_AT(p->memory->error, at->where, "GLSL has no use for the character %s",
                           at->text);
        } else if (!PUSH(p->memory, *p->output, *at++)) {
            return false;
        }
    }

    p->depth--;
    *end = *at;
    return true;
}

bool mote_glsl_preprocess(arena *memory, const source *text, const glsl_environment *environment,
                          token_list *tokens) {
    preprocessor p = {.memory = memory, .environment = environment, .output = tokens};
    token end;
    return process(&p, text, &end) && PUSH(memory, *tokens, end);
}
