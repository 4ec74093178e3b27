// Creates grids, checks what goes into them, and shares their points among the workers.
#include "solvers/neighbour_grid/grid.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/threads/parallel.h"
#include "data/table.h"

#define WORDS_PER_POINT 17

// An odd number of cache lines apart, the arrays do not fight for one set of the cache.
static bool lay_out(const mote_context *context, sorted_cloud *sorted, int capacity) {
    size_t stride = ROUND_UP((size_t)capacity + GRID_PADDING, 32) + 16;
    sorted->capacity = capacity;
    sorted->storage = mote_allocate(context, stride, WORDS_PER_POINT * sizeof(float));
    if (!sorted->storage)
        return false;

    sorted->pencils = sorted->storage;
    sorted->spare = sorted->pencils + stride;
    sorted->slices = (int32_t *)(sorted->spare + stride);
    sorted->rows = sorted->slices + stride;

    float *floats = (float *)(sorted->rows + stride);
    for (int axis = 0; axis < 3; axis++) {
        sorted->position[axis] = floats + axis * stride;
        sorted->velocity[axis] = floats + (3 + axis) * stride;
        sorted->result[axis] = floats + (6 + axis) * stride;
    }
    for (int i = 0; i < COUNT_OF(sorted->work); i++)
        sorted->work[i] = floats + (9 + i) * stride;
    return true;
}

static void list_set_lanes(mote_grid *grid) {
    for (uint32_t mask = 0; mask < 1 << MAX_LANES; mask++)
        for (uint32_t bits = mask; bits; bits &= bits - 1)
            grid->set_lanes[mask][grid->set_counts[mask]++] = lowest_bit(bits);
}

mote_grid *mote_grid_create(mote_context *context, int capacity, int other_capacity,
                            mote_error *error) {
    if (!context || MIN(capacity, other_capacity) < 0 ||
        MAX(capacity, other_capacity) > MAX_POINTS) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "a grid needs a context, and capacities from 0 to %d", MAX_POINTS);
        return NULL;
    }

    int seen_capacity = MAX(capacity, other_capacity);
    mote_grid *grid = mote_allocate_zeroed(context, 1, sizeof *grid);
    if (grid) {
        grid->context = context;
        grid->digit_counts = mote_allocate(context, SORT_PARTS << SORT_DIGIT_BITS, sizeof(int));
        grid->logs = mote_allocate(context, capacity / SWEEP_CHUNK + 1, LOG_SIZE * sizeof(int32_t));
        grid->is_crowded = mote_allocate(context, (size_t)capacity + 1, sizeof(bool));
        grid->indices = mote_allocate(context, (size_t)seen_capacity + 1, sizeof(int32_t));
        atomic_init(&grid->has_crowded, false);
        atomic_init(&grid->capped, 0);
        list_set_lanes(grid);
    }
    if (grid && grid->digit_counts && grid->logs && grid->is_crowded && grid->indices &&
        mote_kd_tree_create(&grid->tree, context, seen_capacity) &&
        lay_out(context, &grid->points, capacity) &&
        lay_out(context, &grid->others, other_capacity) &&
        mote_reserve_scratch(context, GRID_SCRATCH))
        return grid;

    mote_grid_destroy(grid);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void mote_grid_destroy(mote_grid *grid) {
    if (!grid)
        return;

    mote_release(grid->context, grid->points.storage);
    mote_release(grid->context, grid->others.storage);
    mote_release(grid->context, grid->digit_counts);
    mote_release(grid->context, grid->logs);
    mote_release(grid->context, grid->is_crowded);
    mote_release(grid->context, grid->indices);
    mote_kd_tree_destroy(&grid->tree, grid->context);
    mote_release(grid->context, grid);
}

int mote_grid_crowded(const mote_grid *grid) {
    return grid ? grid->capped : 0;
}

bool mote_check_within(float value, float low, float high, const char *name, mote_error *error) {
    return (value >= low && value <= high) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be from %g to %g, not %g", name, low, high,
                value);
}

static bool has_axes(const mote_cloud *cloud, const float *const arrays[3]) {
    return cloud->count == 0 || (arrays[0] && arrays[1] && (arrays[2] || !cloud->position[2]));
}

bool mote_check_results(const mote_cloud *points, float *const results[3], mote_error *error) {
    return (results && (!points || has_axes(points, (const float *const *)results))) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "an array for the accelerations is NULL");
}

static bool check_cloud(const grid_request *request, const mote_cloud *cloud, int capacity,
                        const char *name, mote_error *error) {
    if (cloud->count < 0 || cloud->count > capacity)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the grid has room for 0 to %d %s, not %d",
                    capacity, name, cloud->count);
    if (!has_axes(cloud, cloud->position) ||
        (request->with_velocity && !has_axes(cloud, cloud->velocity)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "an array of the %s is NULL", name);
    return true;
}

bool mote_grid_fill(mote_grid *grid, const grid_request *request, mote_error *error) {
    const mote_cloud *points = request->points;
    const mote_cloud *others = request->others;
    if (!grid || !points)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", grid ? "cloud" : "grid");
    if (!check_cloud(request, points, grid->points.capacity, "points", error) ||
        (others && !check_cloud(request, others, grid->others.capacity, "others", error)))
        return false;
    if (others && others->count && points->count && !others->position[2] != !points->position[2])
        return FAIL(error, MOTE_ERROR_ARGUMENT, "one cloud lies in a plane and the other does not");

    memset(grid->is_crowded, 0, points->count * sizeof(bool));
    grid->has_crowded = false;
    grid->capped = 0;
    grid->most = request->most;
    grid->radius = request->radius;
    grid->seen = others ? &grid->others : &grid->points;
    mote_grid_sort(grid, request, points, &grid->points);
    if (others)
        mote_grid_sort(grid, request, others, &grid->others);
    return true;
}

static void sweep_chunk(void *argument, int chunk, int worker) {
    const sweep *all = argument;
    mote_grid *grid = all->grid;
    grid_walk *walk = LANES_CHOOSE(grid->context->desc.simd, mote_grid_walk);
    walk(all, chunk, worker_scratch(grid->context, worker));
}

void mote_grid_sweep(mote_grid *grid, sweep_pass pass, group_visitor *visit, const void *job) {
    sweep all = {grid, pass, visit, job};
    mote_parallel_for(grid->context, DIVIDE_UP(grid->points.count, SWEEP_CHUNK), sweep_chunk, &all);
    if (grid->has_crowded)
        mote_grid_visit_crowded(&all);
    mote_grid_warn_if_crowded(grid);
}

void mote_grid_warn_if_crowded(mote_grid *grid) {
    if (grid->capped == 0 || grid->has_warned)
        return;

    grid->has_warned = true;
    mote_warn(
        grid->context, grid->where,
        "%d points have more than %d others around them, and see only their nearest %d; spread "
        "them out, or search less far than %g m",
        mote_grid_crowded(grid), MOTE_NEIGHBOUR_CAP, MOTE_NEIGHBOUR_SAMPLE, grid->radius);
}
