// Animates the camera: keyframes, orbiting its target, and following a system.
#pragma once

#include "render/settings.h"

// Sets the fields of a camera that the scene gives to their values at `time`, or `before`
// seconds earlier in the same shot.
void mote_move_camera(const mote_sim *sim, double time, float before, mote_camera *camera);

// What the camera's position and target are measured from: the origin, unless it follows a system.
typedef struct anchor {
    mote_vec3 position;
    mote_vec3 velocity;
} anchor;

anchor mote_find_anchor(const mote_sim *sim);

// In degrees. A loop gets a whole number of turns, or, if that would be none, a swing to and fro.
double mote_orbit_angle(const mote_effect *effect, double time);

// The scene's camera, `before` seconds earlier than the time that the sim shows. It never
// looks across a cut. A negative `before` looks ahead.
mote_camera mote_rig_camera(const render_settings *settings, const mote_sim *sim, anchor from,
                            float before);

// Validates and copies a host's camera, whose struct may be from an earlier release.
MOTE_PRIVATE_API bool mote_read_camera(mote_camera *ours, const mote_camera *theirs,
                                       mote_error *error);
