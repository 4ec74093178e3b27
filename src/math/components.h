// Vectors by axis number, for code that treats the axes alike.
#pragma once

#include "mote/math/vec2.h"
#include "mote/math/vec3.h"

static inline float component_of(mote_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline mote_vec3 along_axis(int axis, float length) {
    return mote_vec3_make(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

static inline mote_vec3 vec3_from_xy(mote_vec2 v, float z) {
    return mote_vec3_make(v.x, v.y, z);
}

static inline bool is_zero_vector(mote_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool is_finite_vector(mote_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
