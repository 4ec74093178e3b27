// 3 x 3 matrices: 3D rotation and scale, or full 2D transforms. They act on column vectors, so
// mul(a, b) applies b first.
#ifndef MOTE_MATH_MAT3_H
#define MOTE_MATH_MAT3_H

#include "mote/math/mat4.h"
#include "mote/math/vec2.h"

// Laid out as float[9], in column-major order.
typedef struct mote_mat3 {
    mote_vec3 columns[3];
} mote_mat3;

static inline mote_mat3 mote_mat3_identity(void) {
    mote_mat3 m = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return m;
}

static inline mote_vec3 mote_mat3_mul_vec3(mote_mat3 m, mote_vec3 v) {
    mote_vec3 sum = mote_vec3_scale(m.columns[0], v.x);
    sum = mote_vec3_add_scaled(sum, m.columns[1], v.y);
    return mote_vec3_add_scaled(sum, m.columns[2], v.z);
}

static inline mote_mat3 mote_mat3_mul(mote_mat3 a, mote_mat3 b) {
    mote_mat3 product = {{mote_mat3_mul_vec3(a, b.columns[0]), mote_mat3_mul_vec3(a, b.columns[1]),
                          mote_mat3_mul_vec3(a, b.columns[2])}};
    return product;
}

static inline mote_mat3 mote_mat3_transpose(mote_mat3 m) {
    const mote_vec3 *c = m.columns;
    mote_mat3 flipped = {
        {{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}}};
    return flipped;
}

// The upper-left 3 x 3 of a 4 x 4 matrix: its rotation and scale.
static inline mote_mat3 mote_mat3_from_mat4(mote_mat4 m) {
    mote_mat3 part = {
        {mote_vec4_xyz(m.columns[0]), mote_vec4_xyz(m.columns[1]), mote_vec4_xyz(m.columns[2])}};
    return part;
}

static inline mote_mat4 mote_mat4_from_mat3(mote_mat3 m) {
    mote_mat4 whole = {{mote_vec4_from_vec3(m.columns[0], 0),
                        mote_vec4_from_vec3(m.columns[1], 0),
                        mote_vec4_from_vec3(m.columns[2], 0),
                        {0, 0, 0, 1}}};
    return whole;
}

MOTE_API float mote_mat3_determinant(mote_mat3 m);

// Inverts m. Returns false, and writes the identity, if m is singular or the inverse overflows.
MOTE_API bool mote_mat3_inverse(mote_mat3 m, mote_mat3 *inverse);

// 2D transforms, in homogeneous coordinates

static inline mote_mat3 mote_mat3_translation(mote_vec2 offset) {
    mote_mat3 m = {{{1, 0, 0}, {0, 1, 0}, {offset.x, offset.y, 1}}};
    return m;
}

// Scales, then rotates by `angle` radians from +x toward +y, then translates by `offset`.
static inline mote_mat3 mote_mat3_trs(mote_vec2 offset, float angle, mote_vec2 scale) {
    mote_vec2 turn = mote_vec2_from_angle(angle);
    mote_mat3 m = {{{turn.x * scale.x, turn.y * scale.x, 0},
                    {-turn.y * scale.y, turn.x * scale.y, 0},
                    {offset.x, offset.y, 1}}};
    return m;
}

static inline mote_mat3 mote_mat3_rotation(float angle) {
    return mote_mat3_trs(mote_vec2_make(0, 0), angle, mote_vec2_make(1, 1));
}

static inline mote_mat3 mote_mat3_scaling(mote_vec2 scale) {
    mote_mat3 m = {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, 1}}};
    return m;
}

// Transforms a point, including the translation.
static inline mote_vec2 mote_mat3_point(mote_mat3 m, mote_vec2 point) {
    mote_vec3 moved = mote_mat3_mul_vec3(m, mote_vec3_make(point.x, point.y, 1));
    return mote_vec2_make(moved.x, moved.y);
}

// Transforms a direction or a velocity, ignoring the translation.
static inline mote_vec2 mote_mat3_direction(mote_mat3 m, mote_vec2 direction) {
    mote_vec3 turned = mote_mat3_mul_vec3(m, mote_vec3_make(direction.x, direction.y, 0));
    return mote_vec2_make(turned.x, turned.y);
}

// Transforms a normal, so that it stays perpendicular to its edge even under non-uniform scale.
// Returns a unit vector.
MOTE_API mote_vec2 mote_mat3_normal(mote_mat3 m, mote_vec2 normal);

#endif
