// Serializes all that a sim keeps from step to step, for snapshots and the state hash.
#pragma once

#include "base/serializer.h"
#include "sim/sim.h"

// Only SERIALIZE_RESTORE changes the sim. Its points must be in the CPU's memory: see
// sync_particles in sim/sim.h.
void mote_serialize_sim(serializer *stream, mote_sim *sim);

// sim/snapshot/motion.c

void mote_serialize_motion(serializer *stream, mote_sim *sim);
void mote_serialize_origins(serializer *stream, mote_sim *sim); // after the parameters
void mote_serialize_pose(serializer *stream, sim_pose *pose);
void mote_serialize_velocity(serializer *stream, mote_vec3 *velocity);

// sim/snapshot/samples.c

void mote_serialize_samples(serializer *stream, const mote_sim *sim);

// sim/snapshot/display.c

// Follows the rest of the system's state.
void mote_serialize_display(serializer *stream, const mote_sim *sim, system_state *state);
