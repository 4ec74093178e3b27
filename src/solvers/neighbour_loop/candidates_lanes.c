// Passes a group on to a kernel, with only the candidates that are near one of its points.
#include "solvers/neighbour_loop/candidates.h"

#include "backend/vm/batch.h"
#include "solvers/neighbour_grid/vectors.h"

#define GROUP_VECTORS (GROUP_SIZE / LANE_COUNT)

int LANES_NAME(mote_batch_group)(const void *job, const point_group *group) {
    const mote_grid *grid = job;
    const sorted_cloud seen = *group->seen;
    const vfloat reach = vf_set(grid->radius * grid->radius);

    // Lanes past the group's end are near nothing.
    vector_lanes points[GROUP_VECTORS];
    for (int v = 0; v < GROUP_VECTORS; v++) {
        vint is_past =
            vi_less(vi_set((uint32_t)(group->count - 1 - v * LANE_COUNT)), vi_lane_numbers());
        points[v] = v3_load(group->points->position, group->first + v * LANE_COUNT);
        points[v].x = vf_from_bits(vi_or(vf_bits(points[v].x), is_past));
    }

    const int32_t *candidates = group->candidates;
    int32_t *kept = mote_vm_reserve_candidates(group->scratch, group->candidate_count);
    int count = 0;
    for (int i = 0, end = group->candidate_count; i < end; i++) {
        int32_t other = candidates[i];
        vint is_near = vi_set(0);
        for (int v = 0; v < GROUP_VECTORS; v++) {
            vector_lanes offset = v3_sub(v3_broadcast(seen.position, other), points[v]);
            is_near = vi_or(is_near, vf_less(v3_dot(offset, offset), reach));
        }
        kept[count] = other;
        count += vi_lane_bits(is_near) != 0;
    }

    mote_vm_add_group(group->scratch, group->points->rows + group->first, group->count, count);
    return 0;
}
