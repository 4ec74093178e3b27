// A fluid's two sweeps, and its walls.
//
// Pressure pushes down the slope of the very density that it comes from, walls included. It
// therefore makes no energy, and a tank comes to rest.
#include "solvers/fluid/fluid.h"

#include "effect/solver.h"
#include "solvers/neighbour_grid/vectors.h"

#define GROUP_VECTORS (GROUP_SIZE / LANE_COUNT)

// As BATCH, but enough for nearly every group, as the end of each loop is mispredicted.
#define FLUID_BATCH 128

#if defined(__GNUC__) && !defined(MOTE_COMPACT)
#define UNROLL_TWICE _Pragma("GCC unroll 2")
#else
#define UNROLL_TWICE
#endif

// Between the sweeps, the results are free to hold this. It is 0 for a point whose own stays 1.
#define NEXT_BIRTH_DENSITY(group) (group)->points->result[0]

// The fraction of a point's surroundings that is inside the tank.
typedef struct openness {
    vfloat part;
    vector_lanes slope; // 1/m
} openness;

// Negative outside the tank.
FORCE_INLINE vfloat gap_to_walls(const fluid_job *job, const point_group *group, int first) {
    vfloat gaps[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        vfloat at = vf_load(group->points->position[axis] + first);
        gaps[axis] = vf_min(vf_sub(at, vf_set(job->tank_min[axis])),
                            vf_sub(vf_set(job->tank_max[axis]), at));
    }
    return vf_min(vf_min(gaps[0], gaps[1]), gaps[2]);
}

FORCE_INLINE bool is_near_walls(const fluid_job *job, const point_group *group) {
    vint is_near = vi_set(0);
    UNROLL
    for (int v = 0; v < GROUP_VECTORS; v++) {
        vfloat gap = gap_to_walls(job, group, group->first + v * LANE_COUNT);
        is_near = vi_or(is_near, vf_less(gap, vf_set(job->wall_reach)));
    }
    return vi_lane_bits(is_near) != 0;
}

// The fraction that one wall fills, and in `slope` how fast that falls with the distance.
FORCE_INLINE vfloat wall_part(const fluid_job *job, vfloat distance, vfloat *slope) {
    float unit = 1.0f / (job->wall_reach - 0.5f * job->spacing);
    vfloat depth =
        vf_clamp(vf_sub(vf_set(job->wall_reach), distance), vf_set(0.0f), vf_set(job->wall_reach));
    vfloat u = vf_mul(depth, vf_set(unit));
    vfloat curved = vf_min(u, vf_set(1.0f));
    vfloat cube = vf_mul(vf_mul(curved, curved), vf_mul(curved, vf_set(job->wall_share)));
    *slope = vf_mul(cube, vf_set(4.0f * unit));
    return vf_mul(cube, vf_mul_add(vf_sub(u, curved), vf_set(4.0f), curved));
}

FORCE_INLINE openness measure_walls(const fluid_job *job, const point_group *group, int first) {
    vfloat parts[3];
    vfloat slopes[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        vfloat coordinate = vf_load(group->points->position[axis] + first);
        vfloat low_slope;
        vfloat high_slope;
        vfloat low = wall_part(job, vf_sub(coordinate, vf_set(job->tank_min[axis])), &low_slope);
        vfloat high = wall_part(job, vf_sub(vf_set(job->tank_max[axis]), coordinate), &high_slope);
        parts[axis] = vf_max(vf_sub(vf_set(1.0f), vf_add(low, high)), vf_set(0.0f));
        slopes[axis] = vf_sub(low_slope, high_slope);
    }

    return (openness){vf_mul(vf_mul(parts[0], parts[1]), parts[2]),
                      {vf_mul(slopes[0], vf_mul(parts[1], parts[2])),
                       vf_mul(slopes[1], vf_mul(parts[0], parts[2])),
                       vf_mul(slopes[2], vf_mul(parts[0], parts[1]))}};
}

// The rows of the group's points from `first` on. Lanes past its end repeat its last point.
FORCE_INLINE vint rows_of(const point_group *group, int first) {
    const int32_t *rows = group->points->rows;
    int end = group->first + group->count;
    return vi_select(vi_less(vi_lane_numbers(), vi_set((uint32_t)(end - first))),
                     vi_load(rows + first), vi_set((uint32_t)rows[end - 1]));
}

FORCE_INLINE vfloat gather(const float *column, const point_group *group, int first) {
    return vf_from_bits(vi_gather(column, rows_of(group, first)));
}

// The kernel's u, which is negative out of reach.
FORCE_INLINE vfloat nearness(vfloat squared, float reach) {
    return vf_sub(vf_set(1.0f), vf_mul(squared, vf_set(1.0f / (reach * reach))));
}

FORCE_INLINE vfloat kernel(vfloat u) {
    u = vf_max(u, vf_set(0.0f));
    vfloat square = vf_mul(u, u);
    return vf_mul(vf_mul(square, u), vf_mul_add(square, square, vf_set(KERNEL_CUBIC)));
}

// Keeps the candidates that any of the group reaches, and returns their number.
FORCE_INLINE int sum_kernel(float reach, const point_group *group, vfloat sums[GROUP_VECTORS]) {
    const sorted_cloud points = *group->points;
    const point_group own = *group;

    vector_lanes positions[GROUP_VECTORS];
    for (int v = 0; v < GROUP_VECTORS; v++) {
        positions[v] = v3_load(points.position, own.first + v * LANE_COUNT);
        sums[v] = vf_set(0.0f);
    }

    int kept = 0;
    for (int done = 0; done < own.candidate_count; done += FLUID_BATCH) {
        const int32_t *others = own.candidates + done;
        int count = MIN(own.candidate_count - done, FLUID_BATCH);

        vfloat near[FLUID_BATCH][GROUP_VECTORS];
        UNROLL_TWICE
        for (int i = 0; i < count; i++) {
            vector_lanes other = v3_broadcast(points.position, others[i]);
            UNROLL
            for (int v = 0; v < GROUP_VECTORS; v++) {
                vector_lanes offset = v3_sub(positions[v], other);
                near[i][v] = nearness(v3_dot(offset, offset), reach);
            }
        }

        UNROLL_TWICE
        for (int i = 0; i < count; i++) {
            uint32_t reached = 0;
            UNROLL
            for (int v = 0; v < GROUP_VECTORS; v++) {
                sums[v] = vf_add(sums[v], kernel(near[i][v]));
                reached |= vi_lane_bits(vf_less(vf_set(0.0f), near[i][v]));
            }
            own.kept[kept] = others[i];
            kept += reached != 0;
        }
    }
    return kept;
}

// The part of a point's density that comes from newborn points, among the `kept` candidates.
static float density_of_newborn(const fluid_job *job, const point_group *group, int kept,
                                int index) {
    const sorted_cloud *points = group->points;
    vector_lanes position = v3_broadcast(points->position, index);
    vfloat sum = vf_set(0.0f);
    for (int i = 0; i < kept; i++) {
        if (job->birth_density[points->rows[group->kept[i]]] > 0)
            continue;

        vector_lanes offset = v3_sub(v3_broadcast(points->position, group->kept[i]), position);
        sum = vf_add(sum, kernel(nearness(v3_dot(offset, offset), job->reach)));
    }

    float lanes[LANE_COUNT];
    vf_store(lanes, sum);
    return lanes[0] * job->weight;
}

// Returns the next `birth_density` of the point at `index`.
static float settle_point(const fluid_job *job, const point_group *group, int kept, int index,
                          float density) {
    int row = group->points->rows[index];
    float before = job->birth_density[row];
    float rise = density - job->density[row];
    float borne = PUMPING_COMPRESSION * before;
    if (rise > borne && before > 0 && density > before)
        before += fmaxf(fminf(rise, density_of_newborn(job, group, kept, index)) - borne, 0);
    return settle(before, density, job->dt);
}

// Other groups still read `birth_density`, so its next value waits for the second sweep. Nearly all
// points have settled to 1 and stay there.
FORCE_INLINE vfloat rest_density(const fluid_job *job, const point_group *group, int kept,
                                 int first, vfloat density) {
    const vfloat one = vf_set(1.0f);
    if (!job->birth_density || !job->density)
        return one;

    vfloat rise = vf_sub(density, gather(job->density, group, first));
    vint is_pumped = vi_and(vf_less(vf_set(PUMPING_COMPRESSION), rise), vf_less(one, density));
    vint stays = vi_and_not(vf_equal(gather(job->birth_density, group, first), one), is_pumped);
    uint32_t own = (1u << MIN(LANE_COUNT, group->first + group->count - first)) - 1;

    float densities[LANE_COUNT];
    float next[LANE_COUNT];
    vf_store(densities, density);
    vf_store(next, one);
    store_own(group, first, vf_set(0.0f), NEXT_BIRTH_DENSITY(group));
    for (uint32_t lanes = own & ~vi_lane_bits(stays); lanes; lanes &= lanes - 1) {
        int i = lowest_bit(lanes);
        next[i] = settle_point(job, group, kept, first + i, densities[i]);
        NEXT_BIRTH_DENSITY(group)[first + i] = next[i];
    }
    return vf_abs(vf_load(next));
}

// Only settled points count, as the others keep a compression while they wait for room.
static void add_strain(const fluid_job *job, const point_group *group, int first,
                       vfloat compression) {
    float lanes[LANE_COUNT];
    vf_store(lanes, compression);
    uint32_t sum = 0;
    for (int i = 0; i < MIN(LANE_COUNT, group->first + group->count - first); i++)
        sum += strain_word(lanes[i] / BEARABLE_COMPRESSION);
    if (sum > 0)
        atomic_fetch_add_explicit(job->strain, sum, memory_order_relaxed);
}

int LANES_NAME(mote_fluid_density)(const void *argument, const point_group *group) {
    const fluid_job *job = argument;
    const vfloat one = vf_set(1.0f);
    vfloat sums[GROUP_VECTORS];
    bool has_walls = is_near_walls(job, group);
    int kept = sum_kernel(job->reach, group, sums);

    FOR_EACH_VECTOR(first, group) {
        // A point that is not finite does not find itself.
        vfloat sum = vf_max(sums[(first - group->first) / LANE_COUNT], vf_set(1.0f + KERNEL_CUBIC));
        vfloat walls = vf_sub(one, has_walls ? measure_walls(job, group, first).part : one);
        if (job->collider_cover[0])
            walls = vf_add(walls, gather(job->collider_cover[3], group, first));

        vfloat density = vf_mul_add(sum, vf_set(job->weight), walls);
        vfloat volume = vf_div(one, density);
        vfloat rest = rest_density(job, group, kept, first, density);
        vfloat compression = vf_clamp(vf_sub(density, rest), vf_set(0.0f), vf_set(MAX_COMPRESSION));
        if (job->strain)
            add_strain(job, group, first, vf_keep(vf_equal(rest, one), compression));
        vfloat pressure =
            vf_mul(vf_mul(compression, vf_set(job->stiffness)), vf_mul(volume, volume));

        // An overcompressed point has so many neighbours that their full viscosity would overshoot.
        vfloat viscosity_scale = vf_min(vf_mul(volume, vf_set(1.0f + MAX_COMPRESSION)), one);
        store_own(group, first, viscosity_scale, group->points->work[FLUID_VISCOSITY_SCALE]);
        store_own(group, first, pressure, group->points->work[FLUID_PRESSURE]);
        if (job->density)
            scatter(group, first, density, job->density);
    }
    return kept;
}

typedef struct pair {
    vector_lanes away;
    vfloat squared;
    vfloat separating;
} pair;

// Pressure, cohesion and viscosity all act along the line between two points, equally on both, so
// they keep momentum and spin.
FORCE_INLINE vector_lanes sum_forces(const fluid_job *job, const point_group *group, int first,
                                     bool has_cohesion) {
    const sorted_cloud points = *group->points;
    const float *pressures = points.work[FLUID_PRESSURE];
    float reach = job->reach;
    vfloat cohesion = vf_set(job->cohesion);

    vector_lanes position = v3_load(points.position, first);
    vector_lanes velocity = v3_load(points.velocity, first);
    vfloat viscosity =
        vf_mul(vf_set(job->viscosity), vf_load(points.work[FLUID_VISCOSITY_SCALE] + first));
    vfloat pressure = vf_mul_add(cohesion, vf_set(job->spacing), vf_load(pressures + first));

    vector_lanes sum = v3_zero();
    for (int done = 0; done < group->candidate_count; done += FLUID_BATCH) {
        const int32_t *others = group->candidates + done;
        int count = MIN(group->candidate_count - done, FLUID_BATCH);

        pair pairs[FLUID_BATCH];
        UNROLL_TWICE
        for (int i = 0; i < count; i++) {
            vector_lanes away = v3_sub(position, v3_broadcast(points.position, others[i]));
            vector_lanes parting = v3_sub(velocity, v3_broadcast(points.velocity, others[i]));
            pairs[i] = (pair){away, v3_dot(away, away), v3_dot(parting, away)};
        }

        UNROLL_TWICE
        for (int i = 0; i < count; i++) {
            vfloat u = vf_max(nearness(pairs[i].squared, reach), vf_set(0.0f));
            vfloat square = vf_mul(u, u);
            vfloat push = vf_sub(vf_add(pressure, vf_set(pressures[others[i]])),
                                 vf_mul(viscosity, pairs[i].separating));
            if (has_cohesion)
                push = vf_sub(push, vf_mul(cohesion, vf_sqrt(pairs[i].squared)));
            push = vf_mul(vf_mul(push, square), vf_mul_add(square, square, vf_set(SLOPE_SQUARE)));
            sum = v3_add(sum, v3_scale(pairs[i].away, push));
        }
    }

    return v3_scale(sum, vf_set(job->slope_weight));
}

FORCE_INLINE vfloat wall_drag_rate(const fluid_job *job, vector_lanes velocity) {
    vfloat squared = v3_dot(velocity, velocity);
    vfloat slow = vf_set(job->wall_drag.damping_speed * job->wall_drag.damping_speed);
    vfloat damping = vf_mul(vf_set(job->wall_drag.damping), vf_div(slow, vf_add(slow, squared)));
    return vf_mul_add(vf_sqrt(squared), vf_set(job->wall_drag.quadratic),
                      vf_add(damping, vf_set(job->wall_drag.linear)));
}

static vector_lanes wall_forces(const fluid_job *job, const point_group *group, int first) {
    openness open = measure_walls(job, group, first);
    vfloat pressure = vf_load(group->points->work[FLUID_PRESSURE] + first);
    vector_lanes velocity = v3_load(group->points->velocity, first);
    vfloat drag = vf_mul(vf_sub(vf_set(1.0f), open.part), wall_drag_rate(job, velocity));
    vfloat most = vf_set(0.5f / job->dt);

    // A collider that crosses a wall can squeeze points out of the tank. They must ooze back in.
    vint is_outside = vf_less(gap_to_walls(job, group, first), vf_set(0.0f));
    return v3_sub(v3_scale(open.slope, pressure),
                  v3_scale(velocity, vf_select(is_outside, most, vf_min(drag, most))));
}

// A lone drop has no pressure for a wall to push on, so no step may carry a point through one.
FORCE_INLINE vfloat keep_inside(const fluid_job *job, const point_group *group, int first, int axis,
                                vint is_newborn, vfloat acceleration) {
    vfloat coordinate = vf_load(group->points->position[axis] + first);
    vfloat velocity = vf_load(group->points->velocity[axis] + first);
    vfloat per_dt = vf_set(1.0f / job->dt);
    float gap = WALL_GAP * job->spacing;

    vfloat least = vf_mul(vf_sub(vf_set(job->tank_min[axis] + gap), coordinate), per_dt);
    vfloat most = vf_mul(vf_sub(vf_set(job->tank_max[axis] - gap), coordinate), per_dt);
    least = vf_min(least, vf_select(is_newborn, vf_set(0.0f), vf_set(job->return_speed)));
    most = vf_max(most, vf_select(is_newborn, vf_set(0.0f), vf_set(-job->return_speed)));
    return vf_clamp(acceleration, vf_mul(vf_sub(least, velocity), per_dt),
                    vf_mul(vf_sub(most, velocity), per_dt));
}

static void move_into_tank(const fluid_job *job, int row, int axes) {
    float gap = WALL_GAP * job->spacing;
    for (int axis = 0; axis < axes; axis++) {
        float *at = &job->position[axis][row];
        if (isfinite(*at))
            *at = MIN(MAX(*at, job->tank_min[axis] + gap), job->tank_max[axis] - gap);
    }
}

// Stores each `birth_density`, and returns the lanes of the points that have just been born.
FORCE_INLINE vint finish_settling(const fluid_job *job, const point_group *group, int first) {
    int count = MIN(LANE_COUNT, group->first + group->count - first);
    if (!job->birth_density ||
        (count == LANE_COUNT && vi_lane_bits(vf_equal(vf_load(NEXT_BIRTH_DENSITY(group) + first),
                                                      vf_set(0.0f))) == ALL_LANE_BITS))
        return vi_set(0);

    float lanes[LANE_COUNT] = {0};
    for (int i = 0; i < count; i++) {
        if (NEXT_BIRTH_DENSITY(group)[first + i] == 0)
            continue;

        int row = group->points->rows[first + i];
        job->birth_density[row] = lanes[i] = NEXT_BIRTH_DENSITY(group)[first + i];
        if (lanes[i] < 0)
            move_into_tank(job, row, group->points->axes);
    }
    return vf_less(vf_load(lanes), vf_set(0.0f));
}

int LANES_NAME(mote_fluid_forces)(const void *argument, const point_group *group) {
    const fluid_job *job = argument;
    bool has_walls = is_near_walls(job, group);

    FOR_EACH_VECTOR(first, group) {
        vint is_newborn = finish_settling(job, group, first);
        vector_lanes sum = job->cohesion > 0 ? sum_forces(job, group, first, true)
                                             : sum_forces(job, group, first, false);
        if (has_walls)
            sum = v3_add(sum, wall_forces(job, group, first));
        if (job->collider_cover[0]) {
            vector_lanes slope = {gather(job->collider_cover[0], group, first),
                                  gather(job->collider_cover[1], group, first),
                                  gather(job->collider_cover[2], group, first)};
            sum =
                v3_add(sum, v3_scale(slope, vf_load(group->points->work[FLUID_PRESSURE] + first)));
        }

        sum.x = keep_inside(job, group, first, 0, is_newborn, sum.x);
        sum.y = keep_inside(job, group, first, 1, is_newborn, sum.y);
        sum.z = keep_inside(job, group, first, 2, is_newborn, sum.z);
        store_result(group, first, sum);
    }
    return 0;
}
