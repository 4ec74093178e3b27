// Keeps motion that dies away from ending among the denormals, which are slow on many CPUs.
#pragma once

#include "sim/sim.h"

// Once a step. Within some seconds, each component of P and vel that is all but 0 becomes 0.
void mote_snap_faded_motion(const mote_sim *sim, const system_state *group);
