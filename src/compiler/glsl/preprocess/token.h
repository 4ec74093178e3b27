// Tokens, before and after preprocessing.
#pragma once

#include "compiler/glsl/glsl.h"

#define MAX_NESTING 200 // of anything that the front end handles by recursion
#define MAX_TOKENS 1000000
#define MAX_TOKEN_LENGTH 1024

// For a parser or a preprocessor. Each reports an error, and evaluates to false.
#define PARSE_ERROR(p, where, ...) FAIL_AT((p)->memory->error, where, __VA_ARGS__)
#define LIMIT_ERROR(p, where, ...) FAIL_LIMIT((p)->memory->error, where, __VA_ARGS__)

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_STRING,  // its text is without the quotes
    TOKEN_INVALID, // an error, unless the preprocessor drops it
} token_kind;

typedef struct token {
    token_kind kind;
    const char *text;
    source_location where;
    bool starts_line;
    bool follows_space;
    bool never_expands; // a macro's name inside its own expansion
} token;

typedef LIST(token) token_list;

// Each appends tokens, the last a TOKEN_END, or reports to the arena's error. A syntax tree keeps
// tokens' text, but no token, so the lexer's list may be in a briefer arena.
bool mote_glsl_lex(arena *memory, arena *list_memory, effort *total, const source *text,
                   token_list *tokens);
bool mote_glsl_preprocess(arena *memory, const source *text, const glsl_environment *environment,
                          token_list *tokens);

// The length and kind of the token that `text` starts with.
size_t mote_glsl_token_length(const char *text, token_kind *kind);

// The type and bits of a TOKEN_NUMBER.
bool mote_glsl_number(const token *number, scalar_type *type, uint32_t *bits, mote_error *error);

// Whether it is this name or symbol.
static inline bool token_is(const token *t, const char *text) {
    return t->text[0] == text[0] && t->kind != TOKEN_STRING && same_text(t->text, text);
}
