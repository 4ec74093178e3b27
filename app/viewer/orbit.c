// A turntable: the camera circles its target, about its own `up`.
#include "orbit.h"

#include "mote/math.h"

#include <math.h>

#define RADIANS_PER_HEIGHT 3.5f
#define NEAREST_POLE 0.02f // radians

// The picture's height stays within these multiples of the target's distance from the origin,
// plus a metre, so that floats can still tell its pixels apart.
#define MIN_SPAN 1e-4f
#define MAX_SPAN 1e9f

typedef struct axes {
    mote_vec3 right, up, forward;
} axes;

static axes axes_of(const mote_camera *camera) {
    mote_mat4 rotation =
        mote_mat4_transpose(mote_mat4_look_at(camera->position, camera->target, camera->up));
    return (axes){mote_vec4_xyz(rotation.columns[0]), mote_vec4_xyz(rotation.columns[1]),
                  mote_vec3_negate(mote_vec4_xyz(rotation.columns[2]))};
}

mote_vec3 camera_forward(const mote_camera *camera) {
    return axes_of(camera).forward;
}

// The picture's height at the target, in metres.
static float span_of(const mote_camera *camera) {
    if (camera->projection == MOTE_PROJECTION_ORTHOGRAPHIC)
        return camera->height;
    return 2 * mote_tan(mote_radians(camera->fov) / 2) *
           mote_vec3_distance(camera->position, camera->target);
}

// The offset from the target to the point under the pointer at the same depth.
static mote_vec3 aside(const mote_camera *camera, mote_vec2 pointer) {
    axes view = axes_of(camera);
    mote_vec2 metres = mote_vec2_scale(pointer, span_of(camera));
    return mote_vec3_add_scaled(mote_vec3_scale(view.right, metres.x), view.up, metres.y);
}

void orbit_camera(mote_camera *camera, mote_vec2 move) {
    mote_vec3 arm = mote_vec3_sub(camera->position, camera->target);
    float from_pole = mote_vec3_angle_between(arm, camera->up);
    float wanted =
        mote_clamp(from_pole + move.y * RADIANS_PER_HEIGHT, NEAREST_POLE, MOTE_PI - NEAREST_POLE);

    mote_quat tilt = mote_quat_from_axis_angle(axes_of(camera).right, wanted - from_pole);
    mote_quat rotation = mote_quat_from_axis_angle(camera->up, -move.x * RADIANS_PER_HEIGHT);
    camera->position =
        mote_vec3_add(camera->target, mote_quat_rotate(mote_quat_mul(rotation, tilt), arm));
}

void pan_camera(mote_camera *camera, mote_vec2 move) {
    mote_vec3 shift = aside(camera, move);
    camera->position = mote_vec3_sub(camera->position, shift);
    camera->target = mote_vec3_sub(camera->target, shift);
}

void zoom_camera(mote_camera *camera, float factor, mote_vec2 pointer) {
    float span = span_of(camera) * factor / (mote_vec3_length(camera->target) + 1);
    if (factor < 1 ? span < MIN_SPAN : span > MAX_SPAN)
        return;

    if (camera->projection == MOTE_PROJECTION_PERSPECTIVE) {
        camera->position = mote_vec3_lerp(camera->target, camera->position, factor);
        return;
    }
    pan_camera(camera, mote_vec2_scale(pointer, factor - 1));
    camera->height *= factor;
}

void point_under(const mote_camera *camera, mote_vec2 pointer, mote_vec3 normal, mote_vec3 *point) {
    mote_vec3 offset = aside(camera, pointer);
    mote_vec3 origin = camera->projection == MOTE_PROJECTION_PERSPECTIVE
                           ? camera->position
                           : mote_vec3_add(camera->position, offset);
    mote_vec3 ray = mote_vec3_sub(mote_vec3_add(camera->target, offset), origin);

    float along = mote_vec3_dot(mote_vec3_sub(*point, origin), normal) / mote_vec3_dot(ray, normal);
    if (along > 0 && isfinite(along))
        *point = mote_vec3_add_scaled(origin, ray, along);
}
