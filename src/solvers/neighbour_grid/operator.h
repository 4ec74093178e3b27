// What the operators share whose solvers search a grid for neighbours.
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
    bool is_silent; // it has warned of a refusal, or the sim is quiet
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

// Clears what the solver left unwritten of `push`. `refusal` is NULL if it ran, or else says why it
// did not, which is a warning the first time.
void mote_grid_user_finish(grid_user *user, const solver_call *call, const mote_error *refusal);
void mote_grid_user_refuse(grid_user *user, const mote_error *refusal);

// Each turns the `radius` and `field_of_view` of `sight` into an operator's rules.
mote_boids_desc mote_flee_rules(mote_boids_desc sight, float strength);
mote_boids_desc mote_chase_rules(mote_boids_desc sight, float strength);

// The state of `grains`.
typedef struct sand {
    grid_user base;
    mote_grains_desc desc;
    mote_grain_memory *memories;
    int remembered; // rows, at the last run
} sand;
