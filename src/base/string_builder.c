// Generated source text, which grows in an arena.
#include "base/string_builder.h"

#include <stdarg.h>
#include <stdio.h>

#define FIRST_CAPACITY 4096

static bool reserve(string_builder *text, size_t length) {
    if (text->failed || text->length + length < text->capacity)
        return !text->failed;

    size_t capacity = MAX(2 * (text->length + length), FIRST_CAPACITY);
    char *grown = NEW_ARRAY(text->memory, char, capacity);
    text->failed = !grown;
    if (!grown)
        return false;

    if (text->bytes)
        memcpy(grown, text->bytes, text->length);
    text->bytes = grown;
    text->capacity = capacity;
    return true;
}

void mote_string_append(string_builder *text, const char *bytes, size_t length) {
    if (reserve(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        text->length += length;
    }
}

VPRINTF_LIKE(2)
static void vprint(string_builder *text, const char *format, va_list arguments) {
    bool is_new_line = text->length == 0 || text->bytes[text->length - 1] == '\n';
    for (int i = 0; is_new_line && i < text->depth; i++)
        mote_string_append(text, "    ", 4);

    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    if (reserve(text, length))
        text->length += (size_t)vsnprintf(text->bytes + text->length, length + 1, format, again);
    va_end(again);
}

void mote_string_print(string_builder *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint(text, format, arguments);
    va_end(arguments);
}

void mote_string_line(string_builder *text, const char *format, ...) {
    text->depth -= format[0] == '}';

    va_list arguments;
    va_start(arguments, format);
    vprint(text, format, arguments);
    va_end(arguments);

    string_newline(text);
    text->depth += format[0] && format[strlen(format) - 1] == '{';
}
