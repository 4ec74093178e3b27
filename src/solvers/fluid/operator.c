// Runs the fluid solver for the operator `fluid`.
#include "solvers/neighbour_grid/operator.h"

typedef struct liquid {
    grid_user base;
    mote_fluid_desc desc;
    float *density;
} liquid;

static const solver_binding fluid_bindings[] = {
    BIND_GRID_USER(liquid),
    BIND_IN(liquid, desc, spacing, SOLVER_VALUE),
    BIND_IN(liquid, desc, sound_speed, SOLVER_VALUE),
    BIND_IN(liquid, desc, viscosity, SOLVER_VALUE),
    BIND_IN(liquid, desc, cohesion, SOLVER_VALUE),
    BIND_IN(liquid, desc, tank_min, SOLVER_VALUE),
    BIND_IN(liquid, desc, tank_max, SOLVER_VALUE),
    BIND(liquid, density, SOLVER_WRITES),
    {0},
};

static bool prepare_fluid(system_plan *plan, operator_plan *op) {
    mote_error refusal;
    liquid constants = {.desc = mote_fluid_defaults()};
    const char *varying = mote_read_solver_constants(plan, op, &constants);
    float step = mote_fluid_max_step(&constants.desc, &refusal);
    return mote_choose_substeps(plan, op, varying, step, &refusal);
}

static void run_fluid(void *state, const solver_call *call) {
    liquid *own = state;
    mote_cloud points = mote_grid_user_cloud(&own->base, &call->own);

    mote_error error;
    own->desc.size = sizeof own->desc;
    bool ran = mote_push_fluid(own->base.grid, &own->desc, &points, call->dt, own->base.push,
                               own->density, &error);
    mote_grid_user_finish(&own->base, call, ran ? NULL : &error);
}

const solver_kind mote_fluid_kind = {.name = "fluid",
                                     .state_size = sizeof(liquid),
                                     .bindings = fluid_bindings,
                                     .prepare = prepare_fluid,
                                     .create = mote_grid_user_create,
                                     .destroy = mote_grid_user_destroy,
                                     .run = run_fluid};
