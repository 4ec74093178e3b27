// Builds the tree by halving each node along its longest side, and searches it nearer half first:
// Friedman, Bentley and Finkel, "An Algorithm for Finding Best Matches in Logarithmic Expected
// Time", 1977.
#include "solvers/neighbour_grid/kd_tree.h"

#include "base/memory.h"
#include "base/threads/parallel.h"

#include <math.h>

#define LEAF_SIZE 16   // the most points in a leaf
#define SHARED_DEPTH 5 // each node at this depth is one worker's, with all below it

static int depth_for(int count) {
    int depth = 0;
    while ((int64_t)LEAF_SIZE << depth < count)
        depth++;
    return depth;
}

bool mote_kd_tree_create(kd_tree *tree, const mote_context *context, int capacity) {
    tree->points = mote_allocate(context, (size_t)capacity + 1, sizeof(kd_point));
    tree->boxes = mote_allocate(context, (size_t)2 << depth_for(capacity), sizeof(kd_box));
    return tree->points && tree->boxes;
}

void mote_kd_tree_destroy(const kd_tree *tree, const mote_context *context) {
    mote_release(context, tree->points);
    mote_release(context, tree->boxes);
}

// A node's points end where those of `node + 1` start.
static kd_point *first_point(const kd_tree *tree, int node, int depth) {
    return tree->points + ((int64_t)tree->count * (node - (1 << depth)) >> depth);
}

// Building

static kd_box bound(const kd_point *first, const kd_point *end) {
    kd_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, INT32_MAX};
    for (const kd_point *point = first; point < end; point++) {
        box.lowest_row = MIN(box.lowest_row, point->row);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = MIN(box.low[axis], point->position[axis]);
            box.high[axis] = MAX(box.high[axis], point->position[axis]);
        }
    }
    return box;
}

static int longest_axis(const kd_box *box) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box->high[axis] - box->low[axis] > box->high[longest] - box->low[longest])
            longest = axis;
    return longest;
}

// Grows with the coordinate, and then with the row, so no two are equal.
static uint64_t rank_along(const kd_point *point, int axis) {
    uint32_t bits = bits_of_float(point->position[axis]);
    return (uint64_t)(bits ^ ((0u - (bits >> 31)) | 0x80000000)) << 32 | (uint32_t)point->row;
}

static void swap(kd_point *a, kd_point *b) {
    kd_point held = *a;
    *a = *b;
    *b = held;
}

// Quickselect: puts the points of lowest rank before `middle`. Its inner loop has no branch.
static void partition(kd_point *first, const kd_point *middle, kd_point *end, int axis) {
    for (uint32_t round = 0; first < middle && middle < end; round++) {
        uint64_t size = (uint64_t)(end - first);
        kd_point *last = end - 1;
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): `middle` is between the ends
        swap(first + (mix_hash(size, round) >> 32) % size, last);

        uint64_t pivot = rank_along(last, axis);
        kd_point *split = first;
        for (kd_point *point = first; point < last; point++) {
            bool is_lower = rank_along(point, axis) < pivot;
            swap(point, split);
            split += is_lower;
        }
        swap(split, last);

        if (split < middle)
            first = split + 1;
        else
            end = split;
    }
}

void mote_kd_split(kd_point *first, const kd_point *middle, kd_point *end) {
    kd_box box = bound(first, end);
    partition(first, middle, end, longest_axis(&box));
}

static void build_node(const kd_tree *tree, int node, int depth) {
    kd_point *first = first_point(tree, node, depth);
    kd_point *end = first_point(tree, node + 1, depth);
    tree->boxes[node] = bound(first, end);
    if (depth >= tree->depth)
        return;

    partition(first, first_point(tree, 2 * node + 1, depth + 1), end,
              longest_axis(&tree->boxes[node]));
    for (int half = 0; half < 2 && depth >= SHARED_DEPTH; half++)
        build_node(tree, 2 * node + half, depth + 1);
}

typedef struct level {
    const kd_tree *tree;
    int depth;
} level;

static void build_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const level *at = job;
    build_node(at->tree, (1 << at->depth) + chunk, at->depth);
}

void mote_kd_tree_build(kd_tree *tree, const mote_context *context) {
    tree->depth = depth_for(tree->count);
    for (level at = {tree, 0}; at.depth <= MIN(tree->depth, SHARED_DEPTH); at.depth++)
        mote_parallel_for(context, 1 << at.depth, build_chunk, &at);
}

// Searching

// A match is the bits of a squared distance, which are in the same order, above a row.
typedef struct search {
    const kd_tree *tree;
    float position[3];
    int most;
    uint64_t matches[KD_MAX_NEAREST + 1]; // a heap with the farthest first, and then a 0
} search;

// Rounded as the solvers' own distances are.
static uint64_t match_of(const float offset[3], int32_t row) {
    float squared = offset[2] * offset[2] + (offset[1] * offset[1] + offset[0] * offset[0]);
    return (uint64_t)bits_of_float(squared) << 32 | (uint32_t)row;
}

// No point of the node is a better match than this.
FORCE_INLINE uint64_t best_in(const search *s, int node) {
    const kd_box *box = &s->tree->boxes[node];
    float gap[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        float above = MAX(s->position[axis], box->low[axis]);
        gap[axis] = MIN(above, box->high[axis]) - s->position[axis];
    }
    return match_of(gap, box->lowest_row);
}

static void replace_farthest(search *s, uint64_t match) {
    int at = 0;
    for (int child = 1; child < s->most; child = 2 * at + 1) {
        child += s->matches[child + 1] > s->matches[child];
        if (s->matches[child] <= match)
            break;
        s->matches[at] = s->matches[child];
        at = child;
    }
    s->matches[at] = match;
}

static void search_leaf(search *s, const kd_point *first, const kd_point *end) {
    uint64_t nearer[LEAF_SIZE];
    int count = 0;
    for (const kd_point *point = first; point < end; point++) {
        const float *at = point->position;
        float offset[3] = {at[0] - s->position[0], at[1] - s->position[1], at[2] - s->position[2]};
        nearer[count] = match_of(offset, point->row);
        count += nearer[count] < s->matches[0];
    }

    for (int i = 0; i < count; i++)
        if (nearer[i] < s->matches[0])
            replace_farthest(s, nearer[i]);
}

static void search_node(search *s, int node, int depth) {
    if (depth == s->tree->depth) {
        search_leaf(s, first_point(s->tree, node, depth), first_point(s->tree, node + 1, depth));
        return;
    }

    const uint64_t best[2] = {best_in(s, 2 * node), best_in(s, 2 * node + 1)};
    int nearer = best[1] < best[0];
    for (int turn = 0; turn < 2 && best[nearer ^ turn] < s->matches[0]; turn++)
        search_node(s, 2 * node + (nearer ^ turn), depth + 1);
}

int mote_kd_tree_nearest(const kd_tree *tree, const float position[3], float radius, int most,
                         int32_t *rows) {
    const uint64_t none = (uint64_t)bits_of_float(radius * radius) << 32;
    search s = {tree, {position[0], position[1], position[2]}, most, {0}};
    for (int i = 0; i < most; i++)
        s.matches[i] = none;
    search_node(&s, 1, 0);

    int count = 0;
    for (int i = 0; i < most; i++)
        if (s.matches[i] < none)
            rows[count++] = (int32_t)(uint32_t)s.matches[i];
    return count;
}
