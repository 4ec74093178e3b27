// Moves a camera by the mouse, and finds what lies under the pointer.
//
// A `pointer` or a `move` is in heights of the picture: to the right and up, from its centre.
#pragma once

#include "mote/camera.h"
#include "mote/math/vec2.h"

void orbit_camera(mote_camera *camera, mote_vec2 move);

// Points at the target's depth follow the pointer.
void pan_camera(mote_camera *camera, mote_vec2 move);

// A `factor` below 1 comes closer. An orthographic view keeps what is under the pointer there.
void zoom_camera(mote_camera *camera, float factor, mote_vec2 pointer);

// Slides `point` along its plane until it is under the pointer, unless the pointer's ray misses the
// plane.
void point_under(const mote_camera *camera, mote_vec2 pointer, mote_vec3 normal, mote_vec3 *point);

mote_vec3 camera_forward(const mote_camera *camera);
