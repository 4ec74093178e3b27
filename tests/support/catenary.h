// The curve of a hanging rope.
#pragma once

#include <math.h>

// The a of y = a cosh(x / a), for a length that hangs between two points at one height.
static inline double catenary_scale(double length, double span) {
    double low = 0.01;
    double high = 100;
    for (int i = 0; i < 60; i++) {
        double a = (low + high) / 2;
        *(2 * a * sinh(span / (2 * a)) > length ? &low : &high) = a;
    }
    return low;
}
