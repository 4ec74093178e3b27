// Serializes all that a sim keeps from step to step, for snapshots and the state hash.
#pragma once

#include "base/serializer.h"
#include "sim/sim.h"

// Only SERIALIZE_RESTORE changes the sim. Its points must be in the CPU's memory: see
// sync_particles in sim/sim.h.
void mote_serialize_sim(serializer *stream, mote_sim *sim);

// sim/snapshot/motion.c

void mote_serialize_motion(serializer *stream, mote_sim *sim);
