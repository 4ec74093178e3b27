// Conversion between the axes of engines and tools.
#include "mote/math/axes.h"

#include "base/common.h"

// Each convention's right, up and back, in its own coordinates.
static const mote_mat3 frames[] = {
    [MOTE_AXES_OPENGL] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    [MOTE_AXES_UNITY] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}},
    [MOTE_AXES_UNREAL] = {{{0, 1, 0}, {0, 0, 1}, {-1, 0, 0}}},
    [MOTE_AXES_BLENDER] = {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
};

static mote_mat3 frame_of(mote_axes axes) {
    return frames[(unsigned)axes < (unsigned)COUNT_OF(frames) ? axes : MOTE_AXES_OPENGL];
}

static mote_mat3 conversion(mote_axes from, mote_axes to) {
    return mote_mat3_mul(frame_of(to), mote_mat3_transpose(frame_of(from)));
}

bool mote_axes_mirror(mote_axes from, mote_axes to) {
    return mote_mat3_determinant(conversion(from, to)) < 0;
}

mote_vec3 mote_axes_convert_vec3(mote_axes from, mote_axes to, mote_vec3 v) {
    return mote_mat3_mul_vec3(conversion(from, to), v);
}

// In a mirror, a turn about the same axis goes the other way.
mote_quat mote_axes_convert_quat(mote_axes from, mote_axes to, mote_quat rotation) {
    mote_vec3 axis =
        mote_axes_convert_vec3(from, to, (mote_vec3){rotation.x, rotation.y, rotation.z});
    mote_quat converted = {axis.x, axis.y, axis.z, rotation.w};
    return mote_axes_mirror(from, to) ? mote_quat_inverse(converted) : converted;
}

mote_mat4 mote_axes_convert_mat4(mote_axes from, mote_axes to, mote_mat4 transform) {
    mote_mat4 there = mote_mat4_from_mat3(conversion(from, to));
    return mote_mat4_mul(there, mote_mat4_mul(transform, mote_mat4_transpose(there)));
}

void mote_axes_convert_winding(mote_axes from, mote_axes to, uint32_t *indices,
                               size_t triangle_count) {
    if (!indices || !mote_axes_mirror(from, to))
        return;

    for (size_t i = 0; i < triangle_count; i++) {
        uint32_t second = indices[3 * i + 1];
        indices[3 * i + 1] = indices[3 * i + 2];
        indices[3 * i + 2] = second;
    }
}
