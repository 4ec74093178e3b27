// Adds up what each boid sees, and turns that into an acceleration.
#include "solvers/flock/boids.h"

#include "solvers/neighbour_grid/vectors.h"

typedef struct candidate {
    vector_lanes offset;
    vfloat squared;
    vint is_seen;
} candidate;

typedef struct neighbour_sums {
    vint count;
    vector_lanes offsets;
    vector_lanes velocities;
    vector_lanes too_near; // offsets to neighbours that are too near, weighted by nearness
} neighbour_sums;

// x |x| keeps the order of x, so the angle of view needs no square root.
FORCE_INLINE vfloat signed_square(vfloat x) {
    return vf_mul(x, vf_abs(x));
}

FORCE_INLINE neighbour_sums sum_neighbours(const boids_job *job, const point_group *group,
                                           int first) {
    const sorted_cloud seen = *group->seen;
    vfloat reach = vf_set(job->rules.radius * job->rules.radius);
    vfloat min_nearness =
        vf_set(1.0f / (job->rules.separation_radius * job->rules.separation_radius));

    vector_lanes position = v3_load(group->points->position, first);
    vector_lanes velocity = v3_load(group->points->velocity, first);
    vfloat min_ahead = vf_mul(v3_dot(velocity, velocity), signed_square(vf_set(job->min_cosine)));

    neighbour_sums sum = {vi_set(0), v3_zero(), v3_zero(), v3_zero()};
    for (int done = 0; done < group->candidate_count; done += BATCH) {
        const int32_t *others = group->candidates + done;
        int count = MIN(group->candidate_count - done, BATCH);
        candidate candidates[BATCH];
        int kept[BATCH];
        int kept_count = 0;
        for (int i = 0; i < count; i++) {
            vector_lanes offset = v3_sub(v3_broadcast(seen.position, others[i]), position);
            vfloat squared = v3_dot(offset, offset);
            vint is_near =
                vi_and(vf_less(vf_set(MIN_DISTANCE_SQUARED), squared), vf_less(squared, reach));
            vint is_ahead =
                vf_less_equal(vf_mul(squared, min_ahead), signed_square(v3_dot(offset, velocity)));
            candidates[i] = (candidate){offset, squared, vi_and(is_near, is_ahead)};
            kept[kept_count] = i;
            kept_count += vi_lane_bits(is_near) != 0;
        }

        for (int i = 0; i < kept_count; i++) {
            const candidate *each = &candidates[kept[i]];
            vector_lanes offset = v3_keep(each->is_seen, each->offset);
            vector_lanes heading = v3_broadcast(seen.velocity, others[kept[i]]);
            vfloat nearness = vf_div(vf_keep(each->is_seen, vf_set(1.0f)), each->squared);
            vfloat push = vf_max(vf_sub(nearness, min_nearness), vf_set(0.0f));

            sum.count = vi_sub(sum.count, each->is_seen);
            sum.offsets = v3_add(sum.offsets, offset);
            sum.velocities = v3_add(sum.velocities, v3_keep(each->is_seen, heading));
            sum.too_near = v3_add(sum.too_near, v3_scale(offset, push));
        }
    }
    return sum;
}

int LANES_NAME(mote_boids_visit)(const void *argument, const point_group *group) {
    const boids_job *job = argument;
    const mote_boids_desc *rules = &job->rules;

    FOR_EACH_VECTOR(first, group) {
        neighbour_sums sum = sum_neighbours(job, group, first);
        vfloat share = vf_div(vf_set(1.0f), vf_from_int(sum.count));
        vector_lanes lag =
            v3_sub(v3_scale(sum.velocities, share), v3_load(group->points->velocity, first));

        vector_lanes steer = v3_scale(sum.offsets, vf_mul(share, vf_set(rules->cohesion)));
        steer = v3_add(steer, v3_scale(lag, vf_set(rules->alignment)));
        steer = v3_sub(
            steer, v3_scale(sum.too_near, vf_set(rules->separation * rules->separation_radius)));

        vfloat most = vf_set(rules->max_acceleration);
        vfloat size = vf_sqrt(v3_dot(steer, steer));
        steer = v3_scale(steer, vf_select(vf_less(most, size), vf_div(most, size), vf_set(1.0f)));
        store_result(group, first, v3_keep(vi_less(vi_set(0), sum.count), steer));
    }
    return 0;
}
