// Builds the tree from the top, by the surface area heuristic over bins (Wald, "On fast
// construction of SAH-based bounding volume hierarchies", 2007).
#include "solve/bvh.h"

#include "mote/math/shapes.h"

#include <float.h>
#include <math.h>

#define BINS 16

// Below this the triangles are halved as they come, which bounds the recursion.
#define MOST_CHOSEN_LEVELS 40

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

typedef struct builder {
    const bvh_triangle *triangles;
    bvh *built;
    int node_count;
} builder;

static const mote_aabb3 nothing = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

// In doubles, since a sliver's normal cancels in floats.
static bool find_normal(bvh_triangle *of) {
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

bvh_triangle *mote_list_triangles(arena *memory, const placed_mesh *from, int *count) {
    bvh_triangle *listed = NEW_ARRAY(memory, bvh_triangle, (size_t)from->parts.triangle_count + 1);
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

static mote_aabb3 join(mote_aabb3 a, mote_aabb3 b) {
    return (mote_aabb3){mote_vec3_min(a.min, b.min), mote_vec3_max(a.max, b.max)};
}

static float cost_of(bin group) {
    mote_vec3 side = mote_vec3_sub(group.box.max, group.box.min);
    return (side.x * side.y + side.y * side.z + side.z * side.x) * (float)group.count;
}

static float centre_of(const item *of, int axis) {
    mote_vec3 sum = mote_vec3_add(of->box.min, of->box.max);
    return axis == 0 ? sum.x : axis == 1 ? sum.y : sum.z;
}

static int bin_of(const split *along, const item *placed) {
    float spot = (centre_of(placed, along->axis) - along->start) * along->scale;
    return spot < BINS - 1 ? (int)spot : BINS - 1;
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
        bins[i] = (bin){nothing, 0};
    for (int i = 0; i < count; i++) {
        bin *into = &bins[bin_of(&tried, &items[i])];
        *into = (bin){join(into->box, items[i].box), into->count + 1};
    }

    float costs_after[BINS];
    bin side = {nothing, 0};
    for (int i = BINS - 1; i > 0; i--) {
        side = (bin){join(side.box, bins[i].box), side.count + bins[i].count};
        costs_after[i - 1] = cost_of(side);
    }

    side = (bin){nothing, 0};
    for (tried.last_bin = 0; tried.last_bin < BINS - 1; tried.last_bin++) {
        bin added = bins[tried.last_bin];
        side = (bin){join(side.box, added.box), side.count + added.count};
        tried.cost = cost_of(side) + costs_after[tried.last_bin];
        if (added.count > 0 && side.count < count && tried.cost < best->cost)
            *best = tried;
    }
}

// Moves the first child's items to the front, and gives their count.
static int divide(item *items, int count, int level) {
    split best = {.cost = FLT_MAX};
    for (int axis = 0; axis < 3 && count > 2 && level < MOST_CHOSEN_LEVELS; axis++)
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

static mote_aabb3 add_node(builder *b, item *items, int count, int level) {
    bvh_node *added = &b->built->nodes[b->node_count++];
    mote_aabb3 box = items[0].box;
    if (count == 1) {
        added->triangle = (float)b->built->triangle_count;
        b->built->triangles[b->built->triangle_count++] = b->triangles[items[0].triangle];
    } else {
        int first = divide(items, count, level);
        box = add_node(b, items, first, level + 1);
        box = join(box, add_node(b, items + first, count - first, level + 1));
    }

    added->least = box.min;
    added->greatest = box.max;
    added->skip = (float)b->node_count;
    return box;
}

bool mote_build_bvh(arena *memory, arena *scratch, const bvh_triangle *triangles, int count,
                    bvh *built) {
    *built = (bvh){NEW_ARRAY(memory, bvh_node, 2 * (size_t)count - 1),
                   NEW_ARRAY(memory, bvh_triangle, count), 0};
    item *items = NEW_ARRAY(scratch, item, count);
    if (!built->nodes || !built->triangles || !items)
        return false;

    for (int i = 0; i < count; i++) {
        items[i] = (item){nothing, i};
        for (const mote_vec3 *at = triangles[i].corners; at < triangles[i].corners + 3; at++)
            items[i].box = join(items[i].box, (mote_aabb3){*at, *at});
    }
    add_node(&(builder){triangles, built, 0}, items, count, 0);
    return true;
}
