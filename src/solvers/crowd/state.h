// What the crowd solver keeps from one step to the next.
#pragma once

#include "base/serializer.h"
#include "solvers/crowd/solver.h"

// The map's costs, and so its walls, are the owner's to restore first.
void mote_describe_crowd(serializer *stream, crowd_solver *solver);
