// Reads decimal numbers, correctly rounded and whatever the process's locale.
#pragma once

#include "base/common.h"

// Each reads [+-]digits[.digits][e[+-]digits], as far as it goes before `end`, and returns the
// number of bytes read: 0 if there is no number. One that is too large gives infinity.
size_t mote_scan_double(const char *text, const char *end, double *value);
size_t mote_scan_float(const char *text, const char *end, float *value);

// Whether a number that was rounded to this double would round to the same float directly. It may
// not if the double lies midway between two floats, which below 2^-126 the test cannot see.
static inline bool rounds_once_to_float(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1fffffff) != 0x10000000 && (value == 0 || value * value >= 0x1p-252);
}
