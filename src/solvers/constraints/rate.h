// Chooses the solver's `rate` for a scene that gives none, and raises it while cloth is fast, or
// for a shape or a weight that only the sim knows.
#pragma once

#include "effect/plan.h"
#include "solvers/constraints/constraints.h"

#include <stdatomic.h>

// Raises the default `rate` of `constraints` as far as its system's ropes and cloths need.
void mote_choose_constraint_rate(const system_plan *plan, const operator_plan *op);

// Fills in what the sim has to know of cloth.
void mote_foresee_cloth(const system_plan *plan, const operator_plan *op, varying_substeps *to);

// If an expression or a kernel places or weighs the points, so that `rate` may be too low: the most
// links that hang in a row. Else 0.
float mote_count_unforeseen_links(const system_plan *plan, const operator_plan *op);

// A strain is the multiple of `rate` that is needed. It is foreseen from the shape at rest and the
// masses: a rate that followed the stretch itself would pump energy into each bounce.
typedef struct strain_gains {
    float to_crumple; // times a point's speed, for its pace
    float to_hang;    // over a link's length, for the square of its strain
} strain_gains;

// Of the sum of the links' words. One link may give a large share, as it alone holds a weight.
#define MAX_LINK_WORDS 2e9f

MOTE_PRIVATE_API strain_gains mote_strain_gains(const constraints_setup *setup, float rate);

// After a solve, fills in the STRAIN_WORDS. `masses` are by row, or NULL. Speeds are measured from
// `frame`, a velocity.
void mote_measure_strain(const mote_constraints *solver, strain_gains gains, const float *masses,
                         mote_vec3 frame, atomic_uint *words);
