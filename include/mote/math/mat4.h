// 4 x 4 matrices: 3D transforms. They act on column vectors, so mul(a, b) applies b first.
#ifndef MOTE_MATH_MAT4_H
#define MOTE_MATH_MAT4_H

#include "mote/math/vec4.h"

// Laid out as float[16], in OpenGL's column-major order. The translation is columns[3].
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

// Transforms a point, including the translation. It does not divide by w; to project, see screen.h.
static inline mote_vec3 mote_mat4_point(mote_mat4 m, mote_vec3 point) {
    return mote_vec4_xyz(mote_mat4_mul_vec4(m, mote_vec4_from_vec3(point, 1)));
}

// Transforms a direction or a velocity, ignoring the translation.
static inline mote_vec3 mote_mat4_direction(mote_mat4 m, mote_vec3 direction) {
    return mote_vec4_xyz(mote_mat4_mul_vec4(m, mote_vec4_from_vec3(direction, 0)));
}

// Transforms a normal, so that it stays perpendicular to its surface even under non-uniform scale.
// Returns a unit vector, or zero if m flattens the surface to a line.
MOTE_API mote_vec3 mote_mat4_normal(mote_mat4 m, mote_vec3 normal);

MOTE_API mote_mat4 mote_mat4_transpose(mote_mat4 m);
MOTE_API float mote_mat4_determinant(mote_mat4 m);

// Inverts m. Returns false, and writes the identity, if m is singular or the inverse overflows.
MOTE_API bool mote_mat4_inverse(mote_mat4 m, mote_mat4 *inverse);

// Views and projections follow OpenGL: the eye looks along -z with y up, and clip space runs from
// -1 to 1 on each axis. A projection whose volume is empty gives the identity.

// The view matrix, from world space to eye space. If `target` equals `eye`, the view is along -z.
// If `up` is zero or parallel to the view, another up vector is chosen.
MOTE_API mote_mat4 mote_mat4_look_at(mote_vec3 eye, mote_vec3 target, mote_vec3 up);

// A perspective projection. `fov_y` is the full vertical angle in radians, and `aspect` is width
// over height. Both distances are positive, and `far_distance` may be INFINITY.
MOTE_API mote_mat4 mote_mat4_perspective(float fov_y, float aspect, float near_distance,
                                         float far_distance);

MOTE_API mote_mat4 mote_mat4_orthographic(float left, float right, float bottom, float top,
                                          float near_distance, float far_distance);

// Converts a projection to clip depth from 0 to 1, for Direct3D, Metal, Vulkan and WebGPU.
MOTE_API mote_mat4 mote_mat4_depth_zero_to_one(mote_mat4 projection);

#endif
