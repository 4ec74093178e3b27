// Vectors in space.
#ifndef MOTE_MATH_VEC3_H
#define MOTE_MATH_VEC3_H

#include "mote/math/scalar.h"

// Laid out as float[3].
typedef struct mote_vec3 {
    float x, y, z;
} mote_vec3;

static inline mote_vec3 mote_vec3_make(float x, float y, float z) {
    mote_vec3 v = {x, y, z};
    return v;
}

static inline mote_vec3 mote_vec3_add(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline mote_vec3 mote_vec3_sub(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

// Component by component, as are min and max.
static inline mote_vec3 mote_vec3_mul(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline mote_vec3 mote_vec3_min(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline mote_vec3 mote_vec3_max(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

static inline mote_vec3 mote_vec3_scale(mote_vec3 v, float factor) {
    return mote_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline mote_vec3 mote_vec3_negate(mote_vec3 v) {
    return mote_vec3_make(-v.x, -v.y, -v.z);
}

// a + b * factor.
static inline mote_vec3 mote_vec3_add_scaled(mote_vec3 a, mote_vec3 b, float factor) {
    return mote_vec3_add(a, mote_vec3_scale(b, factor));
}

static inline mote_vec3 mote_vec3_lerp(mote_vec3 a, mote_vec3 b, float t) {
    return mote_vec3_add_scaled(mote_vec3_scale(a, 1 - t), b, t);
}

static inline float mote_vec3_dot(mote_vec3 a, mote_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float mote_vec3_length_squared(mote_vec3 v) {
    return mote_vec3_dot(v, v);
}

static inline float mote_vec3_length(mote_vec3 v) {
    return sqrtf(mote_vec3_dot(v, v));
}

static inline float mote_vec3_distance(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_length(mote_vec3_sub(a, b));
}

// The zero vector stays zero.
static inline mote_vec3 mote_vec3_normalize(mote_vec3 v) {
    float square = mote_vec3_dot(v, v);
    return square > 0 ? mote_vec3_scale(v, 1 / sqrtf(square)) : mote_vec3_make(0, 0, 0);
}

// Shortens v if it is longer than `limit`.
static inline mote_vec3 mote_vec3_clamp_length(mote_vec3 v, float limit) {
    float length = mote_vec3_length(v);
    return length > limit && length > 0 ? mote_vec3_scale(v, limit / length) : v;
}

// The projection of v on `onto`, which may have any length. Zero if `onto` is zero.
static inline mote_vec3 mote_vec3_project(mote_vec3 v, mote_vec3 onto) {
    mote_vec3 along = mote_vec3_normalize(onto);
    return mote_vec3_scale(along, mote_vec3_dot(v, along));
}

// Removes the part of v along a unit normal, leaving the part that slides along the surface.
static inline mote_vec3 mote_vec3_slide(mote_vec3 v, mote_vec3 normal) {
    return mote_vec3_add_scaled(v, normal, -mote_vec3_dot(v, normal));
}

// v after a bounce from a surface with this unit normal.
static inline mote_vec3 mote_vec3_reflect(mote_vec3 v, mote_vec3 normal) {
    return mote_vec3_add_scaled(v, normal, -2 * mote_vec3_dot(v, normal));
}

// Whether a target at `offset` from the eye is in a view cone around the unit vector `facing`. A
// zero offset counts as inside.
static inline bool mote_vec3_in_cone(mote_vec3 facing, mote_vec3 offset, float cos_half_angle) {
    return mote_vec3_dot(facing, offset) >= cos_half_angle * mote_vec3_length(offset);
}

static inline mote_vec3 mote_vec3_cross(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// Some unit vector at right angles to v; +x if v is zero.
static inline mote_vec3 mote_vec3_perpendicular(mote_vec3 v) {
    mote_vec3 across =
        fabsf(v.x) > fabsf(v.z) ? mote_vec3_make(-v.y, v.x, 0) : mote_vec3_make(0, -v.z, v.y);
    return mote_vec3_dot(across, across) > 0 ? mote_vec3_normalize(across)
                                             : mote_vec3_make(1, 0, 0);
}

// The angle between a and b, from 0 to pi; 0 if either is zero. Unlike acos of the dot product, it
// is accurate for small angles.
static inline float mote_vec3_angle_between(mote_vec3 a, mote_vec3 b) {
    // Adding 0 turns -0, which would count as pointing backward, into 0.
    return mote_atan2(mote_vec3_length(mote_vec3_cross(a, b)), mote_vec3_dot(a, b) + 0.0f);
}

// The unit normal on the side from which a, b, c run anticlockwise; zero if they are in line.
static inline mote_vec3 mote_triangle_normal(mote_vec3 a, mote_vec3 b, mote_vec3 c) {
    return mote_vec3_normalize(mote_vec3_cross(mote_vec3_sub(b, a), mote_vec3_sub(c, a)));
}

#endif
