// Vectors of four components: homogeneous points, and colours.
#ifndef MOTE_MATH_VEC4_H
#define MOTE_MATH_VEC4_H

#include "mote/math/vec3.h"

// Laid out as float[4].
typedef struct mote_vec4 {
    float x, y, z, w;
} mote_vec4;

static inline mote_vec4 mote_vec4_make(float x, float y, float z, float w) {
    mote_vec4 v = {x, y, z, w};
    return v;
}

static inline mote_vec4 mote_vec4_add(mote_vec4 a, mote_vec4 b) {
    return mote_vec4_make(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline mote_vec4 mote_vec4_sub(mote_vec4 a, mote_vec4 b) {
    return mote_vec4_make(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

// Component by component.
static inline mote_vec4 mote_vec4_mul(mote_vec4 a, mote_vec4 b) {
    return mote_vec4_make(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

static inline mote_vec4 mote_vec4_scale(mote_vec4 v, float factor) {
    return mote_vec4_make(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}

static inline mote_vec4 mote_vec4_negate(mote_vec4 v) {
    return mote_vec4_make(-v.x, -v.y, -v.z, -v.w);
}

// a + b * factor.
static inline mote_vec4 mote_vec4_add_scaled(mote_vec4 a, mote_vec4 b, float factor) {
    return mote_vec4_add(a, mote_vec4_scale(b, factor));
}

static inline mote_vec4 mote_vec4_lerp(mote_vec4 a, mote_vec4 b, float t) {
    return mote_vec4_add_scaled(mote_vec4_scale(a, 1 - t), b, t);
}

static inline float mote_vec4_dot(mote_vec4 a, mote_vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline float mote_vec4_length_squared(mote_vec4 v) {
    return mote_vec4_dot(v, v);
}

static inline float mote_vec4_length(mote_vec4 v) {
    return sqrtf(mote_vec4_dot(v, v));
}

static inline float mote_vec4_distance(mote_vec4 a, mote_vec4 b) {
    return mote_vec4_length(mote_vec4_sub(a, b));
}

// The zero vector stays zero.
static inline mote_vec4 mote_vec4_normalize(mote_vec4 v) {
    float square = mote_vec4_dot(v, v);
    return square > 0 ? mote_vec4_scale(v, 1 / sqrtf(square)) : mote_vec4_make(0, 0, 0, 0);
}

// Shortens v if it is longer than `limit`.
static inline mote_vec4 mote_vec4_clamp_length(mote_vec4 v, float limit) {
    float length = mote_vec4_length(v);
    return length > limit && length > 0 ? mote_vec4_scale(v, limit / length) : v;
}

// The projection of v on `onto`, which may have any length. Zero if `onto` is zero.
static inline mote_vec4 mote_vec4_project(mote_vec4 v, mote_vec4 onto) {
    mote_vec4 along = mote_vec4_normalize(onto);
    return mote_vec4_scale(along, mote_vec4_dot(v, along));
}

// w is 1 for a point, and 0 for a direction.
static inline mote_vec4 mote_vec4_from_vec3(mote_vec3 v, float w) {
    return mote_vec4_make(v.x, v.y, v.z, w);
}

static inline mote_vec3 mote_vec4_xyz(mote_vec4 v) {
    return mote_vec3_make(v.x, v.y, v.z);
}

#endif
