// Builds the tree: sorts bodies along a Morton curve, and splits each run at its highest bit.
//
// Keys have 10 bits an axis. Bodies that share one are given new keys within their own box, so a
// far outlier costs a second sort and nothing more. Above the keys is the strength's sign, which
// gives opposite charges a subtree each: their common centre would mean nothing.
#include "solvers/nbody/tree.h"

#include "base/memory.h"

#include <math.h>

#define AXIS_CELLS 1024
#define SIGN_BIT (1u << 30)
#define DIGIT_BITS 8
#define DIGITS 4
#define RADIX (1 << DIGIT_BITS)

typedef struct sort_item {
    uint32_t key;
    int index;
} sort_item;

typedef struct tree_workspace {
    sort_item *keys;
    sort_item *spare_keys;
    body *spare_bodies;
    int leaf_size;
    int starts[DIGITS][RADIX];
} tree_workspace;

bool mote_tree_create(tree *t, const mote_context *context, int capacity) {
    size_t size = (size_t)capacity + TREE_LEAF;
    *t = (tree){.bodies = mote_allocate_zeroed(context, size, sizeof(body)),
                .rows = mote_allocate(context, size, sizeof(int)),
                .group_starts = mote_allocate(context, size, sizeof(int)),
                .nodes = mote_allocate(context, size, 2 * sizeof(body_node)),
                .work = mote_allocate_zeroed(context, 1, sizeof(tree_workspace))};
    tree_workspace *work = t->work;
    if (!t->bodies || !t->rows || !t->group_starts || !t->nodes || !work)
        return false;

    work->keys = mote_allocate(context, size, sizeof(sort_item));
    work->spare_keys = mote_allocate(context, size, sizeof(sort_item));
    work->spare_bodies = mote_allocate(context, size, sizeof(body));
    return work->keys && work->spare_keys && work->spare_bodies;
}

void mote_tree_destroy(tree *t, const mote_context *context) {
    if (t->work) {
        mote_release(context, t->work->keys);
        mote_release(context, t->work->spare_keys);
        mote_release(context, t->work->spare_bodies);
    }

    mote_release(context, t->work);
    mote_release(context, t->nodes);
    mote_release(context, t->group_starts);
    mote_release(context, t->rows);
    mote_release(context, t->bodies);
}

static void add_groups(tree *t, int first, int count) {
    for (int start = first; start < first + count; start += TREE_GROUP)
        t->group_starts[t->group_count++] = start;
    t->group_starts[t->group_count] = first + count;
}

void mote_tree_fill(tree *t, const float *const position[3], const float *strength, int count) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
        body added = {{position[0][row], position[1][row], position[2][row]},
                      strength ? strength[row] : 1.0f};
        if (!isfinite(added.position[0]) || !isfinite(added.position[1]) ||
            !isfinite(added.position[2]) || !isfinite(added.strength))
            continue;

        t->bodies[kept] = added;
        t->rows[kept++] = row;
    }

    t->count = kept;
    t->node_count = 0;
    t->group_count = 0;
    add_groups(t, 0, kept);
}

box mote_bound_bodies(const body *bodies, int count) {
    box bounds;
    memcpy(bounds.low, bodies->position, sizeof bounds.low);
    memcpy(bounds.high, bodies->position, sizeof bounds.high);
    for (int i = 1; i < count; i++) {
        UNROLL
        for (int k = 0; k < 3; k++) {
            bounds.low[k] = MIN(bounds.low[k], bodies[i].position[k]);
            bounds.high[k] = MAX(bounds.high[k], bodies[i].position[k]);
        }
    }
    return bounds;
}

static double longest_side(const box *bounds) {
    double longest = 0;
    for (int k = 0; k < 3; k++)
        longest = MAX(longest, (double)bounds->high[k] - bounds->low[k]);
    return longest;
}

// Puts two zeros between each of 10 bits.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static void compute_keys(const body *bodies, int count, sort_item *keys) {
    box bounds = mote_bound_bodies(bodies, count);
    double side = longest_side(&bounds);
    double scale = side > 0 ? (AXIS_CELLS - 0.001) / side : 0;

    for (int i = 0; i < count; i++) {
        uint32_t key = bodies[i].strength < 0 ? SIGN_BIT : 0;
        UNROLL
        for (int k = 0; k < 3; k++)
            key |= spread_bits((uint32_t)(((double)bodies[i].position[k] - bounds.low[k]) * scale))
                   << k;
        keys[i] = (sort_item){key, i};
    }
}

// A stable radix sort. After an even number of digits the keys are back where they began.
static void sort_keys(tree_workspace *work, sort_item *keys, int count) {
    memset(work->starts, 0, sizeof work->starts);
    for (int i = 0; i < count; i++) {
        UNROLL
        for (int digit = 0; digit < DIGITS; digit++)
            work->starts[digit][keys[i].key >> digit * DIGIT_BITS & (RADIX - 1)]++;
    }

    for (int digit = 0; digit < DIGITS; digit++) {
        int *starts = work->starts[digit];
        for (int value = 0, before = 0; value < RADIX; value++) {
            before += starts[value];
            starts[value] = before - starts[value];
        }

        const sort_item *from = digit % 2 ? work->spare_keys : keys;
        sort_item *to = digit % 2 ? keys : work->spare_keys;
        for (int i = 0; i < count; i++)
            to[starts[from[i].key >> digit * DIGIT_BITS & (RADIX - 1)]++] = from[i];
    }
}

static void sort_bodies(tree *t, int first, int count) {
    tree_workspace *work = t->work;
    sort_item *keys = work->keys + first;
    compute_keys(t->bodies + first, count, keys);
    sort_keys(work, keys, count);

    for (int i = 0; i < count; i++) {
        work->spare_bodies[i] = t->bodies[first + keys[i].index];
        keys[i].index = t->rows[first + keys[i].index];
    }
    for (int i = 0; i < count; i++) {
        t->bodies[first + i] = work->spare_bodies[i];
        t->rows[first + i] = keys[i].index;
    }
}

// How many of the sorted keys come before the highest bit that differs changes. 0 if none does.
static int find_split(const sort_item *keys, int count) {
    uint32_t differing = keys[0].key ^ keys[count - 1].key;
    int low = 0;
    for (int high = count - 1; low < high;) {
        int middle = low + (high - low) / 2;
        uint32_t from_first = keys[middle].key ^ keys[0].key;

        // Of two numbers, one has the other's highest bit just if removing the other lessens it.
        if ((differing ^ from_first) < from_first || differing == 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// What a node needs to know of the bodies below it.
typedef struct summary {
    box bounds;
    double moment[3];
    double second_moment[6]; // in the order of a cluster's spread
    double strength;
    double magnitude;
} summary;

static summary sum_bodies(const body *bodies, int count) {
    summary sum = {.bounds = mote_bound_bodies(bodies, count)};
    for (int i = 0; i < count; i++) {
        sum.strength += bodies[i].strength;
        sum.magnitude += fabsf(bodies[i].strength);
        UNROLL
        for (int k = 0; k < 3; k++) {
            double moment = (double)bodies[i].strength * bodies[i].position[k];
            sum.moment[k] += moment;
            sum.second_moment[k] += moment * bodies[i].position[k];
            sum.second_moment[3 + k] += moment * bodies[i].position[(k + 1) % 3];
        }
    }
    return sum;
}

static void merge(summary *into, const summary *other) {
    into->strength += other->strength;
    into->magnitude += other->magnitude;
    for (int k = 0; k < 6; k++)
        into->second_moment[k] += other->second_moment[k];
    for (int k = 0; k < 3; k++) {
        into->moment[k] += other->moment[k];
        into->bounds.low[k] = MIN(into->bounds.low[k], other->bounds.low[k]);
        into->bounds.high[k] = MAX(into->bounds.high[k], other->bounds.high[k]);
    }
}

static void finish_node(body_node *node, const summary *sum) {
    double side = longest_side(&sum->bounds);
    bool has_one_sign = fabs(sum->strength) == sum->magnitude;
    node->size_squared = has_one_sign ? (float)(side * side) : INFINITY;
    node->all.monopole.strength = (float)sum->strength;
    memcpy(node->all.monopole.position, sum->bounds.low, sizeof sum->bounds.low);
    if (sum->strength == 0 || !has_one_sign || side == 0)
        return;

    double share = 1 / sum->strength;
    UNROLL
    for (int k = 0; k < 3; k++) {
        double centre = sum->moment[k] * share;
        double next = sum->moment[(k + 1) % 3] * share;
        node->all.monopole.position[k] = (float)centre;
        node->all.spread[k] = (float)(3 * (sum->second_moment[k] * share - centre * centre));
        node->all.spread[3 + k] = (float)(3 * (sum->second_moment[3 + k] * share - centre * next));
    }
}

static void build_node(tree *t, int first, int count, bool is_grouped, summary *sum) {
    const sort_item *keys = t->work->keys + first;
    int split = 0;
    if (count > t->work->leaf_size) {
        if (keys[0].key == keys[count - 1].key)
            sort_bodies(t, first, count);
        split = find_split(keys, count);
    }

    bool makes_groups = !is_grouped && (count <= TREE_GROUP || split == 0);
    if (makes_groups)
        add_groups(t, first, count);

    body_node *node = &t->nodes[t->node_count++];
    if (split > 0) {
        summary second;
        build_node(t, first, split, is_grouped || makes_groups, sum);
        build_node(t, first + split, count - split, is_grouped || makes_groups, &second);
        merge(sum, &second);
    } else {
        *sum = sum_bodies(t->bodies + first, count);
    }

    *node = (body_node){.first = first, .count = count, .next = t->node_count};
    finish_node(node, sum);
}

void mote_tree_build(tree *t, int leaf_size) {
    if (t->count == 0)
        return;

    summary all;
    t->work->leaf_size = leaf_size;
    t->group_count = 0;
    sort_bodies(t, 0, t->count);
    build_node(t, 0, t->count, false, &all);
}
