// Finds each point's nearest neighbours.
#include "solvers/neighbours/neighbours.h"

#include "base/context.h"
#include "base/simd/float_mode.h"

bool mote_find_neighbours(mote_grid *grid, const mote_cloud *points, const mote_cloud *others,
                          float radius, int most, int32_t *const *rows, int32_t *counts,
                          mote_error *error) {
    if (most < 1 || most > MOTE_MAX_NEIGHBOURS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a point can have 1 to %d neighbours, not %d",
                    MOTE_MAX_NEIGHBOURS, most);
    for (int k = 0; k < most && points && points->count > 0; k++)
        if (!rows || !rows[k] || !counts)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "an array for the neighbours is NULL");

    float_mode host_mode = float_mode_enter();
    grid_request request = {.points = points, .others = others, .radius = radius, .most = most};
    bool ok = check_positive(radius, "radius", error) && mote_grid_fill(grid, &request, error);
    if (ok) {
        nearest_job job = {.radius = radius, .most = most, .rows = rows};
        job.counts = counts;
        mote_grid_sweep(grid, ONLY_SWEEP,
                        LANES_CHOOSE(grid->context->desc.simd, mote_nearest_visit), &job);
    }
    float_mode_leave(host_mode);
    return ok;
}
