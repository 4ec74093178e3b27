// A solve in SIMD code. It prepares the constraints, and then each small step integrates the points
// and projects each constraint.
#include "solvers/constraints/point_lanes.h"

#define PACKS_AT_ONCE 24

FORCE_INLINE void load_points(const float *blocks, const int32_t *offsets, int lane, int arity,
                              bool is_tiled, point_lanes points[4]) {
    UNROLL
    for (int k = 0; k < arity; k++)
        points[k] = load_point(blocks, offsets + offsets_in_pack(k, is_tiled), lane, is_tiled);
}

// Preparing

// The length of its sum would hold a hinge that is bent the other way than at rest in a dent. So
// for this solve, the sum is measured from where it should be, on the other side.
FORCE_INLINE void undo_inversion(const point_lanes points[4], vfloat fold_at_rest,
                                 vector_lanes *sum, vfloat *rest) {
    vint is_curved = vf_less(vf_set(FLAT_HINGE), *rest);
    if (!vi_lane_bits(is_curved))
        return;

    vector_lanes a = v3_sub(points[1].at, points[0].at);
    vector_lanes b = v3_sub(points[2].at, points[0].at);
    vector_lanes normal = {vf_sub(vf_mul(a.y, b.z), vf_mul(a.z, b.y)),
                           vf_sub(vf_mul(a.z, b.x), vf_mul(a.x, b.z)),
                           vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x))};
    vfloat fold = v3_dot(normal, v3_sub(points[3].at, points[0].at));
    vint is_inverted =
        vi_and(is_curved, vi_xor(vf_less(fold, vf_set(0)), vf_less(fold_at_rest, vf_set(0))));

    vfloat share = vf_div(*rest, length_of(*sum));
    *sum = add_scaled(*sum, *sum, vf_keep(vi_and(is_inverted, vf_is_finite(share)), share));
    *rest = vf_keep(vi_not(is_inverted), *rest);
}

// Returns the lanes that are whole, and breaks those that have lost a point.
FORCE_INLINE vint check_links(constraint_pack *pack, int lane, int arity, vector_lanes sum) {
    vint is_linked = vi_not(vf_equal(vf_load(pack->weights[arity - 1] + lane), vf_set(0)));
    vint is_whole = vi_and(is_linked, vf_is_finite(v3_dot(sum, sum)));
    for (int k = 0; k < 4 && vi_lane_bits(vi_xor(is_linked, is_whole)); k++)
        vf_store(pack->weights[k] + lane, vf_keep(is_whole, vf_load(pack->weights[k] + lane)));
    return is_whole;
}

// A collider that has pushed a point since the last solve has stretched its links. To undo that in
// one small step would fling the point, so the excess is removed gradually over the whole solve.
FORCE_INLINE bool prepare_packs(pack_span span, int arity, bool is_tiled, const float *starts,
                                softnesses soft) {
    const batch own = *span.batch;
    bool has_stiff_bends = false;
    FOR_EACH_PACK(i, lane, span.first, span.end) {
        constraint_pack *pack = &own.packs[i];
        lane_row *rows = own.rows + (size_t)i * rows_in_pack(arity);
        point_lanes points[4];
        load_points(starts, own.offsets + (size_t)i * offsets_in_pack(arity, is_tiled), lane, arity,
                    is_tiled, points);

        vfloat weights[4];
        vector_lanes sum = v3_zero();
        vfloat mobility = vf_set(0);
        UNROLL
        for (int k = 0; k < arity; k++) {
            weights[k] = vf_load(pack->weights[k] + lane);
            mobility = vf_mul_add(vf_mul(weights[k], weights[k]), points[k].inverse_mass, mobility);
            if (k > 0 && arity > 2)
                sum = add_scaled(sum, v3_sub(points[k].at, points[0].at), weights[k]);
        }
        if (arity == 2)
            sum = v3_sub(points[1].at, points[0].at);

        vint is_whole = check_links(pack, lane, arity, sum);
        vint can_move = vi_and(is_whole, vf_less(vf_set(0), mobility));
        vfloat rest = vf_load(pack->rest + lane);
        vfloat gain;
        if (arity == 2) {
            vfloat softness =
                vf_mul_add(vf_load(pack->shear + lane), vf_set(soft.shear), vf_set(soft.stretch));
            vfloat unweighted = vf_div(vf_set(1), weights[1]);
            vfloat last_length = vf_mul(vf_load(pack->last_length + lane), unweighted);
            vf_store(rows[ROW_EXCESS] + lane,
                     vf_keep(is_whole, vf_sub(length_of(sum), last_length)));
            rest = vf_mul(rest, unweighted);
            gain = vf_div(weights[1], vf_add(mobility, softness));
        } else {
            vint is_soft = vf_less(mobility, vf_set(SOFT_BEND * soft.bend));
            vint is_stiff = vi_and_not(can_move, is_soft);
            vf_store(rows[ROW_OFF_BEAT] + lane, vf_keep(is_stiff, vf_set(1)));
            has_stiff_bends |= vi_lane_bits(is_stiff) != 0;
            gain = vf_div(vf_set(1), vf_add(mobility, vf_select(is_soft, vf_set(soft.soft_bend),
                                                                vf_set(soft.bend))));
        }
        if (arity == 4)
            undo_inversion(points, vf_load(pack->fold + lane), &sum, &rest);

        store_rows(rows[ROW_START], lane, v3_keep(is_whole, sum));
        vf_store(rows[ROW_REST] + lane, vf_keep(is_whole, rest));
        UNROLL
        for (int k = 0; k < arity; k++) {
            vf_store(rows[ROW_MOBILITY + k] + lane,
                     vf_keep(can_move, vf_mul(vf_mul(weights[k], gain), points[k].inverse_mass)));
            if (k > 0 && arity > 2)
                vf_store(rows[ROW_WEIGHT + k - 1] + lane, weights[k]);
        }
    }
    return has_stiff_bends;
}

// It runs once in a solve, so one copy serves both layouts.
static bool prepare(pack_span span, const float *starts, softnesses soft) {
    int arity = span.batch->arity;
    return arity == 2   ? prepare_packs(span, 2, span.is_tiled, starts, soft)
           : arity == 3 ? prepare_packs(span, 3, span.is_tiled, starts, soft)
                        : prepare_packs(span, 4, span.is_tiled, starts, soft);
}

// Small steps

// A point with no normal, as on a rope, feels the whole drag from every side.
FORCE_INLINE vector_lanes drag_on(const point_pack *pack, int lane, vector_lanes travel) {
    vector_lanes normal = load_rows(pack->normal[0], lane);
    vector_lanes through =
        v3_scale(v3_sub(load_rows(pack->air[0], lane), travel), vf_load(pack->damping + lane));
    vfloat along = vf_mul_add(v3_dot(normal, normal), vf_set(SKIN_FRICTION - 1), vf_set(1));
    vfloat against = vf_mul(v3_dot(through, normal), vf_set(1 - SKIN_FRICTION));
    return add_scaled(v3_scale(through, along), normal, against);
}

FORCE_INLINE vector_lanes held_back(const backstop_pack *pack, int lane, vector_lanes moved) {
    vector_lanes normal = load_rows(pack->normal[0], lane);
    vfloat depth = vf_neg(vf_add(v3_dot(moved, normal), vf_load(pack->room + lane)));
    return add_scaled(moved, normal, vf_max(depth, vf_set(0)));
}

static void advance(point_pack *packs, const backstop_pack *backstops, int count, bool is_tiled,
                    float *moved) {
    FOR_EACH_PACK(i, lane, 0, count) {
        point_pack *pack = &packs[i];
        float *block = moved + (size_t)i * BLOCK_FLOATS;
        point_lanes point = load_point(block, whole_block, lane, is_tiled);
        vector_lanes travel = v3_add(v3_sub(point.at, load_rows(pack->before[0], lane)),
                                     load_rows(pack->push[0], lane));
        store_rows(pack->before[0], lane, point.at);

        point.at = v3_add(point.at, v3_add(travel, drag_on(pack, lane, travel)));
        if (backstops)
            point.at = held_back(&backstops[i], lane, point.at);
        store_point(block, whole_block, lane, is_tiled, point);
    }
}

FORCE_INLINE vector_lanes sum_of(const float *rows, int lane, int arity,
                                 const point_lanes points[4]) {
    vector_lanes sum = load_rows(rows + ROW_START * MAX_LANES, lane);
    UNROLL
    for (int k = 1; k < arity; k++) {
        vector_lanes apart = v3_sub(points[k].at, points[0].at);
        sum = arity == 2
                  ? v3_add(sum, apart)
                  : add_scaled(sum, apart, vf_load(rows + (ROW_WEIGHT + k - 1) * MAX_LANES + lane));
    }
    return sum;
}

// How far a pack's sums are to change, as a share of them.
typedef struct correction {
    point_lanes points[4]; // unless the mesh is tiled, as they are then as quick to load again
    vector_lanes sum;
    vfloat share;
} correction;

FORCE_INLINE void find_correction(const float *rows, int lane, int arity, float time_left,
                                  bool is_beat, const point_lanes points[4], correction *found) {
    vector_lanes sum = sum_of(rows, lane, arity, points);
    vfloat length = length_of(sum);
    vfloat wanted = vf_load(rows + ROW_REST * MAX_LANES + lane);
    if (arity == 2)
        wanted =
            vf_mul_add(vf_load(rows + ROW_EXCESS * MAX_LANES + lane), vf_set(time_left), wanted);

    vfloat error = vf_sub(wanted, length);
    if (arity > 2 && !is_beat)
        error = vf_mul(error, vf_load(rows + ROW_OFF_BEAT * MAX_LANES + lane));
    found->sum = sum;
    found->share = vf_div(error, length);
}

// It leaves a tile's masses alone: their last lanes may lie in a block that another thread moves.
FORCE_INLINE point_lanes load_place(const float *blocks, const int32_t *offsets, int lane,
                                    bool is_tiled) {
    return is_tiled ? (point_lanes){load_rows(blocks + *offsets, lane), vf_set(0)}
                    : load_point(blocks, offsets, lane, false);
}

// In one loop, the chain from the loads through a root and a division to the stores is more than
// the CPU can overlap.
FORCE_INLINE void project_packs(pack_span span, int arity, bool is_tiled, float time_left,
                                bool is_beat, float *moved) {
    const batch own = *span.batch;
    correction corrections[PACKS_AT_ONCE * MAX_LANES / LANE_COUNT];
    for (int first = span.first; first < span.end; first += PACKS_AT_ONCE) {
        int end = MIN(first + PACKS_AT_ONCE, span.end);
        correction *next = corrections;
        FOR_EACH_PACK(i, lane, first, end) {
            point_lanes places[4];
            point_lanes *points = is_tiled ? places : next->points;
            const int32_t *offsets = own.offsets + (size_t)i * offsets_in_pack(arity, is_tiled);
            UNROLL
            for (int k = 0; k < arity; k++)
                points[k] =
                    load_place(moved, offsets + offsets_in_pack(k, is_tiled), lane, is_tiled);
            find_correction(own.rows[(size_t)i * rows_in_pack(arity)], lane, arity, time_left,
                            is_beat, points, next);
            next++;
        }

        next = corrections;
        FOR_EACH_PACK(i, lane, first, end) {
            // A sum of no length has no direction, and one whose square has overflowed must not
            // spread.
            vector_lanes change =
                v3_scale(next->sum, vf_keep(vf_is_finite(next->share), next->share));
            lane_row *rows = own.rows + (size_t)i * rows_in_pack(arity);
            UNROLL
            for (int k = 0; k < arity; k++) {
                const int32_t *offsets = own.offsets +
                                         (size_t)i * offsets_in_pack(arity, is_tiled) +
                                         offsets_in_pack(k, is_tiled);
                int32_t offset = *offsets;
                point_lanes point =
                    is_tiled ? load_place(moved, &offset, lane, true) : next->points[k];
                point.at = add_scaled(point.at, change, vf_load(rows[ROW_MOBILITY + k] + lane));
                store_point(moved, is_tiled ? &offset : offsets, lane, is_tiled, point);
            }
            next++;
        }
    }
}

FORCE_INLINE void project_any_arity(pack_span span, bool is_tiled, float time_left, bool is_beat,
                                    float *moved) {
    if (span.batch->arity == 2)
        project_packs(span, 2, is_tiled, time_left, is_beat, moved);
    else if (span.batch->arity == 3)
        project_packs(span, 3, is_tiled, time_left, is_beat, moved);
    else
        project_packs(span, 4, is_tiled, time_left, is_beat, moved);
}

// A copy of the loop for each layout and arity.
static void project(pack_span span, float time_left, bool is_beat, float *moved) {
    if (span.is_tiled)
        project_any_arity(span, true, time_left, is_beat, moved);
    else
        project_any_arity(span, false, time_left, is_beat, moved);
}

static void record_lengths(pack_span span, const float *moved) {
    const batch own = *span.batch;
    FOR_EACH_PACK(i, lane, span.first, span.end) {
        point_lanes points[4];
        load_points(moved, own.offsets + (size_t)i * offsets_in_pack(2, span.is_tiled), lane, 2,
                    span.is_tiled, points);
        vfloat length = length_of(sum_of(own.rows[(size_t)i * DISTANCE_ROWS], lane, 2, points));
        vf_store(own.packs[i].last_length + lane,
                 vf_mul(length, vf_load(own.packs[i].weights[1] + lane)));
    }
}

const constraint_sweeps LANES_NAME(mote_constraint_sweeps) = {prepare, advance, project,
                                                              record_lengths};
