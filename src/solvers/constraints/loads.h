// Lets a point that a collider holds up bear the cloth or rope that hangs from it.
//
// Colliders act between solves. During one, a loaded point is dragged into the collider, and when
// it is put back its links are left stretched. So such a point is given more inertia, but no more
// weight, until it sinks in only a little. That changes no resting shape and no friction. This is
// selective mass scaling, as explicit finite element codes use it.
//
// The load shows in the velocity that something else has given the point since the last solve.
#pragma once

#include "solvers/constraints/constraints.h"

// A point may sink in by this share of its longest link, or by this many times as far as its own
// weight takes it. So cloth that only lies or slides on a floor keeps its true mass.
#define SINKING_PER_LINK 0.007f
#define SINKING_PER_FALL 3.0f

// From one solve to the next, the scale follows the load this gently, or the two would oscillate.
#define MASS_SCALE_GAIN 0.1f
#define MAX_MASS_SCALE_GROWTH 2.0f
#define MAX_MASS_SCALE 1000.0f

// With fewer solves a second, an impact stretches links before the scale can follow.
#define SOLVE_RATE_WITH_COLLIDERS 240

// Fills in the points' slots for a solve of that many small steps, from the solver's `rows`. A
// point with no row, or with a value that is not finite, is missing.
typedef void point_loader(const mote_constraints *solver, const mote_constraints_move *move,
                          int steps);
LANES_DECLARE(point_loader, mote_load_points);
