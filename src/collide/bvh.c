// Builds a bounding volume hierarchy from the top, by the surface area heuristic over bins (Wald,
// "On fast construction of SAH-based bounding volume hierarchies", 2007).
#include "collide/bvh.h"

#include "collide/tree_grids.h"
#include "math/components.h"
#include "mote/math/shapes.h"

#include <float.h>
#include <math.h>

#define BINS 16

#define WORDS(type) ((int)(sizeof(type) / sizeof(uint32_t)))

// Below this depth the triangles are halved in their given order. Nine more levels then hold any
// mesh.
#define MAX_SAH_DEPTH (TREE_MAX_DEPTH - 10)

typedef struct item {
    mote_aabb3 box;
    int triangle;
} item;

typedef struct bin {
    mote_aabb3 box;
    int count;
} bin;

typedef struct split {
    int axis;
    float start; // of the bins
    float scale; // bins in a metre
    int last_bin;
    float cost;
} split;

// Where each child's items start among those of its node, and then where they end.
typedef struct grouping {
    int starts[TREE_WIDTH + 1];
} grouping;

// The items are first sorted into place, so that the count of nodes is known before any is made.
typedef struct builder {
    arena *scratch;
    item *items;
    LIST(grouping) groupings; // one for each node, parents first
    int leaf_count;

    const tree_triangle *triangles;
    uint32_t *words;
    int nodes_made;
    int next_leaf; // a word
} builder;

static const mote_aabb3 empty_box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

// In doubles, since a sliver's normal cancels in floats.
static bool find_normal(tree_triangle *of) {
    const mote_vec3 *at = of->corners;
    double u[3] = {(double)at[1].x - at[0].x, (double)at[1].y - at[0].y, (double)at[1].z - at[0].z};
    double v[3] = {(double)at[2].x - at[0].x, (double)at[2].y - at[0].y, (double)at[2].z - at[0].z};
    double n[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    if (length == 0)
        return false;

    of->normal =
        mote_vec3_make((float)(n[0] / length), (float)(n[1] / length), (float)(n[2] / length));
    return true;
}

tree_triangle *mote_list_triangles(arena *memory, const mesh_geometry *from, int *count) {
    tree_triangle *listed = NEW_ARRAY(memory, tree_triangle, from->parts.triangle_count);
    *count = 0;
    for (int i = 0; listed && i < from->parts.triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t point = from->parts.triangles[3 * i + k];
            listed[*count].corners[k] = mote_vec3_make(
                from->position[0][point], from->position[1][point], from->position[2][point]);
        }
        *count += find_normal(&listed[*count]);
    }
    return listed;
}

static mote_aabb3 box_union(mote_aabb3 a, mote_aabb3 b) {
    return (mote_aabb3){mote_vec3_min(a.min, b.min), mote_vec3_max(a.max, b.max)};
}

// A leaf costs the same however full it is.
static float cost_of(bin group) {
    mote_vec3 side = mote_vec3_sub(group.box.max, group.box.min);
    int leaves = DIVIDE_UP(group.count, TREE_WIDTH);
    return (side.x * side.y + side.y * side.z + side.z * side.x) * (float)leaves;
}

static float centre_of(const item *of, int axis) {
    return component_of(mote_vec3_add(of->box.min, of->box.max), axis);
}

static int bin_of(const split *along, const item *placed) {
    float position = (centre_of(placed, along->axis) - along->start) * along->scale;
    return position < BINS - 1 ? (int)position : BINS - 1;
}

// Replaces `best` if this axis has a cheaper split.
static void try_axis(const item *items, int count, int axis, split *best) {
    split tried = {.axis = axis, .start = FLT_MAX};
    float end = -FLT_MAX;
    for (int i = 0; i < count; i++) {
        tried.start = MIN(tried.start, centre_of(&items[i], axis));
        end = MAX(end, centre_of(&items[i], axis));
    }
    tried.scale = BINS / (end - tried.start);

    bin bins[BINS];
    for (int i = 0; i < BINS; i++)
        bins[i] = (bin){empty_box, 0};
    for (int i = 0; i < count; i++) {
        bin *into = &bins[bin_of(&tried, &items[i])];
        *into = (bin){box_union(into->box, items[i].box), into->count + 1};
    }

    float costs_after[BINS];
    bin side = {empty_box, 0};
    for (int i = BINS - 1; i > 0; i--) {
        side = (bin){box_union(side.box, bins[i].box), side.count + bins[i].count};
        costs_after[i - 1] = cost_of(side);
    }

    side = (bin){empty_box, 0};
    for (tried.last_bin = 0; tried.last_bin < BINS - 1; tried.last_bin++) {
        bin added = bins[tried.last_bin];
        side = (bin){box_union(side.box, added.box), side.count + added.count};
        tried.cost = cost_of(side) + costs_after[tried.last_bin];

        int lesser_count = MIN(side.count, count - side.count);
        if (added.count > 0 && lesser_count >= MIN_LEAF_SIZE && tried.cost < best->cost)
            *best = tried;
    }
}

// Moves the first child's items to the front, and returns their count.
static int partition(item *items, int count, int level) {
    split best = {.cost = FLT_MAX};
    for (int axis = 0; axis < 3 && level < MAX_SAH_DEPTH; axis++)
        try_axis(items, count, axis, &best);
    if (best.cost == FLT_MAX)
        return count / 2;

    int first = 0;
    for (int i = 0; i < count; i++) {
        if (bin_of(&best, &items[i]) <= best.last_bin) {
            item moved = items[i];
            items[i] = items[first];
            items[first++] = moved;
        }
    }
    return first;
}

// Splits the largest group until the node is full or each fits in a leaf, and returns the count of
// groups.
static int group_items(item *items, int count, int level, int starts[TREE_WIDTH + 1]) {
    int groups = 1;
    starts[0] = 0;
    starts[1] = count;
    for (; groups < TREE_WIDTH; groups++) {
        int largest = 0;
        for (int i = 1; i < groups; i++)
            if (starts[i + 1] - starts[i] > starts[largest + 1] - starts[largest])
                largest = i;

        int start = starts[largest];
        int size = starts[largest + 1] - start;
        if (size <= TREE_WIDTH)
            break;

        memmove(&starts[largest + 2], &starts[largest + 1], (groups - largest) * sizeof *starts);
        starts[largest + 1] = start + partition(items + start, size, level);
    }
    return groups;
}

static bool sort_items(builder *b, item *items, int count, int level) {
    grouping groups;
    for (int i = group_items(items, count, level, groups.starts); i <= TREE_WIDTH; i++)
        groups.starts[i] = count;
    if (!PUSH(b->scratch, b->groupings, groups))
        return false;

    for (int i = 0; i < TREE_WIDTH; i++) {
        int size = groups.starts[i + 1] - groups.starts[i];
        b->leaf_count += size > 0 && size <= TREE_WIDTH;
        if (size > TREE_WIDTH && !sort_items(b, items + groups.starts[i], size, level + 1))
            return false;
    }
    return true;
}

// Each makes the next leaf or node, over the items from `first` on, and returns its box.

static mote_aabb3 add_leaf(builder *b, int first, int count) {
    tree_leaf *added = (tree_leaf *)(b->words + b->next_leaf);
    mote_aabb3 whole = empty_box;
    b->next_leaf += WORDS(tree_leaf);

    for (int i = 0; i < count; i++) {
        const tree_triangle *placed = &b->triangles[b->items[first + i].triangle];
        for (int axis = 0; axis < 3; axis++) {
            added->normals[axis][i] = component_of(placed->normal, axis);
            for (int k = 0; k < 3; k++)
                added->corners[k][axis][i] = component_of(placed->corners[k], axis);
        }
        whole = box_union(whole, b->items[first + i].box);
    }
    return whole;
}

static mote_aabb3 add_node(builder *b, int first) {
    const int *starts = b->groupings.items[b->nodes_made].starts;
    tree_node *added = (tree_node *)(b->words + TREE_ROOT) + b->nodes_made++;
    mote_aabb3 whole = empty_box;

    for (int i = 0; i < TREE_WIDTH; i++) {
        int size = starts[i + 1] - starts[i];
        mote_aabb3 box = empty_box;
        if (size > TREE_WIDTH) {
            added->children[i] = TREE_ROOT + b->nodes_made * WORDS(tree_node);
            box = add_node(b, first + starts[i]);
        } else if (size > 0) {
            added->children[i] = -b->next_leaf;
            box = add_leaf(b, first + starts[i], size);
        }

        for (int axis = 0; axis < 3; axis++) {
            added->sides[0][axis][i] = component_of(box.min, axis);
            added->sides[1][axis][i] = size > 0 ? component_of(box.max, axis) : FLT_MAX;
        }
        whole = box_union(whole, box);
    }
    return whole;
}

bool mote_build_bvh(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                    bvh *built) {
    builder b = {
        .scratch = scratch, .items = NEW_ARRAY(scratch, item, count), .triangles = triangles};
    mote_aabb3 whole = empty_box;
    for (int i = 0; i < count && b.items; i++) {
        b.items[i] = (item){empty_box, i};
        for (const mote_vec3 *at = triangles[i].corners; at < triangles[i].corners + 3; at++)
            b.items[i].box = box_union(b.items[i].box, (mote_aabb3){*at, *at});
        whole = box_union(whole, b.items[i].box);
    }
    if (!b.items || !sort_items(&b, b.items, count, 0))
        return false;

    b.next_leaf = TREE_ROOT + b.groupings.count * WORDS(tree_node);
    uint32_t header[TREE_ROOT] = {
        [TREE_LEAF_COUNT] = (uint32_t)b.leaf_count, [TREE_LEAVES] = (uint32_t)b.next_leaf};
    memcpy(header + TREE_MIN, &whole, sizeof whole);
    int end = mote_plan_tree_grids(header, b.next_leaf + b.leaf_count * WORDS(tree_leaf));
    built->word_count = ROUND_UP(end, TREE_WIDTH);
    built->words = b.words = NEW_ARRAY(memory, uint32_t, built->word_count);
    if (!b.words)
        return false;

    memcpy(b.words, header, sizeof header);
    add_node(&b, 0);
    mote_fill_tree_grids(b.words);
    return true;
}
