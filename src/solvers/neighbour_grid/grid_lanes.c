// Walks along the pencils, and finds the candidates of each group of points.
#include "solvers/neighbour_grid/vectors.h"

#include <math.h>

#define RUNS 9
#define LONGEST_GROUP (8 * SLICES_PER_RADIUS)

// The part of a nearby pencil that the group can reach.
typedef struct run {
    int first;
    int end;
    int pencil_end;
} run;

typedef struct box {
    vector_lanes low;
    vector_lanes high;
} box;

// The first point from `from` on whose pencil is at least `wanted`. It is seldom far.
static int seek_pencil(const sorted_cloud *seen, int from, uint64_t wanted) {
    int end = from;
    for (int leap = 1; end < seen->count && seen->pencils[end] < wanted; leap *= 2) {
        from = end + 1;
        end = MIN(end + leap, seen->count);
    }

    while (from < end) {
        int middle = from + (end - from) / 2;
        bool is_before = seen->pencils[middle] < wanted;
        from = is_before ? middle + 1 : from;
        end = is_before ? end : middle;
    }
    return from;
}

// The next pencil up shares two of every three runs with the one before it.
static void enter_pencil(const sorted_cloud *seen, uint64_t pencil, bool is_next, run runs[RUNS]) {
    for (int z = 0; z < 3; z++) {
        run *column = runs + 3 * z;
        uint64_t lowest = pencil + ((uint64_t)(z - 1) << 32) - 1;
        int next = is_next ? column[0].pencil_end : seek_pencil(seen, column[0].first, lowest);
        for (int y = 0; y < 3; y++) {
            int first = next;
            next = is_next && y < 2 ? column[y + 1].pencil_end
                                    : seek_pencil(seen, first, lowest + y + 1);
            column[y] = (run){first, first, next};
        }
    }
}

// The first point from `from` up to `end` whose slice is at least `wanted`.
FORCE_INLINE int seek_slice(const int32_t *slices, int from, int end, int32_t wanted) {
    uint32_t before = 0;
    UNROLL
    for (int i = 0; i < GRID_PADDING; i += LANE_COUNT)
        before |= vi_lane_bits(vi_less(vi_load(slices + from + i), vi_set(wanted))) << i;

    int skipped = lowest_bit(~before);
    from = MIN(from + skipped, end);
    while (skipped == GRID_PADDING && from < end) {
        int middle = from + (end - from) / 2;
        bool is_before = slices[middle] < wanted;
        from = is_before ? middle + 1 : from;
        end = is_before ? end : middle;
    }
    return from;
}

// Returns how many points the runs then hold.
static int advance_runs(const point_group *group, run runs[RUNS]) {
    const int32_t *slices = group->seen->slices;
    int32_t first = group->points->slices[group->first] - SLICES_PER_RADIUS;
    int32_t last = group->points->slices[group->first + group->count - 1] + SLICES_PER_RADIUS;

    int total = 0;
    for (run *each = runs; each < runs + RUNS; each++) {
        if (each->first == each->pencil_end)
            continue;

        each->first = seek_slice(slices, each->first, each->pencil_end, first);
        each->end = seek_slice(slices, each->end, each->pencil_end, last + 1);
        total += each->end - each->first;
    }
    return total;
}

static box bound(const point_group *group) {
    vfloat low[3];
    vfloat high[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float *coordinates = group->points->position[axis] + group->first;
        float least = INFINITY;
        float most = -INFINITY;
        for (int i = 0; i < group->count; i++) {
            least = MIN(coordinates[i], least);
            most = MAX(coordinates[i], most);
        }
        low[axis] = vf_set(least);
        high[axis] = vf_set(most);
    }
    return (box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// Cuts the runs into vectors, each with its start and the points left in its run, and counts them.
// Most runs take the same path through this, so the CPU has one loop's length to predict for a
// group, and not nine.
static int cut_runs(const run runs[RUNS], int32_t *starts, int32_t *remaining) {
    const vint steps = vi_mul(vi_lane_numbers(), vi_set(LANE_COUNT));
    int count = 0;
    for (const run *each = runs; each < runs + RUNS; each++) {
        int vectors = DIVIDE_UP((uint32_t)(each->end - each->first), LANE_COUNT);
        int done = 0;
        do {
            vint firsts = vi_add(vi_set(each->first + done * LANE_COUNT), steps);
            vi_store(starts + count + done, firsts);
            vi_store(remaining + count + done, vi_sub(vi_set(each->end), firsts));
            done += LANE_COUNT;
        } while (done < vectors);
        count += vectors;
    }
    return count;
}

// Keeps the points that are within the radius of the group's box. None of those is infinite or NaN.
static int filter_candidates(const mote_grid *grid, const point_group *group, const run runs[RUNS],
                             int32_t *scratch) {
    int32_t *starts = scratch + SCRATCH_LIST;
    int32_t *remaining = starts + SCRATCH_LIST;
    int vectors = cut_runs(runs, starts, remaining);

    const sorted_cloud seen = *group->seen;
    box around = bound(group);
    vfloat reach = vf_set(grid->radius * grid->radius);

    // All masks come first, since where to store depends on the counts of all earlier masks.
    int32_t *masks = remaining;
    for (int i = 0; i < vectors; i++) {
        vector_lanes p = v3_load(seen.position, starts[i]);
        vector_lanes nearest = {vf_clamp(p.x, around.low.x, around.high.x),
                                vf_clamp(p.y, around.low.y, around.high.y),
                                vf_clamp(p.z, around.low.z, around.high.z)};
        vector_lanes gap = v3_sub(p, nearest);
        vint in_run = vi_less(vi_lane_numbers(), vi_set(remaining[i]));
        masks[i] = (int32_t)vi_lane_bits(vi_and(vf_less(v3_dot(gap, gap), reach), in_run));
    }

    int count = 0;
    for (int i = 0; i < vectors; i++) {
        int32_t mask = masks[i];
        vi_store(scratch + count, vi_add(vi_set(starts[i]), vi_load(grid->set_lanes[mask])));
        count += grid->set_counts[mask];
    }
    return count;
}

static int group_size(const sorted_cloud *points, int first, int end) {
    int count = MIN(GROUP_SIZE, end - first);
    while (points->pencils[first + count - 1] != points->pencils[first] ||
           points->slices[first + count - 1] - points->slices[first] > LONGEST_GROUP)
        count--;
    return count;
}

static void mark_crowded(mote_grid *grid, const point_group *group) {
    memset(grid->is_crowded + group->first, true, group->count * sizeof(bool));
    grid->has_crowded = true;
}

static void replay(const sweep *all, point_group group, int end, const int32_t *log) {
    for (; group.first < end; group.first += group.count) {
        group.count = log[0];
        group.candidate_count = log[1];
        group.candidates = log + 2;
        log += 2 + group.candidate_count;
        if (!all->grid->is_crowded[group.first])
            all->visit(all->job, &group);
    }
}

void LANES_NAME(mote_grid_walk)(const sweep *all, int chunk, int32_t *scratch) {
    mote_grid *grid = all->grid;
    const sorted_cloud *points = &grid->points;
    point_group group = {.points = points,
                         .seen = grid->seen,
                         .first = chunk * SWEEP_CHUNK,
                         .scratch = (char *)scratch + GRID_SCRATCH};
    int end = MIN(group.first + SWEEP_CHUNK, points->count);

    int32_t *log = grid->logs + (size_t)chunk * LOG_SIZE;
    if (all->pass == SECOND_SWEEP && log[0] > 0) {
        replay(all, group, end, log);
        return;
    }

    run runs[RUNS] = {{0}};
    uint64_t pencil = 0; // none has this number
    bool is_logging = all->pass == FIRST_SWEEP;
    int logged = 0;

    for (; group.first < end; group.first += group.count) {
        if (pencil != points->pencils[group.first]) {
            bool is_next = points->pencils[group.first] == pencil + 1;
            pencil = points->pencils[group.first];
            enter_pencil(grid->seen, pencil, is_next, runs);
        }

        group.count = group_size(points, group.first, end);
        bool is_crowded = advance_runs(&group, runs) > MOTE_NEIGHBOUR_CAP;
        if (is_crowded)
            mark_crowded(grid, &group);
        group.candidates = scratch;
        group.candidate_count = is_crowded ? 0 : filter_candidates(grid, &group, runs, scratch);

        is_logging &= logged + 2 + group.candidate_count <= LOG_SIZE;
        group.kept = is_logging ? log + logged + 2 : scratch;
        int kept = is_crowded ? 0 : all->visit(all->job, &group);
        if (is_logging) {
            log[logged] = group.count;
            log[logged + 1] = kept;
            logged += 2 + kept;
        }
    }

    if (all->pass == FIRST_SWEEP && !is_logging)
        log[0] = 0;
}
