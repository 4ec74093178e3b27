// Compiles a system's colliders. See effect/collider.h.
#pragma once

#include "effect/fuse/fuser.h"

// effect/fuse/colliders.c

// Follows the binding of all the system's operators. Of each run of colliders in `update`, the last
// becomes the routine that walks them, and the others get no passes.
bool mote_plan_colliders(system_plan *plan);

// effect/fuse/collider_values.c

// As mote_value_is_per_point, but exact, as the sim evaluates any other value once for all points.
bool mote_check_per_point(system_plan *plan, const operator_plan *op, const parameter_value *value,
                          bool *is_per_point);

// Sets the collider's inputs and sampler. `values` has each at its first component, and otherwise
// NULL.
bool mote_bind_collider_values(system_plan *plan, const operator_plan *op,
                               const parameter_value *const values[COLLIDER_VALUES]);

bool mote_build_drawn_formula(system_plan *plan, const operator_plan *op);

// effect/fuse/collider_routine.c

// The properties that may differ between the points that a list of colliders stops.
enum {
    MATERIAL_RADIUS,
    MATERIAL_BOUNCE,
    MATERIAL_FRICTION,
    MATERIALS
};

// A source of contacts, as in ops/parts/collider_sources.glsl. A list's operator is its first.
typedef struct contact_source {
    const operator_plan *op;
    const parameter_value *values[COLLIDER_VALUES];
    bool is_per_point[MATERIALS];
    uint32_t layer; // 0 unless it is a list of the scene's
    uint32_t kinds;
    int run;

    // The handles of a formula that can change, at the substep's end and start; else 0.
    int formula;
    int earlier_formula;
} contact_source;

// Makes `op` the routine for a run. The last run repeats the sources of those before it.
bool mote_bind_routine(system_plan *plan, operator_plan *op, const contact_source *sources,
                       int count, int run);
