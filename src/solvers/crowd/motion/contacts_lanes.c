// Pushes overlapping discs apart: one Jacobi iteration of position-based contacts a step.
//
// Each lane is an agent, which meets its neighbours in the order of the bins. So its sum is the
// same for any number of lanes.
#include "solvers/crowd/motion/nearby.h"

// The discs in three bins of each of three rows, numbered as one list.
typedef struct neighbourhood {
    vint ends[3];    // of each row's part of the list
    vint offsets[3]; // from an index in that part to the disc's index
} neighbourhood;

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

typedef struct contact_sum {
    vint self, party;
    vpoint centre;
    vfloat radius, mass, rank, scale;
    vpoint move;
    vint count;
} contact_sum;

FORCE_INLINE void touch(const crowd_solver *solver, contact_sum *sum, vint other) {
    vfloat disc[4];
    gather_quads_of(solver->discs, other, disc);
    vfloat reach = vf_mul(vf_add(sum->radius, disc[2]), sum->scale);
    vpoint apart = vp_sub(sum->centre, (vpoint){disc[0], disc[1]});

    // Two discs at the very same point are separated by their order.
    apart.x = vf_add(apart.x, vf_flip(vf_mul(reach, vf_set(1e-4f)), vi_sub(sum->self, other)));

    vfloat distance = vp_length(apart);
    vint touching = vi_and_not(vf_less(distance, reach), vi_equal(other, sum->self));

    if (!vi_any(touching))
        return;

    vfloat rank = vf_from_bits(vi_gather(solver->ranks, other));
    vint are_peers = vf_less(vf_max(sum->mass, disc[3]),
                             vf_mul(vf_min(sum->mass, disc[3]), vf_set(PEER_MASS_RATIO)));
    if (solver->tally.is_taken) {
        vint party = vi_gather(solver->parties, other);
        vint is_ranked = vi_less(vi_or(party, sum->party), vi_set(0)); // by the top bit
        are_peers = vi_and(are_peers, vi_or(is_ranked, vi_equal(party, sum->party)));
    }

    vfloat less = vf_set(GIVING_WAY);
    vfloat own =
        vf_select(vi_and(are_peers, vf_less(rank, sum->rank)), vf_mul(sum->mass, less), sum->mass);
    vfloat theirs =
        vf_select(vi_and(are_peers, vf_less(sum->rank, rank)), vf_mul(disc[3], less), disc[3]);
    vfloat share =
        vf_ratio(vf_mul(vf_sub(reach, distance), theirs), vf_mul(distance, vf_add(own, theirs)));
    sum->move = vp_select(touching, vp_add(sum->move, vp_scale(apart, share)), sum->move);
    sum->count = vi_sub(sum->count, touching);
}

// A move that undoes part of each agent's overlaps, in metres.
FORCE_INLINE vpoint separate(const crowd_solver *solver, vint self, vint most) {
    vfloat own[4];
    gather_quads_of(solver->discs, self, own);
    vpoint centre = {own[0], own[1]};
    contact_sum sum = {self,
                       vi_gather(solver->parties, self),
                       centre,
                       own[2],
                       own[3],
                       vf_from_bits(vi_gather(solver->ranks, self)),
                       vf_set(contact_scale(solver)),
                       {vf_set(0), vf_set(0)},
                       vi_set(1)};

    const int32_t *wide = first_wide(&solver->grid);
    if (wide[0] < wide[1]) {
        nearby around = find_nearby(solver, self, centre, vf_mul(sum.radius, sum.scale));
        for (vint other; next_nearby(&around, &other);)
            touch(solver, &sum, other);
    } else {
        neighbourhood around = find_neighbourhood(&solver->grid, centre, self, most);
        for (vint k = vi_set(0); vi_any(vi_less(k, around.ends[2])); k = vi_add(k, vi_set(1))) {
            vint offset =
                vi_select(vi_less(k, around.ends[1]), around.offsets[1], around.offsets[2]);
            offset = vi_select(vi_less(k, around.ends[0]), around.offsets[0], offset);
            touch(solver, &sum, vi_select(vi_less(k, around.ends[2]), vi_add(k, offset), self));
        }
    }

    // All contacts push at once, so an agent with many contacts would overshoot.
    return vp_scale(sum.move, vf_div(vf_set(1.5f), vf_from_int(vi_max(sum.count, vi_set(3)))));
}

void LANES_NAME(mote_separate_agents)(const crowd_solver *solver, int start, int end) {
    vint most = vi_set(most_in_bins(solver, 3));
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
