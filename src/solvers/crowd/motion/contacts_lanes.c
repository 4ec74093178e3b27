// Pushes overlapping discs apart: one Jacobi iteration of position-based contacts a step.
//
// Each lane is an agent, which meets its neighbours in the order of the bins. So its sum is the
// same for any number of lanes.
#include "solvers/crowd/motion/nearby.h"

#define BLOCK 256
#define BATCH 31 // discs, as the bits of a positive int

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
    vint width = vi_sub(right, left);

    neighbourhood around;
    vint total = vi_set(0);
    UNROLL
    for (int i = 0; i < 3; i++) {
        vint wanted = vi_add(row, vi_set((uint32_t)(i - 1)));
        vint held = vi_min(vi_max(wanted, vi_set(0)), vi_set((uint32_t)grid->rows - 1));
        vint first_bin = vi_mul(held, vi_set((uint32_t)grid->columns));
        int32_t firsts[LANE_COUNT];
        vfloat starts[4];
        vi_store(firsts, vi_add(first_bin, left));
        vf_gather_quads((const float *)grid->starts, firsts, starts);
        vint start = vf_bits(starts[0]);
        vint end = vf_bits(vf_select(vi_less(one, width), starts[2], starts[1]));
        end = vi_select(vi_equal(width, vi_set(3)), vf_bits(starts[3]), end);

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

// The kth disc of each lane's list, or its own where `exists` is not set.
FORCE_INLINE vint disc_at(const neighbourhood *around, vint k, vint exists, vint self) {
    vint offset = vi_select(vi_less(k, around->ends[1]), around->offsets[1], around->offsets[2]);
    offset = vi_select(vi_less(k, around->ends[0]), around->offsets[0], offset);
    return vi_select(exists, vi_add(k, offset), self);
}

FORCE_INLINE bool has_disc(const neighbourhood *around, int k) {
    return vi_any(vi_less(vi_set((uint32_t)k), around->ends[2]));
}

// A bit for each of a batch of discs, from the `first` on, that may touch.
FORCE_INLINE vint find_close(const crowd_solver *solver, const contact_sum *sum,
                             const neighbourhood *around, int first) {
    _Alignas(MEMORY_ALIGNMENT) int32_t starts[BATCH][LANE_COUNT];
    int count = 0;
    vint k = vi_set((uint32_t)first);
    for (vint exists; count < BATCH && vi_any(exists = vi_less(k, around->ends[2])); count++) {
        vi_store(starts[count], vi_shift_left(disc_at(around, k, exists, sum->self), 2));
        k = vi_add(k, vi_set(1));
    }

    vint bits = vi_set(0);
    vint own = vi_shift_left(sum->self, 2);
    vfloat scale = vf_mul(sum->scale, vf_set(1.001f));
    for (int i = count - 1; i >= 0; i--) {
        vfloat disc[4];
        vf_gather_quads(solver->discs, starts[i], disc);
        vfloat reach = vf_mul(vf_add(sum->radius, disc[2]), scale);
        vpoint apart = vp_sub(sum->centre, (vpoint){disc[0], disc[1]});
        vint is_close = vf_less(vp_dot(apart, apart), vf_mul(reach, reach));
        bits = vi_sub(vi_add(bits, bits), vi_and_not(is_close, vi_equal(vi_load(starts[i]), own)));
    }
    return bits;
}

// Few of an agent's neighbours touch it, but at most indices some lane's does. So the cheap test
// comes first, and then each lane goes through only the discs that passed.
FORCE_INLINE void touch_all(const crowd_solver *solver, contact_sum *sum,
                            const neighbourhood *around) {
    for (int first = 0; has_disc(around, first); first += BATCH) {
        vint bits = find_close(solver, sum, around, first);
        for (vint left; vi_any(left = vi_less(vi_set(0), bits));) {
            vint lowest = vi_and(bits, vi_sub(vi_set(0), bits));
            vint exponent = vi_shift_right(vf_bits(vf_from_int(lowest)), 23);
            vint k = vi_add(exponent, vi_set((uint32_t)(first - 127)));
            touch(solver, sum, disc_at(around, k, left, sum->self));
            bits = vi_xor(bits, lowest);
        }
    }
}

// A move that undoes part of each agent's overlaps, in metres.
FORCE_INLINE vpoint separate(const crowd_solver *solver, int first, vint self, vint most) {
    vfloat own[4];
    gather_quads_of(solver->discs, self, own);
    vpoint centre = {own[0], own[1]};
    contact_sum sum = {self,
                       vi_load(solver->parties + first),
                       centre,
                       own[2],
                       own[3],
                       vf_load(solver->ranks + first),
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
        touch_all(solver, &sum, &around);
    }

    // All contacts push at once, so an agent with many contacts would overshoot.
    return vp_scale(sum.move, vf_div(vf_set(1.5f), vf_from_int(vi_max(sum.count, vi_set(3)))));
}

static void separate_block(const crowd_solver *solver, int start, int end) {
    vint most = vi_set(most_in_bins(solver, 3));
    vfloat per_step = vf_set(1 / solver->now.seconds);
    float x[BLOCK], y[BLOCK];

    for (int i = start; i < end; i += LANE_COUNT) {
        vint self =
            vi_min(vi_add(vi_lane_numbers(), vi_set((uint32_t)i)), vi_set((uint32_t)end - 1));
        vpoint push = vp_scale(separate(solver, i, self, most), per_step);
        push = vp_add(push, vp_scale((vpoint){vf_neg(push.y), push.x}, vf_set(SIDESTEP)));

        vp_store(x, y, i - start, push);
        PREFETCH(solver->contact_vx + solver->grid.order[i]);
        PREFETCH(solver->contact_vy + solver->grid.order[i]);
    }

    for (int i = start; i < end; i++) {
        int row = solver->grid.order[i];
        solver->contact_vx[row] = x[i - start];
        solver->contact_vy[row] = y[i - start];
    }
}

void LANES_NAME(mote_separate_agents)(const crowd_solver *solver, int start, int end) {
    for (int first = start; first < end; first += BLOCK)
        separate_block(solver, first, MIN(first + BLOCK, end));
}
