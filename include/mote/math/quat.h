// Rotations in space, as unit quaternions. Angles are in radians, by the right-hand rule.
#ifndef MOTE_MATH_QUAT_H
#define MOTE_MATH_QUAT_H

#include "mote/math/mat3.h"

// Laid out as float[4], with w last as in glTF. q and -q are the same rotation.
typedef struct mote_quat {
    float x, y, z, w;
} mote_quat;

static inline mote_quat mote_quat_make(float x, float y, float z, float w) {
    mote_quat q = {x, y, z, w};
    return q;
}

static inline mote_quat mote_quat_identity(void) {
    return mote_quat_make(0, 0, 0, 1);
}

static inline mote_quat mote_quat_inverse(mote_quat q) {
    return mote_quat_make(-q.x, -q.y, -q.z, q.w);
}

static inline float mote_quat_dot(mote_quat a, mote_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Rotates by b first, and then by a.
static inline mote_quat mote_quat_mul(mote_quat a, mote_quat b) {
    return mote_quat_make(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                          a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                          a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                          a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline mote_vec3 mote_quat_rotate(mote_quat q, mote_vec3 v) {
    mote_vec3 axis = mote_vec3_make(q.x, q.y, q.z);
    mote_vec3 across = mote_vec3_scale(mote_vec3_cross(axis, v), 2);
    return mote_vec3_add(mote_vec3_add_scaled(v, across, q.w), mote_vec3_cross(axis, across));
}

// Scales q to unit length, to remove the drift of many products. Zero gives the identity.
MOTE_API mote_quat mote_quat_normalize(mote_quat q);

// A rotation by `angle` about `axis`, which may have any length. A zero axis gives the identity.
MOTE_API mote_quat mote_quat_from_axis_angle(mote_vec3 axis, float angle);

// The rotation's angle, from 0 to pi, and its unit axis, which is +x for the identity.
MOTE_API float mote_quat_angle(mote_quat q);
MOTE_API mote_vec3 mote_quat_axis(mote_quat q);

// The smallest rotation that points `from` along `to`; both may have any length. Opposite vectors
// give half a turn about a perpendicular axis, and a zero vector gives the identity.
MOTE_API mote_quat mote_quat_from_to(mote_vec3 from, mote_vec3 to);

// Euler angles for a world with y up: roll about z first, then pitch about x, then yaw about y.
typedef struct mote_euler {
    float yaw, pitch, roll;
} mote_euler;

MOTE_API mote_quat mote_quat_from_euler(mote_euler angles);

// Pitch is from -pi/2 to pi/2, and the others from -pi to pi. Looking straight up or down, yaw and
// roll turn about one axis (gimbal lock); then roll is 0 and yaw takes the whole turn.
MOTE_API mote_euler mote_euler_from_quat(mote_quat q);

MOTE_API mote_mat3 mote_mat3_from_quat(mote_quat q);

// Converts a pure rotation matrix. If the matrix also scales, use mote_transform_from_mat4.
MOTE_API mote_quat mote_quat_from_mat3(mote_mat3 m);

// Both interpolate from a to b along the shortest arc. slerp has constant angular speed; nlerp is
// cheaper, and is faster mid-way than at the ends.
MOTE_API mote_quat mote_quat_nlerp(mote_quat a, mote_quat b, float t);
MOTE_API mote_quat mote_quat_slerp(mote_quat a, mote_quat b, float t);

#endif
