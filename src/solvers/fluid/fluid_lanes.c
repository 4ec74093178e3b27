// A fluid's two sweeps, and its walls.
//
// Pressure pushes down the slope of the very density that it comes from, walls included. It
// therefore makes no energy, and a tank comes to rest.
#include "solvers/fluid/fluid.h"

#include "solvers/neighbour_grid/vectors.h"

#define GROUP_VECTORS (GROUP_SIZE / LANE_COUNT)

// Between the sweeps, the results are free to hold this.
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

// Lanes past the group's end repeat its last point.
FORCE_INLINE vfloat collider_cover(const fluid_job *job, const point_group *group, int first,
                                   int component) {
    float lanes[LANE_COUNT];
    const int32_t *rows = group->points->rows;
    for (int i = 0; i < LANE_COUNT; i++)
        lanes[i] =
            job->collider_cover[component][rows[MIN(first + i, group->first + group->count - 1)]];
    return vf_load(lanes);
}

// reach^5 / 4 times Wendland's kernel.
FORCE_INLINE vfloat kernel(vfloat distance, vfloat reach) {
    vfloat within = vf_min(distance, reach);
    vfloat rest = vf_mul(vf_sub(reach, within), vf_sub(reach, within));
    return vf_mul(vf_mul(rest, vf_mul_add(reach, vf_set(0.25f), within)), rest);
}

// Keeps the candidates that any of the group reaches, and returns their number. Each square root
// is used a candidate later, so that the CPU does not wait for it.
FORCE_INLINE int sum_kernel(const fluid_job *job, const point_group *group,
                            vfloat sums[GROUP_VECTORS]) {
    const sorted_cloud points = *group->points;
    const point_group own = *group;
    vfloat reach = vf_set(job->reach);

    vector_lanes positions[GROUP_VECTORS];
    vfloat distances[GROUP_VECTORS];
    for (int v = 0; v < GROUP_VECTORS; v++) {
        positions[v] = v3_load(points.position, own.first + v * LANE_COUNT);
        distances[v] = reach;
        sums[v] = vf_set(0.0f);
    }

    int32_t *kept = own.kept;
    for (int i = 0; i < own.candidate_count; i++) {
        int other = own.candidates[i];
        uint32_t reached = 0;
        UNROLL
        for (int v = 0; v < GROUP_VECTORS; v++) {
            vector_lanes offset = v3_sub(v3_broadcast(points.position, other), positions[v]);
            vfloat squared = v3_dot(offset, offset);
            reached |= vi_lane_bits(vf_less(squared, vf_mul(reach, reach)));
            sums[v] = vf_add(sums[v], kernel(distances[v], reach));
            distances[v] = vf_sqrt(squared);
        }
        *kept = other;
        kept += reached != 0;
    }

    for (int v = 0; v < GROUP_VECTORS; v++)
        sums[v] = vf_add(sums[v], kernel(distances[v], reach));
    return (int)(kept - own.kept);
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
        sum = vf_add(sum, kernel(vf_sqrt(v3_dot(offset, offset)), vf_set(job->reach)));
    }

    float lanes[LANE_COUNT];
    vf_store(lanes, sum);
    return lanes[0] * job->kernel_unit * job->weight;
}

// Other groups still read `birth_density`, so its next value waits for the second sweep.
FORCE_INLINE vfloat rest_density(const fluid_job *job, const point_group *group, int kept,
                                 int first, vfloat density) {
    if (!job->birth_density || !job->density)
        return vf_set(1.0f);

    float lanes[LANE_COUNT];
    vf_store(lanes, density);
    for (int i = 0; i < MIN(LANE_COUNT, group->first + group->count - first); i++) {
        int row = group->points->rows[first + i];
        float before = job->birth_density[row];
        float rise = lanes[i] - job->density[row];
        float borne = PUMPING_COMPRESSION * before;
        if (rise > borne && before > 0 && lanes[i] > before)
            before +=
                fmaxf(fminf(rise, density_of_newborn(job, group, kept, first + i)) - borne, 0);

        NEXT_BIRTH_DENSITY(group)[first + i] = settle(before, lanes[i], job->dt);
        lanes[i] = fabsf(NEXT_BIRTH_DENSITY(group)[first + i]);
    }
    return vf_load(lanes);
}

int LANES_NAME(mote_fluid_density)(const void *argument, const point_group *group) {
    const fluid_job *job = argument;
    const vfloat one = vf_set(1.0f);
    vfloat sums[GROUP_VECTORS];
    bool has_walls = is_near_walls(job, group);
    int kept = sum_kernel(job, group, sums);

    FOR_EACH_VECTOR(first, group) {
        // A point that is not finite does not find itself.
        vfloat sum = vf_max(
            vf_mul(sums[(first - group->first) / LANE_COUNT], vf_set(job->kernel_unit)), one);
        vfloat walls = vf_sub(one, has_walls ? measure_walls(job, group, first).part : one);
        if (job->collider_cover[0])
            walls = vf_add(walls, collider_cover(job, group, first, 3));

        vfloat density = vf_mul_add(sum, vf_set(job->weight), walls);
        vfloat volume = vf_div(one, density);
        vfloat compression =
            vf_clamp(vf_sub(density, rest_density(job, group, kept, first, density)), vf_set(0.0f),
                     vf_set(MAX_COMPRESSION));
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
    vfloat distance;
    vfloat push;
} pair;

// Pressure, cohesion and viscosity all act along the line between two points, equally on both, so
// they keep momentum and spin.
FORCE_INLINE vector_lanes sum_forces(const fluid_job *job, const point_group *group, int first,
                                     bool has_cohesion) {
    const sorted_cloud points = *group->points;
    const float *pressures = points.work[FLUID_PRESSURE];
    vfloat reach = vf_set(job->reach);
    vfloat cohesion = vf_set(job->cohesion);

    vector_lanes position = v3_load(points.position, first);
    vector_lanes velocity = v3_load(points.velocity, first);
    vfloat viscosity =
        vf_mul(vf_set(job->viscosity), vf_load(points.work[FLUID_VISCOSITY_SCALE] + first));
    vfloat pressure =
        vf_mul_add(cohesion, vf_set(job->spacing - job->reach), vf_load(pressures + first));

    vector_lanes sum = v3_zero();
    for (int done = 0; done < group->candidate_count; done += BATCH) {
        const int32_t *others = group->candidates + done;
        int count = MIN(group->candidate_count - done, BATCH);

        // Each square root is taken an iteration late, when its argument is ready.
        pair slots[1 + BATCH];
        pair *pairs = slots + 1;
        vfloat squared = reach;
        for (int i = 0; i < count; i++) {
            pairs[i - 1].distance = vf_sqrt(squared);
            vector_lanes away = v3_sub(position, v3_broadcast(points.position, others[i]));
            vfloat separating =
                v3_dot(v3_sub(velocity, v3_broadcast(points.velocity, others[i])), away);
            vfloat both = vf_add(pressure, vf_set(pressures[others[i]]));
            squared = v3_dot(away, away);
            pairs[i].away = away;
            pairs[i].push = vf_sub(both, vf_mul(viscosity, separating));
        }
        pairs[count - 1].distance = vf_sqrt(squared);

        for (const pair *each = pairs; each < pairs + count; each++) {
            vfloat rest = vf_sub(reach, each->distance);
            vfloat push = has_cohesion ? vf_mul_add(cohesion, rest, each->push) : each->push;
            push = vf_mul(vf_mul(push, rest), vf_mul(rest, rest));
            push = vf_keep(vf_less(each->distance, reach), push);
            sum = v3_add(sum, v3_scale(each->away, push));
        }
    }

    return v3_scale(sum, vf_set(5.0f * job->weight * job->kernel_unit));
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
    float lanes[LANE_COUNT] = {0};
    int count = job->birth_density ? MIN(LANE_COUNT, group->first + group->count - first) : 0;
    for (int i = 0; i < count; i++) {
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
            vector_lanes slope = {collider_cover(job, group, first, 0),
                                  collider_cover(job, group, first, 1),
                                  collider_cover(job, group, first, 2)};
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
