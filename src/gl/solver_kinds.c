// The solvers that have a form on the device.
#include "gl/solver.h"

extern const gpu_solver_kind mote_gpu_nbody_kind, mote_gpu_coulomb_kind;

static const gpu_solver_kind *const kinds[] = {
    &mote_gpu_nbody_kind,
    &mote_gpu_coulomb_kind,
    NULL,
};

const gpu_solver_kind *mote_find_gpu_solver_kind(const solver *of) {
    for (const gpu_solver_kind *const *kind = kinds; *kind; kind++)
        if (same_text((*kind)->name, of->kind->name))
            return !(*kind)->accepts || (*kind)->accepts(of) ? *kind : NULL;
    return NULL;
}
