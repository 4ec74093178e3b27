// String formatting for the effect compiler: names, paths and numbers.
#include "effect/text.h"

#include <stdarg.h>
#include <stdio.h>

char *mote_format_text(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = NEW_ARRAY(memory, char, size);
    if (!text)
        return NULL;

    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

// printf's decimal point is the locale's, and may be several bytes long.
void mote_print_number(char text[NUMBER_TEXT_SIZE], int digits, double value) {
    snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, value);
    char *point = text + strspn(text, "-0123456789");
    if (*point && *point != 'e') {
        const char *rest = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, rest, strlen(rest) + 1);
    }
}
