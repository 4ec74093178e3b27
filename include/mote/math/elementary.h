// Trigonometry, exponentials and logarithms that give the same bits on every CPU, and the same as
// in kernels. Those of libm differ from one system to the next.
//
// Angles are in radians. Each error is a bound over all inputs, huge angles too, in units in the
// last place (ULP). Zeros, infinities and NaN give what they give in C.
#ifndef MOTE_MATH_ELEMENTARY_H
#define MOTE_MATH_ELEMENTARY_H

#include "mote/base.h"

MOTE_API float mote_sin(float x); // 2.5 ULP
MOTE_API float mote_cos(float x); // 2.5 ULP
MOTE_API float mote_tan(float x); // 4.5 ULP

// The sin and cos of kernels, which bound the absolute error instead: 3e-7. They take half the
// operations up to 260,000 radians, and never leave -1..1.
MOTE_API float mote_fast_sin(float x);
MOTE_API float mote_fast_cos(float x);

// Both clamp x to -1..1, so that a dot product with rounding in it gives no NaN.
MOTE_API float mote_asin(float x); // 2.5 ULP
MOTE_API float mote_acos(float x); // 1.5 ULP

// The angle of the vector (x, y), from -pi to pi.
MOTE_API float mote_atan2(float y, float x); // 2.5 ULP

MOTE_API float mote_exp(float x);          // 1.5 ULP
MOTE_API float mote_exp2(float x);         // 1.5 ULP, and exact for a whole x
MOTE_API float mote_log(float x);          // 1.5 ULP
MOTE_API float mote_log2(float x);         // 2.5 ULP, and exact for a power of two
MOTE_API float mote_pow(float x, float y); // 2 ULP while |y| < 16, and 8 ULP beyond

#endif
