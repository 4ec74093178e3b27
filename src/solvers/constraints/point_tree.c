// Refits and sorts the tree of point_tree.h.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/constraints/constraints.h"

#define CHUNK 16 // leaves

#define LOOSEST_GIRTH 1.3f // of what it was when sorted
#define DRIFT_SAMPLES 16

// In its size: every place on a triangle is within twice this of a corner, and a coarse one holds
// points off as well.
#define FINE_FACE_REACH 0.56f
#define COARSE_FACE_REACH 2.4f

bool mote_create_point_tree(mote_constraints *solver) {
    point_tree *tree = &solver->contacts.tree;
    int count = solver->topology.point_count;
    tree->order = NEW_ARRAY(&solver->memory, kd_point, count);
    tree->leaves = NEW_ARRAY(&solver->memory, point_leaf, DIVIDE_UP(count, MAX_LANES));
    tree->aheads = NEW_ARRAY(&solver->memory, float, (size_t)solver->block_count *BLOCK_FLOATS);
    for (int i = 0; tree->order && i < count; i++)
        tree->order[i].row = i;

    for (tree->top = 0;; tree->top++) {
        count = tree->counts[tree->top] = DIVIDE_UP(count, MAX_LANES);
        tree->levels[tree->top] = NEW_ARRAY(&solver->memory, box_pack, count);
        if (!tree->levels[tree->top])
            return false;

        // The lanes that bound nothing stay empty.
        for (int i = 0; i < 3 * MAX_LANES; i++) {
            tree->levels[tree->top][count - 1].low[i / MAX_LANES][i % MAX_LANES] = INFINITY;
            tree->levels[tree->top][count - 1].high[i / MAX_LANES][i % MAX_LANES] = -INFINITY;
        }
        if (count == 1 && tree->top > 0)
            return tree->order && tree->leaves && tree->aheads;
    }
}

static void fill_lane(const mote_constraints *solver, uint32_t point, point_leaf *leaf, int lane) {
    const self_collision *self = &solver->contacts;
    float size = kept_column(solver, KEPT_SIZE)[point];
    float width = self->widths[point];
    bool may_be_coarse = is_coarse(solver, self->least_width, size);

    write_strided(leaf->rest[0] + lane, MAX_LANES, rest_position_of(solver, point));
    leaf->piece[lane] = self->pieces[point];
    leaf->fine_piece[lane] = may_be_coarse ? NO_POINT : self->pieces[point];
    leaf->point[lane] = point;
    leaf->quad[lane] = 4 * solver->slots[point];
    leaf->point_reach[lane] =
        width > 0 ? MIN(THICKNESS_RATIO * width, self->greatest_thickness) : NAN;
    leaf->still_face_reach[lane] =
        may_be_coarse ? COARSE_FACE_REACH * size : FINE_FACE_REACH * MAX(size, width);
}

void mote_fill_point_tree(const mote_constraints *solver) {
    const point_tree *tree = &solver->contacts.tree;
    for (int i = 0; i < tree->counts[0] * MAX_LANES; i++) {
        point_leaf *leaf = &tree->leaves[i / MAX_LANES];
        if (i < solver->topology.point_count)
            fill_lane(solver, (uint32_t)tree->order[i].row, leaf, i % MAX_LANES);
        else
            leaf->point_reach[i % MAX_LANES] = NAN;
    }
}

static void bound_pack(const point_tree *tree, int level, int number) {
    const box_pack *pack = &tree->levels[level][number];
    box_pack *parent = &tree->levels[level + 1][number / MAX_LANES];
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        UNROLL
        for (int lane = 0; lane < MAX_LANES; lane++) {
            low = MIN(low, pack->low[axis][lane]);
            high = MAX(high, pack->high[axis][lane]);
        }
        parent->low[axis][number % MAX_LANES] = low;
        parent->high[axis][number % MAX_LANES] = high;
    }
}

static const tree_sweeps *sweeps_for(const mote_constraints *solver) {
    return LANES_CHOOSE(solver->memory.context->desc.simd, mote_tree_sweeps);
}

// Returns the leaves' girth, without that of their points' own boxes.
static float refit(const mote_constraints *solver) {
    const point_tree *tree = &solver->contacts.tree;
    sweeps_for(solver)->place_leaves(tree);
    for (int level = 0; level < tree->top; level++)
        for (int i = 0; i < tree->counts[level]; i++)
            bound_pack(tree, level, i);

    float girth = 0;
    for (int i = 0; i < tree->counts[0]; i++) {
        const box_pack *pack = &tree->levels[1][i / MAX_LANES];
        float sides = -6 * tree->leaves[i].reach[0];
        for (int axis = 0; axis < 3; axis++)
            sides += pack->high[axis][i % MAX_LANES] - pack->low[axis][i % MAX_LANES];
        girth += MAX(sides, 0.0f);
    }
    return girth;
}

// `room` is a power of two, so that the halves are whole nodes.
static void sort_points(kd_point *first, int count, int room) {
    if (count <= MAX_LANES)
        return;
    while (room >= count)
        room /= 2;

    mote_kd_split(first, first + room, first + count);
    sort_points(first, room, room);
    sort_points(first + room, count - room, room);
}

// Those that take no part go to the origin.
static void sort_tree(const point_tree *tree, int count) {
    for (int i = 0; i < count; i++) {
        const point_leaf *leaf = &tree->leaves[i / MAX_LANES];
        for (int axis = 0; axis < 3; axis++)
            tree->order[i].position[axis] =
                isnan(leaf->ahead[0][i % MAX_LANES]) ? 0 : leaf->ahead[axis][i % MAX_LANES];
    }
    sort_points(tree->order, count, 1 << 30);
}

static void search_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const mote_constraints *solver = argument;
    int leaves = solver->contacts.tree.counts[0];
    sweeps_for(solver)->search_leaves(solver, chunk * CHUNK, MIN((chunk + 1) * CHUNK, leaves));
}

void mote_search_point_tree(mote_constraints *solver) {
    int count = solver->topology.point_count;
    mote_vec3 drift = {0};
    for (int i = 0; i < DRIFT_SAMPLES; i++) {
        mote_vec3 travel = travel_of(solver, (uint32_t)part_start(count, DRIFT_SAMPLES, i));
        if (isfinite(mote_vec3_length_squared(travel)))
            drift = mote_vec3_add_scaled(drift, travel, 1.0f / DRIFT_SAMPLES);
    }

    point_tree *tree = &solver->contacts.tree;
    sweeps_for(solver)->look_ahead(solver, drift);
    if (refit(solver) > LOOSEST_GIRTH * tree->sorted_girth) {
        sort_tree(tree, count);
        mote_fill_point_tree(solver);
        tree->sorted_girth = refit(solver);
    }
    mote_parallel_for(solver->memory.context, DIVIDE_UP(tree->counts[0], CHUNK), search_chunk,
                      solver);
}
