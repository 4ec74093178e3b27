// A camera in the form that projection uses.
#pragma once

#include "mote/camera.h"
#include "mote/math/mat4.h"

typedef struct view {
    mote_vec3 position;
    mote_vec3 right, up, forward; // of unit length
    bool perspective;
    float zoom; // picture heights to the metre; in perspective, at a depth of one metre
} view;

static inline view view_of(const mote_camera *camera) {
    mote_mat4 turn = mote_mat4_look_at(camera->position, camera->target, camera->up);
    mote_mat4 axes = mote_mat4_transpose(turn);
    bool perspective = camera->projection == MOTE_PROJECTION_PERSPECTIVE;
    float height = perspective ? 2 * mote_tan(mote_radians(camera->fov) / 2) : camera->height;

    return (view){.position = camera->position,
                  .right = mote_vec4_xyz(axes.columns[0]),
                  .up = mote_vec4_xyz(axes.columns[1]),
                  .forward = mote_vec3_negate(mote_vec4_xyz(axes.columns[2])),
                  .perspective = perspective,
                  .zoom = 1 / height};
}

// Picture heights to the metre at a point; 0 if it is behind the camera.
static inline float view_scale_at(const view *eye, mote_vec3 point) {
    float depth = mote_vec3_dot(mote_vec3_sub(point, eye->position), eye->forward);
    if (!(depth > 0))
        return 0;
    return eye->perspective ? eye->zoom / depth : eye->zoom;
}
