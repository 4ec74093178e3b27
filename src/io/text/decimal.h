// Writes numbers as decimal text, quickly and whatever the process's locale.
#pragma once

#include "base/common.h"

// The bytes that each call may touch. The number leaves at least one of them for a separator.
#define DECIMAL_BUFFER_SIZE 16

// Each returns the end of the number, and puts no 0 byte there.
char *mote_put_unsigned(char *to, uint32_t value);
char *mote_put_signed(char *to, int32_t value);

// The fewest digits that read back as `value`, and of those the nearest: "0.1", "-2", "1.5e-07".
char *mote_put_float(char *to, float value);
