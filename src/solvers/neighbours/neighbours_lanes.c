// Keeps, in each lane, a sorted list of the nearest candidates so far.
#include "solvers/neighbours/neighbours.h"

#include "solvers/neighbour_grid/vectors.h"

typedef struct neighbour {
    vint distance; // the bits of its square, which are in the same order
    vint row;
} neighbour;

FORCE_INLINE vint is_nearer(neighbour a, neighbour b) {
    // A true mask is -1, so a lower row wins a tie.
    return vi_less(vi_add(a.distance, vi_less(a.row, b.row)), b.distance);
}

FORCE_INLINE neighbour choose(vint mask, neighbour a, neighbour b) {
    return (neighbour){vi_select(mask, a.distance, b.distance), vi_select(mask, a.row, b.row)};
}

// An insertion sort step: from the far end, each slot takes the entry before it, or the new one, or
// keeps its own.
FORCE_INLINE void insert(neighbour *list, int length, neighbour added) {
    vint moves = is_nearer(added, list[length - 1]);
    for (int k = length - 1; k >= 0 && vi_lane_bits(moves); k--) {
        neighbour before = k > 0 ? list[k - 1] : added;
        vint before_moves = is_nearer(added, before);
        list[k] = choose(before_moves, before, choose(moves, added, list[k]));
        moves = before_moves;
    }
}

static void find(const nearest_job *job, const point_group *group, int first, neighbour *list) {
    const neighbour none = {vf_bits(vf_set(job->radius * job->radius)),
                            vi_set((uint32_t)MOTE_NO_NEIGHBOUR)};
    int most = MAX(job->most, 1);
    for (int k = 0; k < most; k++)
        list[k] = none;

    vector_lanes position = v3_load(group->points->position, first);
    vint thread_row =
        group->seen == group->points ? vi_load(group->points->rows + first) : none.row;
    for (int i = 0; i < group->candidate_count; i++) {
        int other = group->candidates[i];
        vector_lanes offset = v3_sub(v3_broadcast(group->seen->position, other), position);
        vfloat squared = v3_dot(offset, offset);
        neighbour found = {vf_bits(squared), vi_set(group->seen->rows[other])};

        vint is_near = vf_less(squared, vf_from_bits(none.distance));
        insert(list, most,
               choose(vi_and_not(is_near, vi_equal(found.row, thread_row)), found, none));
    }
}

int LANES_NAME(mote_nearest_visit)(const void *argument, const point_group *group) {
    const nearest_job *job = argument;
    FOR_EACH_VECTOR(first, group) {
        neighbour list[MOTE_MAX_NEIGHBOURS];
        find(job, group, first, list);

        vint count = vi_set(0);
        for (int k = 0; k < job->most; k++) {
            count = vi_sub(count, vi_less(vi_set((uint32_t)MOTE_NO_NEIGHBOUR), list[k].row));
            scatter(group, first, vf_from_bits(list[k].row), job->rows[k]);
        }
        scatter(group, first, vf_from_bits(count), job->counts);
    }
    return 0;
}
