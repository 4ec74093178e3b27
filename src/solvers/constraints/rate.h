// Chooses the solver's `rate` for a scene that gives none, and raises it while cloth is fast, or
// for a shape or a weight that only the sim knows.
#pragma once

#include "effect/plan.h"
#include "solvers/constraints/constraints.h"

// Raises the default `rate` of `constraints` as far as its system's ropes and cloths need.
void mote_choose_constraint_rate(const system_plan *plan, const operator_plan *op);

// The fastest collider, in m/s, whose blow the finest cloth takes at that rate; 0 if not known.
float mote_bearable_blow(const system_plan *plan, const operator_plan *op);

// If an expression or a kernel places or weighs the points, so that `rate` may be too low: the most
// links that hang in a row. Else 0.
float mote_count_unforeseen_links(const system_plan *plan, const operator_plan *op);

// A strain is the multiple of `rate` that is needed. It is foreseen from the shape at rest and the
// masses: a rate that followed the stretch itself would pump energy into each bounce.
typedef struct strain_gains {
    float to_crumple; // over a point's size, and times its speed
    float to_catch;   // over a point's size
    float to_hang;    // over a link's length, for the square of its strain
} strain_gains;

// Of the sum of the links' words. One link may give a large share, as it alone holds a weight.
#define MAX_LINK_WORDS 2e9f

MOTE_PRIVATE_API strain_gains mote_strain_gains(const constraints_setup *setup, float rate,
                                                bool collides);

// After a solve: the sum of the points' and the links' words, which are as strain_word's. `masses`
// are by row, or NULL.
uint32_t mote_sum_strains(const mote_constraints *solver, strain_gains gains, const float *masses);
