// Searches meshes' trees for the triangles near each point's path, and tries them as
// collide/parts/triangles.glsl says. collide/gpu/mesh_search.glsl is the version for a GPU.
//
// Neighbouring points go different ways through a tree, so once the walk has begun, the lanes hold
// a node's children or a leaf's triangles. A walk is a chain of loads and unpredictable branches.
// So many points' walks are interleaved, in loops that are free of both.
#include "base/memory.h"
#include "base/simd/lanes.h"
#include "collide/mesh_tree.h"
#include "collide/parts.h"
#include "collide/searches.h"

#define POINTS_AT_ONCE 128
#define VISITS_AT_ONCE 64
#define PREFETCHED_LEAVES 6
#define LEAVES_AT_ONCE (2 * POINTS_AT_ONCE)
#define MAX_LEAF_VISITS (LEAVES_AT_ONCE + VISITS_AT_ONCE * TREE_WIDTH)

// A point, and a node or leaf that it has yet to visit.
typedef struct visit {
    int32_t link;
    int32_t point;
} visit;

// The children of a node, or the triangles of a leaf, that a point's path comes near.
typedef struct finding {
    Words words;
    int32_t point;
    uint32_t hits;
} finding;

// The searches of consecutive rows.
typedef struct batch {
    const uint32_t *shapes;
    const void *inputs[MESH_INPUTS];
    float *outputs[4];

    int32_t trees[POINTS_AT_ONCE];
    float from[3][POINTS_AT_ONCE];
    float path[3][POINTS_AT_ONCE];
    float reach[POINTS_AT_ONCE];
    float inverse_path[3][POINTS_AT_ONCE];
    float from_above[3][POINTS_AT_ONCE]; // `from`, plus and minus the reach
    float from_below[3][POINTS_AT_ONCE];

    // A round's children are deeper than the shallowest of its visits, so this stack holds the
    // children of at most one round for each level.
    visit nodes[POINTS_AT_ONCE + VISITS_AT_ONCE * TREE_WIDTH * TREE_MAX_DEPTH];
    visit leaves[MAX_LEAF_VISITS + 1];
    int node_count;
    int leaf_count;

    bool has_search[POINTS_AT_ONCE];
    MeshSearch searches[POINTS_AT_ONCE];
} batch;

FORCE_INLINE float input_at(const batch *b, int input, int point) {
    return ((const float *)b->inputs[input])[point];
}

FORCE_INLINE vfloat inputs_at(const batch *b, int input, int first) {
    return vf_load((const float *)b->inputs[input] + first);
}

typedef struct lane_vector {
    vfloat x, y, z;
} lane_vector;

FORCE_INLINE lane_vector load_vector(const float rows[3][TREE_WIDTH], int lane) {
    return (lane_vector){vf_load(rows[0] + lane), vf_load(rows[1] + lane), vf_load(rows[2] + lane)};
}

FORCE_INLINE lane_vector same_vector(const float parts[3][POINTS_AT_ONCE], int point) {
    return (lane_vector){vf_set(parts[0][point]), vf_set(parts[1][point]), vf_set(parts[2][point])};
}

FORCE_INLINE lane_vector difference(lane_vector a, lane_vector b) {
    return (lane_vector){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}

FORCE_INLINE vfloat dot_product(lane_vector a, lane_vector b) {
    return vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x)));
}

FORCE_INLINE lane_vector cross_product(lane_vector a, lane_vector b) {
    return (lane_vector){vf_sub(vf_mul(a.y, b.z), vf_mul(a.z, b.y)),
                         vf_sub(vf_mul(a.z, b.x), vf_mul(a.x, b.z)),
                         vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x))};
}

// Where the walks begin

// The node or leaf that each box starts at, from the tree's grids; or 0.
FORCE_INLINE vint find_entries(Words tree, const vfloat low[3], const vfloat high[3],
                               vint is_wanted) {
    vfloat size = vf_set(0);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        is_wanted =
            vi_and(is_wanted, vf_less_equal(low[axis], vf_set(floatAt(tree, TREE_MAX + axis))));
        is_wanted =
            vi_and(is_wanted, vf_less_equal(vf_set(floatAt(tree, TREE_MIN + axis)), high[axis]));
        size = vf_max(vf_sub(high[axis], low[axis]), size);
    }
    if (!vi_lane_bits(is_wanted))
        return is_wanted;

    // The exponent of the box's size, in cells, chooses the grid.
    vfloat scale = vf_set(floatAt(tree, TREE_CELL_SCALE));
    vint grid = vi_sub(vi_shift_right(vf_bits(vf_mul(size, scale)), 23), vi_set(125));
    grid = vi_min(vi_max(grid, vi_set(0)), vi_set(TREE_GRID_COUNT - 1));
    scale = vf_mul(scale, vf_from_bits(vi_shift_left(vi_sub(vi_set(127), grid), 23)));

    vfloat cell = vf_set(0);
    UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        float least = floatAt(tree, TREE_MIN + axis);
        vfloat last = vf_floor(vf_mul(vf_set(floatAt(tree, TREE_MAX + axis) - least), scale));
        vfloat at = vf_floor(vf_mul(vf_sub(low[axis], vf_set(least)), scale));
        cell = vf_mul_add(cell, vf_add(last, vf_set(1)), vf_clamp(at, vf_set(0), last));
    }
    vint word = vi_add(vi_gather(tree + TREE_GRIDS, grid), vf_to_int(cell));
    return vi_and(is_wanted, vi_gather(tree, vi_and(is_wanted, word)));
}

FORCE_INLINE void begin_rays(batch *b, int first, lane_vector path, vfloat reach) {
    const vfloat paths[] = {path.x, path.y, path.z};
    vf_store(b->reach + first, reach);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        vfloat from = inputs_at(b, MESH_FROM + axis, first);
        vfloat run = vf_add(paths[axis], vf_flip(vf_set(1e-20f), vf_bits(paths[axis])));
        vf_store(b->from[axis] + first, from);
        vf_store(b->path[axis] + first, paths[axis]);
        vf_store(b->inverse_path[axis] + first, vf_div(vf_set(1), run));
        vf_store(b->from_above[axis] + first, vf_add(from, reach));
        vf_store(b->from_below[axis] + first, vf_sub(from, reach));
    }
}

// Begins the walks of a vector of points. A path that is not finite has none.
FORCE_INLINE void begin_walks(batch *b, int first) {
    vint is_wanted = vf_less_equal(vf_set(0), inputs_at(b, MESH_RADIUS, first));
    if (!vi_lane_bits(is_wanted))
        return;

    lane_vector from = {inputs_at(b, MESH_FROM, first), inputs_at(b, MESH_FROM + 1, first),
                        inputs_at(b, MESH_FROM + 2, first)};
    lane_vector to = {inputs_at(b, MESH_TO, first), inputs_at(b, MESH_TO + 1, first),
                      inputs_at(b, MESH_TO + 2, first)};
    lane_vector path = difference(to, from);

    // As searchReach has it.
    vfloat reach = inputs_at(b, MESH_REACH, first);
    vint looks_ahead = vi_equal(vf_bits(inputs_at(b, MESH_LOOKS_BACK, first)), vi_set(0));
    if (vi_lane_bits(looks_ahead) != ALL_LANE_BITS)
        reach =
            vf_select(looks_ahead, reach,
                      vf_mul_add(vf_sqrt(dot_product(path, path)), vf_set(LOOKING_BACK), reach));

    vfloat size = vf_add(vf_add(dot_product(from, from), dot_product(to, to)), vf_abs(reach));
    is_wanted = vi_and(is_wanted, vf_less(size, vf_set(1e30f)));
    const vfloat low[] = {vf_sub(vf_min(from.x, to.x), reach), vf_sub(vf_min(from.y, to.y), reach),
                          vf_sub(vf_min(from.z, to.z), reach)};
    const vfloat high[] = {vf_add(vf_max(from.x, to.x), reach), vf_add(vf_max(from.y, to.y), reach),
                           vf_add(vf_max(from.z, to.z), reach)};

    vint trees = vf_bits(inputs_at(b, MESH_TREE, first));
    vint entries = vi_set(0);
    for (uint32_t left = vi_lane_bits(is_wanted); left;) {
        uint32_t tree = ((const uint32_t *)b->inputs[MESH_TREE])[first + lowest_bit(left)];
        vint is_same = vi_and(is_wanted, vi_equal(trees, vi_set(tree)));
        entries = vi_or(entries, find_entries(b->shapes + tree, low, high, is_same));
        left &= ~vi_lane_bits(is_same);
    }
    if (vi_lane_bits(vi_equal(entries, vi_set(0))) == ALL_LANE_BITS)
        return;

    int32_t links[LANE_COUNT];
    int nodes = b->node_count;
    int leaves = b->leaf_count;
    vi_store(links, entries);
    vi_store(b->trees + first, trees);
    begin_rays(b, first, path, reach);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        b->nodes[nodes] = b->leaves[leaves] = (visit){links[lane], first + lane};
        nodes += links[lane] > 0;
        leaves += links[lane] < 0;
    }
    b->node_count = nodes;
    b->leaf_count = leaves;
}

// Nodes

// A bit for each child whose box, grown by the reach, meets the path.
FORCE_INLINE uint32_t find_children(const batch *b, const tree_node *node, int point) {
    uint32_t bits = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        vfloat enters = vf_set(0);
        vfloat leaves = vf_set(1);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            vfloat inverse_path = vf_set(b->inverse_path[axis][point]);
            vfloat low =
                vf_sub(vf_load(node->sides[0][axis] + lane), vf_set(b->from_above[axis][point]));
            vfloat high =
                vf_sub(vf_load(node->sides[1][axis] + lane), vf_set(b->from_below[axis][point]));
            low = vf_mul(low, inverse_path);
            high = vf_mul(high, inverse_path);
            enters = vf_max(enters, vf_min(low, high));
            leaves = vf_min(leaves, vf_max(low, high));
        }
        bits |= vi_lane_bits(vf_less_equal(enters, leaves)) << lane;
    }
    return bits;
}

FORCE_INLINE Words word_of(const batch *b, int point, int word) {
    return b->shapes + b->trees[point] + word;
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot follow counts that grow by a comparison.
NEVER_INLINE void visit_nodes(batch *b) {
    finding opened[VISITS_AT_ONCE + 1];
    int count = 0;
    int nodes = MAX(b->node_count - VISITS_AT_ONCE, 0);
    int leaves = b->leaf_count;
    for (const visit *next = b->nodes + nodes, *end = b->nodes + b->node_count; next < end;
         next++) {
        Words node = word_of(b, next->point, next->link);
        uint32_t hits = find_children(b, (const tree_node *)node, next->point);
        opened[count] = (finding){node, next->point, hits};
        count += hits != 0;
    }

    // Each pass takes one child of every node that has any left.
    while (count > 0) {
        int left = 0;
        for (int i = 0; i < count; i++) {
            finding next = opened[i];
            visit child = {((const tree_node *)next.words)->children[lowest_bit(next.hits)],
                           next.point};
            b->nodes[nodes] = b->leaves[leaves] = child;
            nodes += child.link > 0;
            leaves += child.link < 0;
            next.hits &= next.hits - 1;
            opened[left] = next;
            left += next.hits != 0;
        }
        count = left;
    }
    b->node_count = nodes;
    b->leaf_count = leaves;
}

// Leaves

// A bit for each triangle whose plane the path comes within reach of.
FORCE_INLINE uint32_t find_planes(const batch *b, const tree_leaf *leaf, int point) {
    vfloat reach = vf_set(b->reach[point]);
    uint32_t bits = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        lane_vector normal = load_vector(leaf->normals, lane);
        vfloat before = dot_product(
            difference(same_vector(b->from, point), load_vector(leaf->corners[0], lane)), normal);
        vfloat after = vf_add(before, dot_product(same_vector(b->path, point), normal));
        vfloat gap = vf_max(vf_min(before, after), vf_neg(vf_max(before, after)));
        bits |= vi_lane_bits(vi_and(vf_less_equal(gap, reach),
                                    vf_less(vf_set(0), dot_product(normal, normal))))
                << lane;
    }
    return bits;
}

// A bit for each triangle unless the part of the path that is within reach of its plane lies wholly
// beyond an edge.
FORCE_INLINE uint32_t find_within_edges(const batch *b, const tree_leaf *leaf, int point) {
    lane_vector from = same_vector(b->from, point);
    lane_vector path = same_vector(b->path, point);
    vfloat reach = vf_set(b->reach[point]);
    uint32_t bits = 0;

    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        lane_vector normal = load_vector(leaf->normals, lane);
        lane_vector arms[3];
        UNROLL
        for (int k = 0; k < 3; k++)
            arms[k] = difference(from, load_vector(leaf->corners[k], lane));

        vfloat rise = dot_product(path, normal);
        vfloat inverse_rise =
            vf_div(vf_set(1), vf_add(rise, vf_flip(vf_set(1e-20f), vf_bits(rise))));
        vfloat middle = vf_neg(vf_mul(dot_product(arms[0], normal), inverse_rise));
        vfloat half = vf_mul(reach, vf_abs(inverse_rise));
        vfloat enters = vf_max(vf_sub(middle, half), vf_set(0));
        vfloat leaves = vf_min(vf_add(middle, half), vf_set(1));

        vint is_near = vi_set(UINT32_MAX);
        UNROLL
        for (int k = 0; k < 3; k++) {
            lane_vector outward = cross_product(difference(arms[k], arms[(k + 1) % 3]), normal);
            vfloat slope = dot_product(path, outward);
            vfloat beyond = vf_add(dot_product(arms[k], outward),
                                   vf_min(vf_mul(slope, enters), vf_mul(slope, leaves)));
            vfloat limit = vf_mul(vf_mul(reach, reach), dot_product(outward, outward));
            is_near = vi_and(is_near, vf_less_equal(vf_mul(beyond, vf_abs(beyond)), limit));
        }
        bits |= vi_lane_bits(is_near) << lane;
    }
    return bits;
}

FORCE_INLINE const tree_leaf *leaf_of(finding near) {
    return (const tree_leaf *)near.words;
}

// Takes the leaves that are waiting, and returns how many have triangles near their point's path.
NEVER_INLINE int visit_leaves(batch *b, finding *near) {
    int count = 0;
    int waiting = b->leaf_count;
    for (int i = 0; i < waiting; i++) {
        visit later = b->leaves[MIN(i + PREFETCHED_LEAVES, waiting - 1)];
        UNROLL
        for (size_t at = 0; at < sizeof(tree_leaf); at += MEMORY_ALIGNMENT)
            PREFETCH((const char *)word_of(b, later.point, -later.link) + at);

        finding next = {word_of(b, b->leaves[i].point, -b->leaves[i].link), b->leaves[i].point, 0};
        next.hits = find_planes(b, leaf_of(next), next.point);
        near[count] = next;
        count += next.hits != 0;
    }

    int kept = 0;
    for (int i = 0; i < count; i++) {
        finding next = near[i];
        next.hits &= find_within_edges(b, leaf_of(next), next.point);
        near[kept] = next;
        kept += next.hits != 0;
    }
    b->leaf_count = 0;
    return kept;
}

// Triangles

FORCE_INLINE MeshSweep sweep_at(const batch *b, int point) {
    return (MeshSweep){.from = {input_at(b, MESH_FROM, point), input_at(b, MESH_FROM + 1, point),
                                input_at(b, MESH_FROM + 2, point)},
                       .to = {input_at(b, MESH_TO, point), input_at(b, MESH_TO + 1, point),
                              input_at(b, MESH_TO + 2, point)},
                       .radius = input_at(b, MESH_RADIUS, point),
                       .skin = input_at(b, MESH_SKIN, point),
                       .reach = input_at(b, MESH_REACH, point),
                       .side = input_at(b, MESH_SIDE, point),
                       .looksBack = ((const int32_t *)b->inputs[MESH_LOOKS_BACK])[point] != 0};
}

FORCE_INLINE vec3 vector_in(const float rows[3][TREE_WIDTH], int lane) {
    return vec3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

FORCE_INLINE MeshSearch try_lane(const batch *b, MeshSearch search, finding near, int lane) {
    const tree_leaf *leaf = leaf_of(near);
    Triangle triangle = {vector_in(leaf->corners[0], lane), vector_in(leaf->corners[1], lane),
                         vector_in(leaf->corners[2], lane), vector_in(leaf->normals, lane)};
    return tryTriangle(search, triangle, (int)(near.words - b->shapes) + lane);
}

FORCE_INLINE void write_plane(const batch *b, int point, Plane found) {
    b->outputs[0][point] = found.up.x;
    b->outputs[1][point] = found.up.y;
    b->outputs[2][point] = found.up.z;
    b->outputs[3][point] = found.height;
}

NEVER_INLINE void try_triangles(batch *b, const finding *near, int count) {
    for (int i = 0; i < count; i++) {
        int point = near[i].point;
        if (!b->has_search[point])
            b->searches[point] = beginSearch(sweep_at(b, point));
        b->has_search[point] = true;

        for (uint32_t bits = near[i].hits; bits; bits &= bits - 1)
            b->searches[point] = try_lane(b, b->searches[point], near[i], lowest_bit(bits));
        write_plane(b, point, endSearch(b->searches[point]));
    }
}

// Most points have one triangle near, and then the search can stay in registers. Returns how many
// findings are left.
NEVER_INLINE int try_lone_triangles(const batch *b, finding *near, int count) {
    int shares[POINTS_AT_ONCE] = {0};
    for (int i = 0; i < count; i++)
        shares[near[i].point] += near[i].hits & (near[i].hits - 1) ? 2 : 1;

    finding lone[POINTS_AT_ONCE + 1];
    int lone_count = 0;
    int left = 0;
    for (int i = 0; i < count; i++) {
        bool is_lone = (shares[near[i].point] == 1) & !b->has_search[near[i].point];
        near[left] = lone[lone_count] = near[i];
        lone_count += is_lone;
        left += !is_lone;
    }

    for (int i = 0; i < lone_count; i++) {
        MeshSearch search = beginSearch(sweep_at(b, lone[i].point));
        write_plane(b, lone[i].point,
                    endSearch(try_lane(b, search, lone[i], lowest_bit(lone[i].hits))));
    }
    return left;
}
// NOLINTEND(clang-analyzer-core.*)

static void walk(batch *b) {
    finding near[MAX_LEAF_VISITS + 1];
    memset(b->has_search, 0, sizeof b->has_search);
    while (b->node_count > 0) {
        if (b->leaf_count > LEAVES_AT_ONCE)
            try_triangles(b, near, visit_leaves(b, near));
        visit_nodes(b);
    }
    try_triangles(b, near, try_lone_triangles(b, near, visit_leaves(b, near)));
}

void LANES_NAME(mote_search_mesh)(const uint32_t *const *tables, const void *const *inputs,
                                  void *const *outputs, int count) {
    batch b;
    b.shapes = tables[0];
    b.node_count = b.leaf_count = 0;
    for (int first = 0; first < count; first += POINTS_AT_ONCE) {
        for (int k = 0; k < MESH_INPUTS; k++)
            b.inputs[k] = (const float *)inputs[k] + first;
        for (int k = 0; k < COUNT_OF(b.outputs); k++)
            b.outputs[k] = (float *)outputs[k] + first;

        for (int point = 0; point < MIN(count - first, POINTS_AT_ONCE); point += LANE_COUNT) {
            UNROLL
            for (int k = 0; k < COUNT_OF(b.outputs); k++)
                vf_store(b.outputs[k] + point, vf_set(k == 3 ? FAR : 0));
            begin_walks(&b, point);
        }
        if (b.node_count + b.leaf_count > 0)
            walk(&b);
    }
}
