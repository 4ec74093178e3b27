// Generated source text, which grows in an arena.
#pragma once

#include "base/memory.h"

// Start with {.memory = memory}. After a failed allocation, which the arena reports, nothing more
// is added.
typedef struct string_builder {
    arena *memory;
    bool failed;
    char *bytes; // followed by a 0 byte, unless NULL
    size_t length;
    size_t capacity;
    int depth; // of the braces that lines have left open
} string_builder;

void mote_string_append(string_builder *text, const char *bytes, size_t length);

// Adds to the current line, and indents it if it is new.
void mote_string_print(string_builder *text, const char *format, ...) PRINTF_LIKE(2);

// The same, and ends the line. A format that ends with "{" indents the lines that follow, up to one
// that starts with "}".
void mote_string_line(string_builder *text, const char *format, ...) PRINTF_LIKE(2);

static inline void string_newline(string_builder *text) {
    mote_string_append(text, "\n", 1);
}
