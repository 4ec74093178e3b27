// Serializes what the crowd solver keeps from one step to the next.
#pragma once

#include "base/serializer.h"
#include "solvers/crowd/solver.h"

// The caller must first restore the map's costs, and so its walls, and the number of goals.
void mote_serialize_crowd(serializer *stream, crowd_solver *solver, int goal_count);
