// The solvers that an operator's `@solver` can name.
#include "effect/solver.h"

extern const solver_kind mote_chase_kind;
extern const solver_kind mote_constraints_kind;
extern const solver_kind mote_coulomb_kind;
extern const solver_kind mote_crowd_kind;
extern const solver_kind mote_flee_kind;
extern const solver_kind mote_flock_kind;
extern const solver_kind mote_fluid_kind;
extern const solver_kind mote_grains_kind;
extern const solver_kind mote_morph_kind;
extern const solver_kind mote_nbody_kind;
extern const solver_kind mote_neighbour_loop_kind;
extern const solver_kind mote_neighbours_kind;

const solver_kind *const mote_solver_kinds[] = {
    &mote_chase_kind,
    &mote_constraints_kind,
    &mote_coulomb_kind,
    &mote_crowd_kind,
    &mote_flee_kind,
    &mote_flock_kind,
    &mote_fluid_kind,
    &mote_grains_kind,
    &mote_morph_kind,
    &mote_nbody_kind,
    &mote_neighbour_loop_kind,
    &mote_neighbours_kind,
    NULL,
};
