// 4 x 4 matrices: transforms in space. They act on column vectors, so mul(a, b) applies b first.
#ifndef MOTE_MATH_MAT4_H
#define MOTE_MATH_MAT4_H

#include "mote/math/vec4.h"

// Laid out as float[16], a column at a time, as OpenGL takes it. The translation is columns[3].
typedef struct mote_mat4 {
    mote_vec4 columns[4];
} mote_mat4;

static inline mote_mat4 mote_mat4_scaling(mote_vec3 scale) {
    mote_mat4 m = {{{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {0, 0, 0, 1}}};
    return m;
}

static inline mote_mat4 mote_mat4_identity(void) {
    return mote_mat4_scaling(mote_vec3_make(1, 1, 1));
}

static inline mote_mat4 mote_mat4_translation(mote_vec3 offset) {
    mote_mat4 m = mote_mat4_identity();
    m.columns[3] = mote_vec4_from_vec3(offset, 1);
    return m;
}

static inline mote_vec4 mote_mat4_mul_vec4(mote_mat4 m, mote_vec4 v) {
    mote_vec4 sum = mote_vec4_scale(m.columns[0], v.x);
    sum = mote_vec4_add_scaled(sum, m.columns[1], v.y);
    sum = mote_vec4_add_scaled(sum, m.columns[2], v.z);
    return mote_vec4_add_scaled(sum, m.columns[3], v.w);
}

// A child's world matrix is mul(parent's world matrix, child's local matrix).
static inline mote_mat4 mote_mat4_mul(mote_mat4 a, mote_mat4 b) {
    mote_mat4 product = {{mote_mat4_mul_vec4(a, b.columns[0]), mote_mat4_mul_vec4(a, b.columns[1]),
                          mote_mat4_mul_vec4(a, b.columns[2]),
                          mote_mat4_mul_vec4(a, b.columns[3])}};
    return product;
}

// A point moves with the translation. There is no division by w; screen.h has that.
static inline mote_vec3 mote_mat4_point(mote_mat4 m, mote_vec3 point) {
    return mote_vec4_xyz(mote_mat4_mul_vec4(m, mote_vec4_from_vec3(point, 1)));
}

// A direction or a velocity does not.
static inline mote_vec3 mote_mat4_direction(mote_mat4 m, mote_vec3 direction) {
    return mote_vec4_xyz(mote_mat4_mul_vec4(m, mote_vec4_from_vec3(direction, 0)));
}

// A normal stays at right angles to its surface, even under uneven scale. Gives a unit vector, or
// zero if m flattens the surface to a line.
MOTE_API mote_vec3 mote_mat4_normal(mote_mat4 m, mote_vec3 normal);

MOTE_API mote_mat4 mote_mat4_transpose(mote_mat4 m);
MOTE_API float mote_mat4_determinant(mote_mat4 m);

// False, with the identity in `inverse`, if m is singular or its inverse does not fit in floats.
MOTE_API bool mote_mat4_inverse(mote_mat4 m, mote_mat4 *inverse);

// Views and projections follow OpenGL: the eye looks along -z with y up, and clip space runs from
// -1 to 1 on each axis. A projection whose volume is empty gives the identity.

// From the world to the eye's space. If the target is at the eye, the view is along -z; if `up` is
// zero or along the view, some other is taken.
MOTE_API mote_mat4 mote_mat4_look_at(mote_vec3 eye, mote_vec3 target, mote_vec3 up);

// `fov_y` is the whole vertical angle, in radians, and `aspect` is width over height. The two
// distances are positive, and the far one may be INFINITY.
MOTE_API mote_mat4 mote_mat4_perspective(float fov_y, float aspect, float near_distance,
                                         float far_distance);

MOTE_API mote_mat4 mote_mat4_orthographic(float left, float right, float bottom, float top,
                                          float near_distance, float far_distance);

// The same projection with clip depth from 0 to 1, for Direct3D, Metal, Vulkan and WebGPU.
MOTE_API mote_mat4 mote_mat4_depth_zero_to_one(mote_mat4 projection);

#endif
