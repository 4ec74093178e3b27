// Serializes what a crowd keeps from one step to the next.
#pragma once

#include "base/serializer.h"
#include "solvers/crowd/orders/search.h"
#include "solvers/crowd/solver.h"

// serialize.c

// The caller must first restore the map's costs, and so its walls, and the number of goals.
void mote_serialize_crowd_solver(serializer *stream, crowd_solver *solver, int goal_count);

void mote_serialize_search(serializer *stream, route_search *search);

// snapshot.c

// The terrain, goals, solver, orders and agents, but for borrowed and derived columns.
void mote_serialize_crowd(serializer *stream, mote_crowd *crowd);
void mote_serialize_arrivals(serializer *stream, mote_crowd *crowd);
