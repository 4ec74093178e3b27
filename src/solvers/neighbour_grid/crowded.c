// Visits the points that a sweep passed over, each alone and with only its nearest as candidates.
#include "solvers/neighbour_grid/grid.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#include <math.h>

#define CHUNK 128 // points

_Static_assert(MOTE_MAX_NEIGHBOURS < KD_MAX_NEAREST, "a point finds itself too");
_Static_assert(MOTE_NEIGHBOUR_SAMPLE < KD_MAX_NEAREST, "likewise");

static kd_point point_at(const sorted_cloud *cloud, int index) {
    float *const *p = cloud->position;
    return (kd_point){{p[0][index], p[1][index], p[2][index]}, cloud->rows[index]};
}

static bool is_finite(kd_point point) {
    return isfinite(point.position[0]) && isfinite(point.position[1]) &&
           isfinite(point.position[2]);
}

// The points that are not finite come after those of the tree.
static void build_tree(mote_grid *grid) {
    kd_tree *tree = &grid->tree;
    int end = grid->seen->count;
    tree->count = 0;
    for (int i = 0; i < grid->seen->count; i++) {
        kd_point point = point_at(grid->seen, i);
        tree->points[is_finite(point) ? tree->count++ : --end] = point;
        grid->indices[point.row] = i;
    }
    mote_kd_tree_build(tree, grid->context);
}

// Returns whether the point may have had more neighbours that the solver wanted.
static bool visit_point(const sweep *all, int index, int worker) {
    const mote_grid *grid = all->grid;
    int most = count_nearest(grid->most, grid->seen == &grid->points);
    kd_point point = point_at(&grid->points, index);

    int32_t nearest[KD_MAX_NEAREST];
    int count = is_finite(point)
                    ? mote_kd_tree_nearest(&grid->tree, point.position, grid->radius, most, nearest)
                    : 0;
    for (int i = 0; i < count; i++)
        nearest[i] = grid->indices[nearest[i]];

    char *scratch = (char *)worker_scratch(grid->context, worker) + GRID_SCRATCH;
    all->visit(all->job, &(point_group){&grid->points, index, 1, grid->seen, nearest, count,
                                        nearest, scratch});
    return grid->most == 0 && count == most;
}

// In the tree's order, one search finds in the cache what the last one read.
static void visit_chunk(void *job, int chunk, int worker) {
    const sweep *all = job;
    mote_grid *grid = all->grid;
    int capped = 0;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, grid->points.count); i++) {
        int index = grid->seen == &grid->points ? grid->indices[grid->tree.points[i].row] : i;
        capped += grid->is_crowded[index] && visit_point(all, index, worker);
    }
    grid->capped += all->pass == SECOND_SWEEP ? 0 : capped;
}

void mote_grid_visit_crowded(sweep *all) {
    mote_grid *grid = all->grid;
    if (all->pass != SECOND_SWEEP)
        build_tree(grid);
    mote_parallel_for(grid->context, DIVIDE_UP(grid->points.count, CHUNK), visit_chunk, all);
}
