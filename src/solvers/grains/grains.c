// Grains as discrete elements, after Cundall and Strack: springs push, and stick until they slip.
#include "solvers/grains/grains.h"

#include "base/context.h"
#include "base/simd/float_mode.h"

#define MAX_TRAVEL 0.2f // radii in a step

_Static_assert(sizeof(grain_memory) == sizeof(mote_grain_memory), "one stands for the other");

static const mote_grains_desc default_desc = {
    .size = sizeof(mote_grains_desc),
    .radius = 0.025f,
    .friction = 0.5f,
    .max_speed = 5,
};

void mote_grains_desc_init(mote_grains_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static bool read_grains(mote_grains_desc *grains, const mote_grains_desc *desc, mote_error *error) {
    *grains = default_desc;
    return mote_read_desc(grains, desc, error) && check_positive(grains->radius, "radius", error) &&
           check_not_negative(grains->friction, "friction", error) &&
           check_positive(grains->max_speed, "max_speed", error);
}

float mote_grains_max_step(const mote_grains_desc *desc, mote_error *error) {
    mote_grains_desc grains;
    if (!read_grains(&grains, desc, error))
        return 0.0f;

    float_mode host_mode = float_mode_enter();
    float step = MAX_TRAVEL * grains.radius / grains.max_speed;
    float_mode_leave(host_mode);
    return step;
}

bool mote_run_grains(mote_grid *grid, const grains_job *job, const mote_cloud *grains,
                     mote_error *error) {
    float_mode host_mode = float_mode_enter();
    grid_request request = {
        grains, NULL, job->diameter, true, GRAIN_NUDGE * (0.5f * job->diameter), MAX_CONTACTS};
    bool ok = mote_grid_fill(grid, &request, error);
    if (ok)
        mote_grid_sweep(grid, ONLY_SWEEP, LANES_CHOOSE(grid->context->desc.simd, mote_grains_visit),
                        job);
    float_mode_leave(host_mode);
    return ok;
}

bool mote_push_grains(mote_grid *grid, const mote_grains_desc *desc, const mote_cloud *grains,
                      const uint32_t *ids, mote_grain_memory *memories, float dt,
                      float *const acceleration[3], mote_error *error) {
    mote_grains_desc settings;
    if (!read_grains(&settings, desc, error) || !check_positive(dt, "dt", error) ||
        !mote_check_results(grains, acceleration, error))
        return false;
    if (!memories && grains && grains->count > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the grains' memories are NULL");

    grains_job job = {
        2.0f * settings.radius, settings.friction, dt, ids, memories, acceleration, NULL};
    return mote_run_grains(grid, &job, grains, error);
}
