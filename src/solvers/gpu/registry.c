// The solvers that have a GPU implementation.
#include "backend/gpu/solver.h"

extern const gpu_solver_kind mote_gpu_chase_kind;
extern const gpu_solver_kind mote_gpu_constraints_kind;
extern const gpu_solver_kind mote_gpu_coulomb_kind;
extern const gpu_solver_kind mote_gpu_crowd_kind;
extern const gpu_solver_kind mote_gpu_flee_kind;
extern const gpu_solver_kind mote_gpu_flock_kind;
extern const gpu_solver_kind mote_gpu_fluid_kind;
extern const gpu_solver_kind mote_gpu_grains_kind;
extern const gpu_solver_kind mote_gpu_nbody_kind;
extern const gpu_solver_kind mote_gpu_neighbour_loop_kind;
extern const gpu_solver_kind mote_gpu_neighbours_kind;

static const gpu_solver_kind *const kinds[] = {
    &mote_gpu_chase_kind,          &mote_gpu_constraints_kind, &mote_gpu_coulomb_kind,
    &mote_gpu_crowd_kind,          &mote_gpu_flee_kind,        &mote_gpu_flock_kind,
    &mote_gpu_fluid_kind,          &mote_gpu_grains_kind,      &mote_gpu_nbody_kind,
    &mote_gpu_neighbour_loop_kind, &mote_gpu_neighbours_kind,
};

const gpu_solver_kind *mote_find_gpu_solver_kind(const solver_instance *of) {
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (same_text(kinds[i]->name, of->kind->name))
            return kinds[i];
    return NULL;
}
