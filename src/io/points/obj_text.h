// Cuts the text of an OBJ or MTL file into statements and words.
#pragma once

#include "base/ascii.h"
#include "io/text/text.h"

static inline bool is_line_end(char character) {
    return character == '\n' || character == '\r' || character == END_OF_FILE_MARK;
}

// The length of a backslash that continues its line, with that line's end; or 0.
static inline size_t continuation_at(const char *at) {
    const char *end = *at == '\\' ? at + 1 + strspn(at + 1, " \t") : at;
    if (end == at || !is_line_end(*end))
        return 0;
    return (size_t)(end - at) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
}

static inline const char *skip_obj_blanks(const char *at) {
    while (*at == ' ' || *at == '\t' || continuation_at(at))
        at += *at == '\\' ? continuation_at(at) : 1;
    return at;
}

// Takes the statement's next word. It is empty at a comment, or at the end of the line.
static inline span obj_word(const char **cursor) {
    const char *start = skip_obj_blanks(*cursor);
    const char *end = start;
    while (*end && *end != ' ' && *end != '\t' && !is_line_end(*end) && *end != '#' &&
           !continuation_at(end))
        end++;

    *cursor = end;
    return (span){start, end};
}

// Takes the rest of the statement as a name, which may have spaces, and "#" inside a word.
static inline span obj_name(const char **cursor) {
    const char *start = skip_obj_blanks(*cursor);
    const char *end = start;
    while (*end && !is_line_end(*end) &&
           !(end > start && *end == '#' && (unsigned char)end[-1] <= ' ' &&
             (unsigned char)end[1] <= ' '))
        end++;

    *cursor = end;
    return span_trimmed((span){start, end});
}

// Takes the keyword of the statement that starts at or after the cursor. It is empty at the end of
// the text.
static inline span obj_keyword(const char **cursor) {
    for (;;) {
        span word = obj_word(cursor);
        word.start += *word.start == '\xef' && starts_with(word.start, BYTE_ORDER_MARK)
                          ? 3
                          : 0; // between joined files
        if (!span_is_empty(word) && !(word.start[0] == '/' && word.start[1] == '/'))
            return word;

        if (!is_line_end(**cursor))
            *cursor += strcspn(*cursor, "\r\n");
        if (!**cursor)
            return (span){*cursor, *cursor};
        ++*cursor;
    }
}

// Passes over what is left of a statement. Only lists of numbers continue on another line: a name
// that ends in a backslash is a folder.
static inline void obj_end_statement(const char **cursor, span keyword) {
    if (is_line_end(**cursor))
        return;

    bool has_numbers = strchr("vflp", ascii_lower(*keyword.start)) != NULL;
    *cursor += strcspn(*cursor, has_numbers ? "\r\n#\\" : "\r\n");
    while (**cursor == '\\') {
        *cursor += MAX(continuation_at(*cursor), 1);
        *cursor += strcspn(*cursor, "\r\n#\\");
    }
}

// Runs the statement after it for each statement from `cursor` on.
#define FOR_EACH_STATEMENT(keyword, cursor)                            \
    for (span keyword = obj_keyword(&cursor); !span_is_empty(keyword); \
         obj_end_statement(&cursor, keyword), keyword = obj_keyword(&cursor))
