// A sim's colliders: the lists that its passes search, and the meshes that show them.
#pragma once

#include "base/serializer.h"
#include "mote/math/quat.h"
#include "sim/sim.h"

// sim/colliders/state.c

// Before the sim's first step. `set` may be NULL.
bool mote_create_colliders(mote_sim *sim, mote_colliders *set);
void mote_reset_colliders(mote_sim *sim);

// NULL if the sim has no set, or no system that collides with one.
mote_colliders *mote_sim_collider_set(const mote_sim *sim);

// Before each step, and before each of a system's substeps.
void mote_step_colliders(mote_sim *sim);
void mote_place_colliders(mote_sim *sim, const system_state *state);

// The most speed, in m/s, of the surface of any of a system's colliders in the substep that the
// sim's inputs describe. It places none, and so can look ahead.
float mote_fastest_surface(mote_sim *sim, const system_state *state);

// Plans to reach the poses in the host's set in `steps` steps. If they are a frame of the host's,
// and not a step or a seek, that goes for the constants that it has set too.
void mote_plan_colliders_motion(mote_sim *sim, double steps, bool is_frame);

// sim/colliders/easing.c: after a step has saved its inputs as the earlier ones.
void mote_end_eased_step(mote_sim *sim);

void mote_shift_colliders(mote_sim *sim, mote_vec3 origin);

// For a hot reload: the state that is not in particles, and then a system's `stuck`.
void mote_inherit_colliders(mote_sim *sim, const mote_sim *earlier);
void mote_renumber_stuck(const mote_sim *sim, system_state *state, const mote_sim *earlier,
                         const system_state *earlier_state);

// A table that the sim keeps. Its `version` rises whenever the first `used` words change.
typedef struct sim_table {
    const uint32_t *words;
    int count;
    int used;
    uint64_t version;
} sim_table;

MOTE_PRIVATE_API sim_table mote_collider_table(const mote_sim *sim, const table_source *which);

// sim/colliders/serialize.c

void mote_serialize_colliders(serializer *stream, mote_sim *sim);

// sim/colliders/outlines.c: at the time that the sim shows. `index` is into the effect's colliders.

// The most triangles that the outline is drawn with as it changes; 0 if only its scale can change.
int mote_collider_outline_room(const mote_sim *sim, int index);

// A hash of all that the outline depends on.
uint64_t mote_collider_outline_key(const mote_sim *sim, int index);

// The collider's triangles, in its local axes. They face either way, and there may be none. Returns
// false if out of memory.
bool mote_collider_outline(const mote_sim *sim, int index, arena *memory, mesh_geometry *outline);

// The pose of the collider's local axes, in its system's space. Returns the outline's scale.
float mote_collider_pose(const mote_sim *sim, int index, mote_vec3 *position, mote_quat *rotation);
