// Shows the colliders of a sim as they stand at the time that it shows. `index` is among the
// effect's.
#pragma once

#include "mote/math/quat.h"
#include "sim/sim.h"

// Its triangles, in its own axes. They face either way, and there may be none. False if `memory`
// refuses.
bool mote_collider_outline(const mote_sim *sim, int index, arena *memory, placed_mesh *outline);

// Where those axes are, in its system's space.
void mote_collider_pose(const mote_sim *sim, int index, mote_vec3 *position, mote_quat *rotation);
