// The state and helpers shared by the operators whose solvers search a grid for neighbours.
#pragma once

#include "effect/plan.h"
#include "effect/solver.h"
#include "mote/neighbours.h"

// The first member of each such operator's state, named `base`.
typedef struct grid_user {
    int dimensions;
    const float *P[3]; // bound only so that the columns are up to date
    const float *vel[3];
    float *push[3];
    mote_grid *grid;
    bool is_silent; // it has warned of an error, or the sim is quiet
} grid_user;

// As BIND, for a field of one of the state's members.
#define BIND_IN(type, member, field, role) \
    { #field, role, offsetof(type, member.field), sizeof((type *)0)->member.field }

#define BIND_GRID_USER(type)                                                             \
    BIND_IN(type, base, dimensions, SOLVER_VALUE), BIND_IN(type, base, P, SOLVER_READS), \
        BIND_IN(type, base, vel, SOLVER_READS), BIND_IN(type, base, push, SOLVER_RESULT)

bool mote_grid_user_create(void *state, const solver_call *call, arena *memory);
void mote_grid_user_destroy(void *state);

mote_cloud mote_grid_user_cloud(const grid_user *user, const solver_points *points);

// Clears what the solver left unwritten of `push`. `refusal` is NULL if the solver ran. Otherwise
// it is the solver's error, which becomes a warning the first time.
void mote_grid_user_finish(grid_user *user, const solver_call *call, const mote_error *refusal);
MOTE_PRIVATE_API void mote_grid_user_warn(grid_user *user, const mote_error *refusal);

// Makes `share` of the parameter `name` a default of the system's colliders.
bool mote_set_collider_default(const system_plan *plan, const operator_plan *op, const char *name,
                               float share, collider_default *result);

// depth.c

// A material whose stiffness goes with the square of a speed.
typedef struct bulk_material {
    const char *speed;     // the parameter's name
    float factor;          // to lie at a depth d under a gravity g, it needs this times sqrt(g d)
    float spacing;         // m: the side of the cube that a point takes up
    const float *tank_min; // NULL if it has no tank
    const float *tank_max;
} bulk_material;

// Unless the scene gives the speed, raises it, and `*speed` too, to suit the system's emitters. It
// also has the system's substeps follow the solver's strain.
void mote_stiffen_for_depth(const system_plan *plan, const operator_plan *op,
                            bulk_material material, float *speed);

// substeps.c

// Copies the parameters that are constants into a state. Returns the name of one that varies and
// that affects the longest stable step, or NULL.
const char *mote_read_solver_constants(const system_plan *plan, const operator_plan *op,
                                       void *state);

// `step` is the longest that is stable, or 0 if the solver gave `refusal` for its parameters.
bool mote_choose_substeps(system_plan *plan, const operator_plan *op, const char *varying,
                          float step, const mote_error *refusal);
