// Vectors in the plane.
#ifndef MOTE_MATH_VEC2_H
#define MOTE_MATH_VEC2_H

#include "mote/math/scalar.h"

// Laid out as float[2].
typedef struct mote_vec2 {
    float x, y;
} mote_vec2;

static inline mote_vec2 mote_vec2_make(float x, float y) {
    mote_vec2 v = {x, y};
    return v;
}

static inline mote_vec2 mote_vec2_add(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_make(a.x + b.x, a.y + b.y);
}

static inline mote_vec2 mote_vec2_sub(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_make(a.x - b.x, a.y - b.y);
}

// Component by component, as are min and max.
static inline mote_vec2 mote_vec2_mul(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_make(a.x * b.x, a.y * b.y);
}

static inline mote_vec2 mote_vec2_min(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_make(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y);
}

static inline mote_vec2 mote_vec2_max(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_make(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y);
}

static inline mote_vec2 mote_vec2_scale(mote_vec2 v, float factor) {
    return mote_vec2_make(v.x * factor, v.y * factor);
}

static inline mote_vec2 mote_vec2_negate(mote_vec2 v) {
    return mote_vec2_make(-v.x, -v.y);
}

// a + b * factor.
static inline mote_vec2 mote_vec2_add_scaled(mote_vec2 a, mote_vec2 b, float factor) {
    return mote_vec2_add(a, mote_vec2_scale(b, factor));
}

static inline mote_vec2 mote_vec2_lerp(mote_vec2 a, mote_vec2 b, float t) {
    return mote_vec2_add_scaled(mote_vec2_scale(a, 1 - t), b, t);
}

static inline float mote_vec2_dot(mote_vec2 a, mote_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float mote_vec2_length_squared(mote_vec2 v) {
    return mote_vec2_dot(v, v);
}

static inline float mote_vec2_length(mote_vec2 v) {
    return sqrtf(mote_vec2_dot(v, v));
}

static inline float mote_vec2_distance(mote_vec2 a, mote_vec2 b) {
    return mote_vec2_length(mote_vec2_sub(a, b));
}

// The zero vector stays zero.
static inline mote_vec2 mote_vec2_normalize(mote_vec2 v) {
    float square = mote_vec2_dot(v, v);
    return square > 0 ? mote_vec2_scale(v, 1 / sqrtf(square)) : mote_vec2_make(0, 0);
}

// Shortens v if it is longer than `limit`.
static inline mote_vec2 mote_vec2_clamp_length(mote_vec2 v, float limit) {
    float length = mote_vec2_length(v);
    return length > limit && length > 0 ? mote_vec2_scale(v, limit / length) : v;
}

// The projection of v on `onto`, which may have any length. Zero if `onto` is zero.
static inline mote_vec2 mote_vec2_project(mote_vec2 v, mote_vec2 onto) {
    mote_vec2 along = mote_vec2_normalize(onto);
    return mote_vec2_scale(along, mote_vec2_dot(v, along));
}

// Removes the part of v along a unit normal, leaving the part that slides along the surface.
static inline mote_vec2 mote_vec2_slide(mote_vec2 v, mote_vec2 normal) {
    return mote_vec2_add_scaled(v, normal, -mote_vec2_dot(v, normal));
}

// v after a bounce from a surface with this unit normal.
static inline mote_vec2 mote_vec2_reflect(mote_vec2 v, mote_vec2 normal) {
    return mote_vec2_add_scaled(v, normal, -2 * mote_vec2_dot(v, normal));
}

// Whether a target at `offset` from the eye is in a view cone around the unit vector `facing`. A
// zero offset counts as inside.
static inline bool mote_vec2_in_cone(mote_vec2 facing, mote_vec2 offset, float cos_half_angle) {
    return mote_vec2_dot(facing, offset) >= cos_half_angle * mote_vec2_length(offset);
}

// Positive if b points to the left of a, and negative if to the right, with y up.
static inline float mote_vec2_cross(mote_vec2 a, mote_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn to the left.
static inline mote_vec2 mote_vec2_perpendicular(mote_vec2 v) {
    return mote_vec2_make(-v.y, v.x);
}

// The unit vector at `angle` radians from +x toward +y.
static inline mote_vec2 mote_vec2_from_angle(float angle) {
    return mote_vec2_make(mote_cos(angle), mote_sin(angle));
}

static inline float mote_vec2_angle(mote_vec2 v) {
    return mote_atan2(v.y, v.x);
}

// The signed angle from a to b, from -pi to pi; 0 if either is zero.
static inline float mote_vec2_angle_between(mote_vec2 a, mote_vec2 b) {
    // Adding 0 turns -0, which would count as pointing backward, into 0.
    return mote_atan2(mote_vec2_cross(a, b), mote_vec2_dot(a, b) + 0.0f);
}

static inline mote_vec2 mote_vec2_rotate(mote_vec2 v, float angle) {
    mote_vec2 turn = mote_vec2_from_angle(angle);
    return mote_vec2_add_scaled(mote_vec2_scale(v, turn.x), mote_vec2_perpendicular(v), turn.y);
}

#endif
