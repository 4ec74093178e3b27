// String formatting for the effect compiler: names, paths and numbers.
#pragma once

#include "base/memory.h"

// Returns NULL if out of memory.
char *mote_format_text(arena *memory, const char *format, ...) PRINTF_LIKE(2);

#define NUMBER_TEXT_SIZE 48

// A finite number as a scene would write it, whatever the process's locale.
void mote_print_number(char text[NUMBER_TEXT_SIZE], int digits, double value);
