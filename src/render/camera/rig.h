// Moves the camera: along its keys, around its target, and after a system.
#pragma once

#include "render/settings.h"

// Gives a camera what the scene's keys say at a time, and leaves the rest of it alone.
void mote_apply_keys(const camera_style *look, double time, mote_camera *camera);

// What the camera's position and target are measured from: the origin, unless it follows a system.
typedef struct anchor {
    mote_vec3 position;
    mote_vec3 velocity;
} anchor;

anchor mote_find_anchor(const mote_sim *sim);

// The scene's camera, `before` seconds before the moment that the sim shows.
mote_camera mote_rig_camera(const render_settings *plan, const mote_sim *sim, anchor from,
                            float before);

// Copies a host's camera, which may be from an earlier release, if it is sound.
bool mote_read_camera(mote_camera *ours, const mote_camera *theirs, mote_error *error);

// The scene's light. One with no direction keeps to the camera's upper left.
mote_light mote_rig_light(const light_style *look, const view *eye, mote_vec3 up);
