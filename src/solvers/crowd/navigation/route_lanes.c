// The sweeps that begin and end the rebuild of a route: costs in, and headings out.
#include "solvers/crowd/navigation/route.h"
#include "solvers/crowd/vectors.h"

// Thinner crowds cost nothing, so that an agent does not shy away from itself.
#define FREE_FLOW 0.2f

static void prepare_row(const planner *plan, int row) {
    const nav_grid *map = plan->map;
    const uint32_t *words = wall_words(map, plan->group);
    int end = cell_index(map, plan->extent.area.right, row);

    for (int cell = cell_index(map, plan->extent.area.left, row); cell < end; cell += LANE_COUNT) {
        const float *corner = plan->mean_fill + cell;
        vfloat sum =
            vf_add(vf_add(vf_load(corner), vf_load(corner + 1)),
                   vf_add(vf_load(corner + map->stride), vf_load(corner + map->stride + 1)));
        vfloat density =
            vf_mul_add(sum, vf_set(0.25f / (1 - FREE_FLOW)), vf_set(-FREE_FLOW / (1 - FREE_FLOW)));
        vfloat length = vf_mul_add(vf_clamp(density, vf_set(0), vf_set(1)),
                                   vf_set(plan->congestion * CELL_LENGTH), vf_set(CELL_LENGTH));
        vfloat cost = vf_min(vf_mul(vf_load(map->costs + cell), length), vf_set(MAX_WAVE_COST));

        vint blocked = vi_has(vi_load(words + cell), vi_set(WALL_HERE));
        vi_store(plan->front.costs + cell, vi_and_not(vf_to_int(cost), blocked));
        vi_store(plan->front.distances + cell, vi_set(UNREACHED));
        vi_store(plan->owners + cell, vi_set(0));
    }
}

// The best way out of a cell so far.
typedef struct descent {
    vfloat rise; // its length less the fall in distance, in cells: 0 for the wave's own way
    vpoint heading;
} descent;

// How far a neighbour's distance lies below the cell's own, in units of the cell's cost.
FORCE_INLINE vfloat fall_to(const int32_t *distance, int offset, vfloat per_cost) {
    return vf_mul(vf_from_int(vi_sub(vi_load(distance), vi_load(distance + offset))), per_cost);
}

// Tries the ways past one side neighbour, by the same rule as the wave.
FORCE_INLINE descent try_side(descent best, const wavefront *front, int cell, vfloat per_cost,
                              int x, int y) {
    int along = y * front->stride + x;
    int across = x ? front->stride : 1;
    const int32_t *distance = front->distances + cell;
    const int32_t *cost = front->costs + cell;

    vfloat fall = fall_to(distance, along, per_cost);
    vfloat before = vf_keep(vi_less(vi_set(0), vi_load(cost - across)),
                            fall_to(distance, along - across, per_cost));
    vfloat after = vf_keep(vi_less(vi_set(0), vi_load(cost + across)),
                           fall_to(distance, along + across, per_cost));
    vfloat drop = vf_max(vf_sub(vf_max(before, after), fall), vf_set(0));

    vfloat sine = vf_min(drop, vf_set(0.70710678f));
    vfloat cosine = vf_sqrt(vf_sub(vf_set(1), vf_mul(sine, sine)));
    vfloat rise = vf_sub(vf_sub(cosine, vf_sub(drop, sine)), fall);

    vfloat forward = vf_mul(cosine, vf_set((float)(x + y)));
    vfloat sideways = vf_flip(sine, vf_less(after, before));
    vpoint heading = x ? (vpoint){forward, sideways} : (vpoint){sideways, forward};

    vint better = vi_and(vf_less(vf_set(0), fall), vf_less(rise, best.rise));
    return (descent){vf_select(better, rise, best.rise), vp_select(better, heading, best.heading)};
}

// A unit vector, or zero where no neighbour is lower.
FORCE_INLINE vpoint descend(const wavefront *front, int cell) {
    vint cost = vi_load(front->costs + cell);
    vfloat per_cost = vf_keep(vi_less(vi_set(0), cost), vf_ratio(vf_set(1), vf_from_int(cost)));

    descent best = {vf_set(INFINITY), {vf_set(0), vf_set(0)}};
    best = try_side(best, front, cell, per_cost, -1, 0);
    best = try_side(best, front, cell, per_cost, 1, 0);
    best = try_side(best, front, cell, per_cost, 0, -1);
    best = try_side(best, front, cell, per_cost, 0, 1);
    return best.heading;
}

static void publish_row(const planner *plan, int row) {
    const nav_grid *map = plan->map;
    const wavefront *front = &plan->front;
    uint32_t *words = group_words(map, plan->group);
    int end = cell_index(map, plan->extent.area.right, row);

    for (int cell = cell_index(map, plan->extent.area.left, row); cell < end; cell += LANE_COUNT) {
        vpoint heading = descend(front, cell);
        vfloat pace = vf_div(vf_set(HEADING_UNIT), vf_max(vf_load(map->costs + cell), vf_set(1)));
        vint owner = vi_load(plan->owners + cell);
        vint in_goal = vi_less(vi_set(0), owner);
        vint x = vi_select(in_goal, vi_sub(owner, vi_set(1)),
                           vf_to_int(vf_round(vf_mul(heading.x, pace))));
        vint y = vf_to_int(vf_round(vf_select(in_goal, pace, vf_mul(heading.y, pace))));

        vint word = vi_or(vi_and(vi_load(words + cell), vi_set(WALL_BITS)),
                          vi_and(in_goal, vi_set(IN_GOAL)));
        x = vi_shift_left(vi_and(x, vi_set((1 << HEADING_BITS) - 1)), HEADING_X_SHIFT);
        vi_store(plan->distances[plan->group] + cell, vi_load(front->distances + cell));
        vi_store(words + cell, vi_or(word, vi_or(x, vi_shift_left(y, HEADING_Y_SHIFT))));
    }
}

static void encode(const wavefront *front, int first, int count, uint8_t *codes) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vpoint heading = descend(front, first + i);
        vfloat sum = vf_add(vf_abs(heading.x), vf_abs(heading.y));
        vint code = vf_to_int(vf_round(vf_mul(vf_ratio(heading.x, sum), vf_set(HEADING_STEPS))));
        code = vi_or(vi_add(code, vi_set(1 + HEADING_STEPS)),
                     vi_and(vf_less(heading.y, vf_set(0)), vi_set(HEADING_NORTHWARD)));
        code = vi_select(vf_less(vf_set(0), sum), code, vi_set(HEADING_END));
        code = vi_and_not(code, vi_equal(vi_load(front->distances + first + i), vi_set(UNREACHED)));

        uint32_t lanes[LANE_COUNT];
        vi_store(lanes, code);
        for (int lane = 0; lane < MIN(count - i, LANE_COUNT); lane++)
            codes[i + lane] = (uint8_t)lanes[lane];
    }
}

const route_sweeps LANES_NAME(mote_route_sweeps) = {prepare_row, publish_row, encode};
