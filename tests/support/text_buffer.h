// Text that grows. Start it zeroed, and free `bytes`.
#pragma once

#include "support/check.h"

typedef struct text_buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} text_buffer;

void append(text_buffer *to, const char *format, ...) PRINTF_LIKE(2);
