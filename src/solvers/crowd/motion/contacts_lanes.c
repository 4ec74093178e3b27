// Pushes overlapping discs apart: one Jacobi iteration of position-based contacts a step.
//
// Each lane is an agent, which meets its neighbours in the order of the bins. So its sum is the
// same for any number of lanes.
#include "solvers/crowd/solver.h"
#include "solvers/crowd/vectors.h"

// The discs in three bins of each of three rows, numbered as one list.
typedef struct neighbourhood {
    vint ends[3];    // of each row's part of the list
    vint offsets[3]; // from an index in that part to the disc's index
} neighbourhood;

FORCE_INLINE vint bin_along(vfloat at, float corner, float per_side, int count) {
    vfloat scaled = vf_mul(vf_sub(at, vf_set(corner)), vf_set(per_side));
    return vf_to_int(vf_clamp(scaled, vf_set(0), vf_set((float)(count - 1))));
}

// Takes at most `most` discs from a row, the nearest to `self` in order, so that a crush costs a
// bounded time.
FORCE_INLINE neighbourhood find_neighbourhood(const bins *grid, vpoint centre, vint self,
                                              vint most) {
    vint one = vi_set(1);
    vint column = bin_along(centre.x, grid->corner.x, grid->per_side, grid->columns);
    vint row = bin_along(centre.y, grid->corner.y, grid->per_side, grid->rows);
    vint left = vi_max(vi_sub(column, one), vi_set(0));
    vint right = vi_min(vi_add(column, vi_set(2)), vi_set((uint32_t)grid->columns));

    neighbourhood around;
    vint total = vi_set(0);
    UNROLL
    for (int i = 0; i < 3; i++) {
        vint wanted = vi_add(row, vi_set((uint32_t)(i - 1)));
        vint held = vi_min(vi_max(wanted, vi_set(0)), vi_set((uint32_t)grid->rows - 1));
        vint first_bin = vi_mul(held, vi_set((uint32_t)grid->columns));
        vint start = vi_gather(grid->starts, vi_add(first_bin, left));
        vint end = vi_gather(grid->starts, vi_add(first_bin, right));

        start = vi_max(start, vi_min(vi_sub(self, vi_shift_right(most, 1)), vi_sub(end, most)));
        around.offsets[i] = vi_sub(start, total);
        total = vi_add(total, vi_and(vi_equal(wanted, held), vi_min(vi_sub(end, start), most)));
        around.ends[i] = total;
    }
    return around;
}

FORCE_INLINE void gather_discs(const crowd_solver *solver, vint discs, vfloat parts[4]) {
    int32_t starts[LANE_COUNT];
    vi_store(starts, vi_shift_left(discs, 2));
    vf_gather_quads(solver->discs, starts, parts);
}

// A move that undoes part of each agent's overlaps, in metres.
FORCE_INLINE vpoint separate(const crowd_solver *solver, vint self, vint most) {
    vfloat own[4];
    gather_discs(solver, self, own);
    vpoint centre = {own[0], own[1]};
    neighbourhood around = find_neighbourhood(&solver->grid, centre, self, most);

    vpoint sum = {vf_set(0), vf_set(0)};
    vint contacts = vi_set(1);
    for (vint k = vi_set(0); vi_any(vi_less(k, around.ends[2])); k = vi_add(k, vi_set(1))) {
        vint offset = vi_select(vi_less(k, around.ends[1]), around.offsets[1], around.offsets[2]);
        offset = vi_select(vi_less(k, around.ends[0]), around.offsets[0], offset);
        vint other = vi_select(vi_less(k, around.ends[2]), vi_add(k, offset), self);

        vfloat disc[4];
        gather_discs(solver, other, disc);
        vfloat reach = vf_add(own[2], disc[2]);
        vpoint apart = vp_sub(centre, (vpoint){disc[0], disc[1]});

        // Two discs at the very same point are separated by their order.
        vfloat nudge = vf_flip(vf_mul(reach, vf_set(1e-4f)), vi_sub(self, other));
        apart.x = vf_add(apart.x, nudge);

        vfloat distance = vp_length(apart);
        vint touching = vi_and_not(vf_less(distance, reach), vi_equal(other, self));
        vfloat share = vf_ratio(vf_mul(vf_sub(reach, distance), disc[3]),
                                vf_mul(distance, vf_add(own[3], disc[3])));
        sum = vp_select(touching, vp_add(sum, vp_scale(apart, share)), sum);
        contacts = vi_sub(contacts, touching);
    }

    // All contacts push at once, so an agent with many contacts would overshoot.
    return vp_scale(sum, vf_div(vf_set(1.5f), vf_from_int(vi_max(contacts, vi_set(3)))));
}

void LANES_NAME(mote_separate_agents)(const crowd_solver *solver, int start, int end) {
    // Four times what three bins hold at the density limit, and some more.
    float side = 1 / solver->grid.per_side;
    vint most = vi_set(16 + (uint32_t)MIN(12 * side * side * solver->desc.max_density, 1000));
    vfloat per_step = vf_set(1 / solver->now.seconds);

    for (int i = start; i < end; i += LANE_COUNT) {
        vint self =
            vi_min(vi_add(vi_lane_numbers(), vi_set((uint32_t)i)), vi_set((uint32_t)end - 1));
        vpoint push = vp_scale(separate(solver, self, most), per_step);
        push = vp_add(push, vp_scale((vpoint){vf_neg(push.y), push.x}, vf_set(SIDESTEP)));

        float x[LANE_COUNT], y[LANE_COUNT];
        vp_store(x, y, 0, push);
        for (int lane = 0; lane < MIN(end - i, LANE_COUNT); lane++) {
            int row = solver->grid.order[i + lane];
            solver->contact_vx[row] = x[lane];
            solver->contact_vy[row] = y[lane];
        }
    }
}
