// Chooses the solver's `rate` for a scene that gives none.
#pragma once

#include "effect/plan.h"

// Raises the default `rate` of `constraints` as far as its system's ropes and cloths need.
void mote_choose_constraint_rate(const system_plan *plan, const operator_plan *op);
