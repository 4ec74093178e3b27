// Keeps decaying positions and velocities from becoming denormals, which are slow on many CPUs.
#pragma once

#include "sim/sim.h"

// Call once a step. Within a few seconds, each component of P and vel that is nearly 0 becomes 0.
void mote_flush_tiny_motion(const mote_sim *sim, const system_state *state);
