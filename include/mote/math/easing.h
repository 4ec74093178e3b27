// Easing functions, which reshape the t of a lerp.
#ifndef MOTE_MATH_EASING_H
#define MOTE_MATH_EASING_H

#include "mote/base.h"

typedef enum mote_easing {
    MOTE_EASE_LINEAR,
    MOTE_EASE_QUADRATIC,
    MOTE_EASE_CUBIC,
    MOTE_EASE_QUARTIC,
    MOTE_EASE_QUINTIC,
    MOTE_EASE_SINE,
    MOTE_EASE_CIRCULAR,
    MOTE_EASE_EXPONENTIAL,
    MOTE_EASE_BACK,    // overshoots by a tenth
    MOTE_EASE_ELASTIC, // overshoots and oscillates
    MOTE_EASE_BOUNCE,
} mote_easing;

// Each clamps t to 0..1, and is exactly 0 at 0 and 1 at 1. An unknown easing is linear.
MOTE_API float mote_ease_in(mote_easing easing, float t);     // starts slowly
MOTE_API float mote_ease_out(mote_easing easing, float t);    // ends slowly
MOTE_API float mote_ease_in_out(mote_easing easing, float t); // starts and ends slowly

#endif
