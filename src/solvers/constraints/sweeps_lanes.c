// A small step in SIMD code: integrates the points, and then projects each constraint.
#include "base/simd/lanes.h"
#include "solvers/constraints/sweeps.h"

FORCE_INLINE vfloat dot(const vfloat a[3], const vfloat b[3]) {
    return vf_mul_add(a[2], b[2], vf_mul_add(a[1], b[1], vf_mul(a[0], b[0])));
}

// A point with no normal, as on a rope, feels the whole drag from every side.
FORCE_INLINE void apply_drag(const point_pack *pack, int lane, vfloat travel[3]) {
    vfloat through[3];
    vfloat normal[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        normal[k] = vf_load(pack->normal[k] + lane);
        through[k] =
            vf_mul(vf_sub(vf_load(pack->air[k] + lane), travel[k]), vf_load(pack->damping + lane));
    }

    vfloat along = vf_mul_add(dot(normal, normal), vf_set(SKIN_FRICTION - 1), vf_set(1));
    vfloat against = vf_mul(dot(through, normal), vf_set(1 - SKIN_FRICTION));
    UNROLL
    for (int k = 0; k < 3; k++)
        travel[k] = vf_add(travel[k], vf_mul_add(through[k], along, vf_mul(normal[k], against)));
}

static void advance(point_pack *packs, int count, displacement *displacements) {
    static const int32_t in_order[MAX_LANES] = {0, 4, 8, 12, 16, 20, 24, 28};
    for (int i = 0; i < count * MAX_LANES; i += LANE_COUNT) {
        point_pack *pack = &packs[i / MAX_LANES];
        int lane = i % MAX_LANES;
        vfloat point[4];
        vf_gather_quads((const float *)(displacements + i), in_order, point);

        vfloat travel[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            travel[k] = vf_add(vf_sub(point[k], vf_load(pack->before[k] + lane)),
                               vf_load(pack->push[k] + lane));
            vf_store(pack->before[k] + lane, point[k]);
        }

        apply_drag(pack, lane, travel);
        UNROLL
        for (int k = 0; k < 3; k++)
            point[k] = vf_add(point[k], travel[k]);
        vf_store_quads((float *)(displacements + i), point);
    }
}

FORCE_INLINE void project_lanes(const constraint_pack *pack, int lane, int arity, float time_left,
                                bool is_beat, float *displacements) {
    vfloat points[4][4];
    UNROLL
    for (int i = 0; i < arity; i++)
        vf_gather_quads(displacements, pack->displacements[i] + lane, points[i]);

    vfloat sum[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        sum[k] = vf_load(pack->start[k] + lane);
        UNROLL
        for (int i = 1; i < arity; i++)
            sum[k] = vf_mul_add(vf_sub(points[i][k], points[0][k]),
                                vf_load(pack->weights[i] + lane), sum[k]);
    }

    // A sum of no length has no direction, and one that has overflowed must not spread.
    vfloat length = vf_sqrt(dot(sum, sum));
    vfloat wanted = vf_load(pack->rest + lane);
    if (arity == 2)
        wanted = vf_mul_add(vf_load(pack->excess + lane), vf_set(time_left), wanted);
    vfloat gain = vf_load((arity == 2 || is_beat ? pack->gain : pack->off_beat_gain) + lane);
    vfloat share = vf_div(vf_mul(vf_sub(wanted, length), gain), length);
    UNROLL
    for (int k = 0; k < 3; k++)
        sum[k] = vf_keep(vf_is_finite(share), vf_mul(sum[k], share));

    UNROLL
    for (int i = 0; i < arity; i++) {
        vfloat mobility = vf_mul(vf_load(pack->weights[i] + lane), points[i][3]);
        UNROLL
        for (int k = 0; k < 3; k++)
            points[i][k] = vf_mul_add(sum[k], mobility, points[i][k]);
        vf_scatter_quads(displacements, pack->displacements[i] + lane, points[i]);
    }
}

FORCE_INLINE void project_packs(const constraint_pack *packs, int count, int arity, float time_left,
                                bool is_beat, displacement *displacements) {
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
            project_lanes(&packs[i], lane, arity, time_left, is_beat, (float *)displacements);
}

// A copy of the loop for each arity.
static void project(const constraint_pack *packs, int count, int arity, float time_left,
                    bool is_beat, displacement *displacements) {
    if (arity == 2)
        project_packs(packs, count, 2, time_left, is_beat, displacements);
    else if (arity == 3)
        project_packs(packs, count, 3, time_left, is_beat, displacements);
    else
        project_packs(packs, count, 4, time_left, is_beat, displacements);
}

const constraint_sweeps LANES_NAME(mote_constraint_sweeps) = {advance, project};
