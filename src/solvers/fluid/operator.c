// Runs the fluid solver for the operator `fluid`.
#include "solvers/neighbour_grid/operator.h"
#include "effect/planning.h"
#include "solvers/fluid/fluid.h"

// With a sound_speed of this times sqrt(g d), water of depth d loses 1% of its volume.
#define SPEED_TO_BEAR 7.0f

typedef struct fluid_state {
    grid_user base;
    mote_fluid_desc desc;
    float *density;
    float *birth_density;
    const float *collider_cover[4];
} fluid_state;

static const solver_binding fluid_bindings[] = {
    BIND_GRID_USER(fluid_state),
    BIND_IN(fluid_state, desc, spacing, SOLVER_VALUE),
    BIND_IN(fluid_state, desc, sound_speed, SOLVER_VALUE),
    BIND_IN(fluid_state, desc, viscosity, SOLVER_VALUE),
    BIND_IN(fluid_state, desc, cohesion, SOLVER_VALUE),
    BIND_IN(fluid_state, desc, tank_min, SOLVER_VALUE),
    BIND_IN(fluid_state, desc, tank_max, SOLVER_VALUE),
    BIND(fluid_state, density, SOLVER_WRITES),
    BIND(fluid_state, birth_density, SOLVER_WRITES),
    BIND(fluid_state, collider_cover, SOLVER_READS_IF_STORED), // last
    {0},
};

static bool add_boundary(system_plan *plan, operator_plan *op) {
    bool has_colliders = false;
    for (int i = 0; i < plan->operators.count; i++)
        has_colliders |= is_collider(&plan->operators.items[i].defined);
    if (!has_colliders)
        return true;

    int cover =
        mote_require_attribute(plan, "collider_cover", vector_type(SCALAR_FLOAT, 4), op->where);
    op->solver->fields[COUNT_OF(fluid_bindings) - 2].first = cover;
    int birth_density = mote_find_attribute(plan, "birth_density");
    plan->boundary = (boundary_code){"parts/fluid_boundary.glsl", op, {cover, birth_density}, 2};
    return cover >= 0;
}

static bool prepare_fluid(system_plan *plan, operator_plan *op) {
    mote_error refusal;
    fluid_state constants = {.desc = mote_fluid_defaults()};
    const char *varying = mote_read_solver_constants(plan, op, &constants);
    if (!varying)
        mote_stiffen_for_depth(plan, op,
                               (bulk_material){"sound_speed", SPEED_TO_BEAR, constants.desc.spacing,
                                               constants.desc.tank_min, constants.desc.tank_max},
                               &constants.desc.sound_speed);

    float step = mote_fluid_max_step(&constants.desc, &refusal);
    return mote_choose_substeps(plan, op, varying, step, &refusal) &&
           mote_set_collider_default(plan, op, "spacing", 0.5f, &plan->point_radius) &&
           add_boundary(plan, op);
}

static float longest_substep(const void *state) {
    mote_fluid_desc desc = ((const fluid_state *)state)->desc;
    desc.size = sizeof desc;
    return mote_fluid_max_step(&desc, NULL);
}

static void run_fluid(void *state, const solver_call *call) {
    fluid_state *self = state;
    mote_cloud points = mote_grid_user_cloud(&self->base, &call->own);

    fluid_job job;
    mote_error error;
    mote_fluid_desc desc = self->desc;
    desc.size = sizeof desc;
    desc.sound_speed *= call->stiffening;
    bool ran = mote_plan_fluid(&job, &desc, self->base.dimensions, call->dt, &error);
    job.strain = call->strain;
    job.density = self->density;
    job.birth_density = self->birth_density;
    memcpy(job.collider_cover, self->collider_cover, sizeof job.collider_cover);

    // To move a newborn point is to choose where it is born, so no pass need be cut for this write.
    for (int axis = 0; axis < 3; axis++)
        job.position[axis] = call->own.columns[COLUMN_P + axis];
    ran = ran && mote_run_fluid(self->base.grid, &job, &points, self->base.push, &error);
    mote_grid_user_finish(&self->base, call, ran ? NULL : &error);
}

const solver_kind mote_fluid_kind = {.name = "fluid",
                                     .state_size = sizeof(fluid_state),
                                     .bindings = fluid_bindings,
                                     .prepare = prepare_fluid,
                                     .create = mote_grid_user_create,
                                     .destroy = mote_grid_user_destroy,
                                     .longest_substep = longest_substep,
                                     .run = run_fluid};
