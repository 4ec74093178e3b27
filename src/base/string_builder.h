// Generated source text, which grows in an arena.
#pragma once

#include "base/memory.h"

// Start with {.memory = memory}. After a refusal, which the arena reports, nothing more is added.
typedef struct code_text {
    arena *memory;
    bool failed;
    char *bytes; // followed by a 0 byte, unless NULL
    size_t length;
    size_t capacity;
    int depth; // of the braces that lines have left open
} code_text;

void mote_text_append(code_text *text, const char *bytes, size_t length);

// Adds to the current line, and indents it if it is new.
void mote_text_print(code_text *text, const char *format, ...) PRINTF_LIKE(2);

// The same, and ends the line. A format that ends with "{" indents the lines that follow, up to one
// that starts with "}".
void mote_text_line(code_text *text, const char *format, ...) PRINTF_LIKE(2);

static inline void text_gap(code_text *text) {
    mote_text_append(text, "\n", 1);
}
