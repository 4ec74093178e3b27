// Matrices to and from translation, rotation and scale, and hierarchies of them.
#include "mote/math/transform.h"

#include "base/error.h"
#include "math/components.h"

mote_mat4 mote_mat4_from_transform(mote_transform transform) {
    mote_mat3 axes = mote_mat3_from_quat(transform.rotation);
    for (int i = 0; i < 3; i++)
        axes.columns[i] = mote_vec3_scale(axes.columns[i], component_of(transform.scale, i));

    mote_mat4 m = mote_mat4_from_mat3(axes);
    m.columns[3] = mote_vec4_from_vec3(transform.translation, 1);
    return m;
}

// Gives each zero column of unit `axes` a direction, so that they make a right-handed frame.
static void complete_frame(mote_vec3 *axes) {
    for (int i = 0; i < 3; i++)
        if (!is_zero_vector(axes[i]) && is_zero_vector(axes[(i + 1) % 3]) &&
            is_zero_vector(axes[(i + 2) % 3]))
            axes[(i + 1) % 3] = mote_vec3_perpendicular(axes[i]);

    for (int i = 0; i < 3; i++)
        if (is_zero_vector(axes[i]))
            axes[i] = mote_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
}

mote_transform mote_transform_from_mat4(mote_mat4 m) {
    mote_mat3 frame = mote_mat3_from_mat4(m);
    mote_vec3 *axes = frame.columns;
    mote_vec3 scale = {mote_vec3_length(axes[0]), mote_vec3_length(axes[1]),
                       mote_vec3_length(axes[2])};
    for (int i = 0; i < 3; i++)
        axes[i] = mote_vec3_normalize(axes[i]);

    if (mote_mat3_determinant(frame) < 0) {
        scale.x = -scale.x;
        axes[0] = mote_vec3_negate(axes[0]);
    }

    complete_frame(axes);
    return (mote_transform){mote_vec4_xyz(m.columns[3]), mote_quat_from_mat3(frame), scale};
}

bool mote_hierarchy_to_world(const mote_mat4 *locals, const int *parents, int count,
                             mote_mat4 *worlds, mote_error *error) {
    if (count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a hierarchy cannot have %d nodes", count);
    if (count > 0 && (!locals || !parents || !worlds))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "one of the hierarchy's arrays is NULL");

    for (int i = 0; i < count; i++)
        if (parents[i] < -1 || parents[i] >= i)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "the parent of node %d is %d; it must be an earlier node, or -1 for none",
                        i, parents[i]);

    for (int i = 0; i < count; i++)
        worlds[i] = parents[i] < 0 ? locals[i] : mote_mat4_mul(worlds[parents[i]], locals[i]);
    return true;
}
