// A camera in the form that projection uses.
#pragma once

#include "mote/camera.h"
#include "mote/math/mat4.h"
#include "mote/math/vec2.h"

typedef struct view {
    mote_vec3 position;
    mote_vec3 right, up, forward; // of unit length
    bool perspective;
    float zoom;  // picture heights to the metre; in perspective, at a depth of one metre
    float focus; // a depth
    float lens_radius;
} view;

static inline view view_of(const mote_camera *camera) {
    mote_mat4 view_matrix = mote_mat4_look_at(camera->position, camera->target, camera->up);
    mote_mat4 axes = mote_mat4_transpose(view_matrix);
    bool perspective = camera->projection == MOTE_PROJECTION_PERSPECTIVE;
    float height = perspective ? 2 * mote_tan(mote_radians(camera->fov) / 2) : camera->height;

    return (view){.position = camera->position,
                  .right = mote_vec4_xyz(axes.columns[0]),
                  .up = mote_vec4_xyz(axes.columns[1]),
                  .forward = mote_vec3_negate(mote_vec4_xyz(axes.columns[2])),
                  .perspective = perspective,
                  .zoom = 1 / height,
                  .focus = camera->focus > 0 ? camera->focus
                                             : mote_vec3_distance(camera->position, camera->target),
                  .lens_radius = camera->aperture / 2};
}

// Picture heights to the metre at a point; 0 if it is behind the camera.
static inline float view_scale_at(const view *eye, mote_vec3 point) {
    float depth = mote_vec3_dot(mote_vec3_sub(point, eye->position), eye->forward);
    if (!(depth > 0))
        return 0;
    return eye->perspective ? eye->zoom / depth : eye->zoom;
}

// To the right, up and away, in the camera's frame.
static inline mote_vec3 view_vector(const view *eye, mote_vec3 v) {
    return mote_vec3_make(mote_vec3_dot(v, eye->right), mote_vec3_dot(v, eye->up),
                          mote_vec3_dot(v, eye->forward));
}

// Undoes view_vector.
static inline mote_vec3 world_vector(const view *eye, mote_vec3 v) {
    mote_vec3 aside = mote_vec3_add_scaled(mote_vec3_scale(eye->right, v.x), eye->up, v.y);
    return mote_vec3_add_scaled(aside, eye->forward, v.z);
}

static inline mote_vec3 view_point(const view *eye, mote_vec3 point) {
    return view_vector(eye, mote_vec3_sub(point, eye->position));
}

static inline mote_vec3 direction_to_eye(const view *eye, mote_vec3 from) {
    return eye->perspective ? mote_vec3_normalize(mote_vec3_sub(eye->position, from))
                            : mote_vec3_negate(eye->forward);
}

// The radius of the disc that the lens makes of a point, in metres at the point's depth.
static inline float view_blur_at(const view *eye, float depth) {
    return eye->lens_radius > 0 ? eye->lens_radius * fabsf(depth / eye->focus - 1) : 0;
}

// The camera of one frame, with its motion while the shutter is open.
typedef struct frame_camera {
    view eye;
    view earlier;           // as it was one shutter time before
    float shutter;          // seconds
    float pixels_per_metre; // in perspective, at a depth of one metre

    // If above 0, the cards are the strokes that points have painted on the canvas of trails in the
    // last `shutter` seconds, and this is the share of their light that has not yet faded.
    float paint;
} frame_camera;

static inline float lens_pixel_at(const frame_camera *lens, float depth) {
    return (lens->eye.perspective ? depth : 1) / lens->pixels_per_metre;
}
