// Steers flocks by Reynolds's three rules: separation, alignment and cohesion.
#include "solvers/flock/boids.h"

#include "base/context.h"
#include "base/simd/float_mode.h"

static bool check_rules(const mote_boids_desc *rules, mote_error *error) {
    return check_positive(rules->radius, "radius", error) &&
           mote_check_within(rules->field_of_view, 0.0f, 360.0f, "field_of_view", error) &&
           check_not_negative(rules->separation, "separation", error) &&
           check_positive(rules->separation_radius, "separation_radius", error) &&
           check_not_negative(rules->alignment, "alignment", error) &&
           check_not_negative(rules->cohesion, "cohesion", error) &&
           check_not_negative(rules->max_acceleration, "max_acceleration", error);
}

static const mote_boids_desc default_desc = {
    .size = sizeof(mote_boids_desc),
    .radius = 1,
    .field_of_view = 270,
    .separation = 4,
    .separation_radius = 0.5f,
    .alignment = 3,
    .cohesion = 2,
    .max_acceleration = 30,
};

void mote_boids_desc_init(mote_boids_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

bool mote_steer_boids(mote_grid *grid, const mote_boids_desc *desc, const mote_cloud *boids,
                      const mote_cloud *others, float *const acceleration[3], mote_error *error) {
    boids_job job = {.rules = default_desc};
    if (!mote_read_desc(&job.rules, desc, error) || !mote_check_results(boids, acceleration, error))
        return false;

    float_mode host_mode = float_mode_enter();
    grid_request request = {boids, others, job.rules.radius, .with_velocity = true};
    bool ok = check_rules(&job.rules, error) && mote_grid_fill(grid, &request, error);
    if (ok) {
        job.min_cosine = min_cosine_in_view(job.rules.field_of_view);
        mote_grid_sweep(grid, ONLY_SWEEP, LANES_CHOOSE(grid->context->desc.simd, mote_boids_visit),
                        &job);
        mote_grid_scatter_results(grid, acceleration);
    }
    float_mode_leave(host_mode);
    return ok;
}
