// Trigonometry, exponentials and logarithms that give the same bits on every CPU, as libm's do not.
// Kernels use the same functions.
//
// Angles are in radians. The comment on each function is its largest error over all inputs, in
// units in the last place (ULP). Zeros, infinities and NaN behave as in C.
#ifndef MOTE_MATH_ELEMENTARY_H
#define MOTE_MATH_ELEMENTARY_H

#include "mote/base.h"

MOTE_API float mote_sin(float x); // 2.5 ULP
MOTE_API float mote_cos(float x); // 2.5 ULP
MOTE_API float mote_tan(float x); // 4.5 ULP

// The sin and cos that kernels use. Their absolute error is at most 3e-7, and results stay within
// -1..1. Up to 260,000 radians they take half the operations of mote_sin and mote_cos.
MOTE_API float mote_fast_sin(float x);
MOTE_API float mote_fast_cos(float x);

// Both clamp x to -1..1, so that a dot product just outside that range gives no NaN.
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
