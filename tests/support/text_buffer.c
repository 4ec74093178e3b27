// Text that grows.
#include "support/text_buffer.h"

#include <stdio.h>
#include <stdlib.h>

void append(text_buffer *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    if (to->length + length >= to->capacity) {
        to->capacity = 2 * (to->length + length) + 1;
        to->bytes = realloc(to->bytes, to->capacity);
    }
    require(to->bytes);

    va_start(arguments, format);
    to->length += (size_t)vsnprintf(to->bytes + to->length, length + 1, format, arguments);
    va_end(arguments);
}
