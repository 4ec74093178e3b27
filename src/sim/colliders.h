// A sim's colliders as meshes and poses, at the time that the sim shows. `index` is into the
// effect's colliders.
#pragma once

#include "mote/math/quat.h"
#include "sim/sim.h"

// The collider's triangles, in its local axes. They face either way, and there may be none. Returns
// false if out of memory.
bool mote_collider_outline(const mote_sim *sim, int index, arena *memory, mesh_geometry *outline);

// The pose of the collider's local axes, in its system's space.
void mote_collider_pose(const mote_sim *sim, int index, mote_vec3 *position, mote_quat *rotation);
