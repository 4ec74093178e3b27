// REBOUND's tree, over the bodies of a descriptor. It works in double precision.
#pragma once

#include "mote/nbody.h"

// NULL if the benchmark was built without REBOUND.
void *rebound_open(const mote_nbody_desc *bodies);
void rebound_solve(void *peer);

// Leaves the last results in the descriptor's `field`.
void rebound_close(void *peer, const mote_nbody_desc *bodies);
