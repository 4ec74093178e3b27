// The one description of all that a sim keeps from step to step.
#pragma once

#include "base/serializer.h"
#include "sim/sim.h"

// Only SERIALIZE_RESTORE changes the sim. Its points must be the host's: see executor.h.
void mote_describe_sim(serializer *stream, mote_sim *sim);
