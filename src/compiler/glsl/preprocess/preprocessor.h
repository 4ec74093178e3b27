// The preprocessor's state, and the functions that this folder's files share.
//
// A function that fails reports to the arena's error and returns false.
#pragma once

#include "compiler/glsl/preprocess/token.h"

// Tokens from `at` up to `end`.
typedef struct token_span {
    const token *at;
    const token *end;
} token_span;

typedef struct macro {
    const char *name;
    bool takes_arguments;
    bool is_expanding;
    LIST(const char *) parameters;
    token_span body;
} macro;

typedef struct preprocessor {
    arena *memory;
    const glsl_environment *environment;
    token_list *output;
    LIST(macro *) macros;
    LIST(source_location) includes; // those that are open
    LIST(const source *) once;      // the texts that said #pragma once
    int line_shift;                 // what #line adds to __LINE__
    int nesting;
    int work; // tokens handled so far
} preprocessor;

// macros.c

macro *mote_glsl_find_macro(const preprocessor *p, const char *name);

// `line` is what follows #define or #undef.
bool mote_glsl_define(preprocessor *p, token_span line);
bool mote_glsl_undefine(preprocessor *p, token_span line);

// Appends the tokens, with their macros expanded.
bool mote_glsl_expand(preprocessor *p, token_span input, token_list *output);

// Counts tokens against the limit that stops a runaway expansion.
bool mote_glsl_count_tokens(preprocessor *p, int tokens, source_location where);

// condition.c

// The value of the integer expression after an #if, #elif or #line.
bool mote_glsl_condition(preprocessor *p, token_span line, int32_t *value);

static inline token_span span_of(token_list tokens) {
    return (token_span){tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items};
}

static inline bool starts_with(token_span span, const char *text) {
    return span.at < span.end && token_is(span.at, text);
}

static inline bool starts_with_name(token_span span) {
    return span.at < span.end && span.at->kind == TOKEN_NAME;
}

static inline int line_of(preprocessor *p, source_location where) {
    int line = 1;
    p->environment->effort->spent += (int64_t)where.offset * EFFORT_VALUE;
    for (size_t i = 0; i < where.offset; i++)
        line += where.source->text[i] == '\n';
    return line;
}
