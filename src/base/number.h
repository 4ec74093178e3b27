// Reads decimal numbers, correctly rounded and whatever the process's locale.
#pragma once

#include "base/common.h"

// Each reads [+-]digits[.digits][e[+-]digits], as far as it goes before `end`, and returns the
// number of bytes read: 0 if there is no number. One that is too large gives infinity.
size_t mote_scan_double(const char *text, const char *end, double *value);
size_t mote_scan_float(const char *text, const char *end, float *value);
