// Interpolation, damping, angles and comparison for single numbers.
#ifndef MOTE_MATH_SCALAR_H
#define MOTE_MATH_SCALAR_H

#include "mote/math/elementary.h"

#include <math.h>

#define MOTE_PI 3.14159265f

// Limits x to low..high. A NaN gives `low`.
static inline float mote_clamp(float x, float low, float high) {
    float raised = x > low ? x : low;
    return raised < high ? raised : high;
}

// Exactly a at t = 0 and b at t = 1, as GLSL's mix is. t is not clamped.
static inline float mote_lerp(float a, float b, float t) {
    return a * (1 - t) + b * t;
}

// The t at which mote_lerp gives x; 0 if a equals b.
static inline float mote_unlerp(float a, float b, float x) {
    return a == b ? 0 : (x - a) / (b - a);
}

// Maps x from one range to another, without clamping.
static inline float mote_remap(float x, float from_a, float from_b, float to_a, float to_b) {
    return mote_lerp(to_a, to_b, mote_unlerp(from_a, from_b, x));
}

// Rises from 0 at `low` to 1 at `high`, level at both ends. Equal edges give a hard step.
static inline float mote_smoothstep(float low, float high, float x) {
    float t = mote_clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

// Frame-rate independent smoothing: the t to pass to a lerp or slerp for a frame of `seconds`.
// `rate` is per second: the gap to the target halves every 0.693 / rate seconds.
static inline float mote_damping(float rate, float seconds) {
    return 1 - mote_exp(-rate * seconds);
}

static inline float mote_damp(float from, float to, float rate, float seconds) {
    return mote_lerp(from, to, mote_damping(rate, seconds));
}

static inline float mote_radians(float degrees) {
    return degrees * (MOTE_PI / 180);
}

static inline float mote_degrees(float radians) {
    return radians * (180 / MOTE_PI);
}

// Wraps an angle in radians to the range (-pi, pi].
static inline float mote_angle_wrap(float angle) {
    float rest = fmodf(angle, 2 * MOTE_PI);
    if (rest > MOTE_PI)
        return rest - 2 * MOTE_PI;
    return rest <= -MOTE_PI ? rest + 2 * MOTE_PI : rest;
}

// The shortest turn from one angle to another; positive is anticlockwise.
static inline float mote_angle_difference(float from, float to) {
    return mote_angle_wrap(to - from);
}

// Interpolates between angles in radians, the short way round. The result is not wrapped.
static inline float mote_angle_lerp(float from, float to, float t) {
    return from + mote_angle_difference(from, to) * t;
}

// Whether a and b differ by at most `relative` times the larger magnitude, or by at most
// `absolute`, which matters near 0. A NaN equals nothing, and an infinity only itself.
MOTE_API bool mote_nearly_equal(float a, float b, float relative, float absolute);

// How many representable floats apart a and b are: 0 for 0 and -0, and UINT32_MAX if either is NaN.
MOTE_API uint32_t mote_ulp_distance(float a, float b);

// The gap from |x| to the next float up: the precision that a coordinate has at that distance.
MOTE_API float mote_ulp(float x);

#endif
