// Chooses the solver's `rate` for a scene that gives none, and raises it while cloth is fast.
#pragma once

#include "effect/plan.h"
#include "mote/constraints.h"

// A collider crumples cloth as fast as it comes. Its folds stay apart if it takes this many small
// steps to travel a spacing.
#define STEPS_TO_CRUMPLE 16.0f

// Raises the default `rate` of `constraints` as far as its system's ropes and cloths need.
void mote_choose_constraint_rate(const system_plan *plan, const operator_plan *op);

// The fastest collider, in m/s, whose blow the finest cloth takes at that rate; 0 if not known.
float mote_bearable_blow(const system_plan *plan, const operator_plan *op);

// After a solve: the sum of the points' strain_word. A strain is the multiple of `rate` that the
// point would need, if it were to strike a collider now.
uint32_t mote_sum_crumple_strains(const mote_constraints *solver, float rate);
