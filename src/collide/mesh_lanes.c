// Searches meshes' trees for the triangles near each point's path, and tries them as
// collide/parts/triangles.glsl says. collide/gpu/mesh_search.glsl is the version for a GPU.
//
// Neighbouring points go different ways through a tree, so the lanes hold a node's children or a
// leaf's triangles.
#include "base/memory.h"
#include "base/simd/lanes.h"
#include "collide/mesh_tree.h"
#include "collide/parts.h"
#include "collide/searches.h"

#include <stdlib.h>

#define POINTS_AT_ONCE 64
#define VISITS_AT_ONCE 64
#define MAX_LEAF_VISITS (VISITS_AT_ONCE * (TREE_WIDTH + 1))

typedef struct mesh_job {
    const uint32_t *shapes;
    const void *const *inputs;
    void *const *outputs;
} mesh_job;

// What the walk needs of a point's path.
typedef struct ray {
    const uint32_t *tree;
    float from[3];
    float path[3];
    float reach;
    float inverse_path[3];
    float near_start[3]; // the start, moved by the reach toward the sides that it enters by
    float far_start[3];
    int near_sides[3]; // where those sides are, in words from the start of a node
    int row;
    bool has_search;
} ray;

// A point, and a node or leaf that it has yet to visit.
typedef struct visit {
    int32_t link;
    int32_t point;
} visit;

FORCE_INLINE float input_at(const mesh_job *job, int input, int row) {
    return ((const float *)job->inputs[input])[row];
}

FORCE_INLINE MeshSweep sweep_at(const mesh_job *job, int row) {
    return (MeshSweep){.from = {input_at(job, MESH_FROM, row), input_at(job, MESH_FROM + 1, row),
                                input_at(job, MESH_FROM + 2, row)},
                       .to = {input_at(job, MESH_TO, row), input_at(job, MESH_TO + 1, row),
                              input_at(job, MESH_TO + 2, row)},
                       .radius = input_at(job, MESH_RADIUS, row),
                       .skin = input_at(job, MESH_SKIN, row),
                       .reach = input_at(job, MESH_REACH, row),
                       .side = input_at(job, MESH_SIDE, row),
                       .looksBack = ((const int32_t *)job->inputs[MESH_LOOKS_BACK])[row] != 0};
}

// False for a path that is not finite.
FORCE_INLINE bool begin_ray(const mesh_job *job, int row, ray *begun) {
    MeshSweep sweep = sweep_at(job, row);
    float reach = searchReach(sweep);
    begun->tree = job->shapes + ((const int32_t *)job->inputs[MESH_TREE])[row];
    begun->reach = reach;
    begun->row = row;
    begun->has_search = false;

    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        float from = input_at(job, MESH_FROM + axis, row);
        float path = input_at(job, MESH_TO + axis, row) - from;
        float ahead = copysignf(reach, path);
        begun->from[axis] = from;
        begun->path[axis] = path;
        begun->inverse_path[axis] = 1 / (path + copysignf(1e-20f, path));
        begun->near_start[axis] = from + ahead;
        begun->far_start[axis] = from - ahead;
        begun->near_sides[axis] = (int)(bits_of_float(path) >> 31) * 3 * TREE_WIDTH;
    }
    return dot(sweep.from, sweep.from) + dot(sweep.to, sweep.to) + fabsf(reach) < 1e30f;
}

// A bit for each child whose box, grown by the reach, meets the path. A missing child's box is
// inside out, and so meets none.
FORCE_INLINE uint32_t find_children(const float *node, const ray *along) {
    uint32_t bits = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        vfloat enters = vf_set(0);
        vfloat leaves = vf_set(1);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const float *sides = node + axis * TREE_WIDTH + lane;
            vfloat near = vf_load(sides + along->near_sides[axis]);
            vfloat far = vf_load(sides + 3 * TREE_WIDTH - along->near_sides[axis]);
            vfloat inverse_path = vf_set(along->inverse_path[axis]);
            near = vf_mul(vf_sub(near, vf_set(along->near_start[axis])), inverse_path);
            far = vf_mul(vf_sub(far, vf_set(along->far_start[axis])), inverse_path);
            enters = vf_max(enters, near);
            leaves = vf_min(leaves, far);
        }
        bits |= vi_lane_bits(vf_less_equal(enters, leaves)) << lane;
    }
    return bits;
}

typedef struct lane_vector {
    vfloat x, y, z;
} lane_vector;

FORCE_INLINE lane_vector load_vector(const float rows[3][TREE_WIDTH], int lane) {
    return (lane_vector){vf_load(rows[0] + lane), vf_load(rows[1] + lane), vf_load(rows[2] + lane)};
}

FORCE_INLINE lane_vector same_vector(const float parts[3]) {
    return (lane_vector){vf_set(parts[0]), vf_set(parts[1]), vf_set(parts[2])};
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

// A bit for each triangle that the path may come within reach of. The path is clipped to the slab
// around the triangle's plane, and what is left must not lie wholly beyond an edge.
FORCE_INLINE uint32_t find_triangles(const tree_leaf *leaf, const ray *along) {
    lane_vector from = same_vector(along->from);
    lane_vector path = same_vector(along->path);
    vfloat reach = vf_set(along->reach);
    uint32_t bits = 0;

    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        lane_vector normal = load_vector(leaf->normals, lane);
        lane_vector arms[3] = {difference(from, load_vector(leaf->corners[0], lane))};
        vfloat height = dot_product(arms[0], normal);
        vfloat rise = dot_product(path, normal);
        vfloat inverse_rise =
            vf_div(vf_set(1), vf_add(rise, vf_flip(vf_set(1e-20f), vf_bits(rise))));
        vfloat middle = vf_neg(vf_mul(height, inverse_rise));
        vfloat half = vf_mul(reach, vf_abs(inverse_rise));
        vfloat enters = vf_max(vf_sub(middle, half), vf_set(0));
        vfloat leaves = vf_min(vf_add(middle, half), vf_set(1));
        vint is_near =
            vi_and(vf_less_equal(enters, leaves), vf_less(vf_set(0), dot_product(normal, normal)));
        if (!vi_lane_bits(is_near))
            continue;

        arms[1] = difference(from, load_vector(leaf->corners[1], lane));
        arms[2] = difference(from, load_vector(leaf->corners[2], lane));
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

FORCE_INLINE vec3 vector_in(const float rows[3][TREE_WIDTH], int lane) {
    return vec3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot follow counts that grow by a comparison.
static void visit_leaves(const mesh_job *job, ray *rays, MeshSearch *searches, const visit *visits,
                         int count) {
    visit near[MAX_LEAF_VISITS];
    uint32_t hits[MAX_LEAF_VISITS];
    int near_count = 0;
    for (int i = 0; i < count; i++) {
        const ray *along = &rays[visits[i].point];
        near[near_count] = visits[i];
        hits[near_count] = find_triangles((const tree_leaf *)(along->tree - visits[i].link), along);
        near_count += hits[near_count] != 0;
    }

    for (int i = 0; i < near_count; i++) {
        ray *along = &rays[near[i].point];
        MeshSearch *search = &searches[near[i].point];
        const tree_leaf *leaf = (const tree_leaf *)(along->tree - near[i].link);
        if (!along->has_search)
            *search = beginSearch(sweep_at(job, along->row));
        along->has_search = true;

        for (uint32_t bits = hits[i]; bits; bits &= bits - 1) {
            int lane = lowest_bit(bits);
            Triangle triangle = {vector_in(leaf->corners[0], lane),
                                 vector_in(leaf->corners[1], lane),
                                 vector_in(leaf->corners[2], lane), vector_in(leaf->normals, lane)};
            *search = tryTriangle(*search, triangle, lane - near[i].link);
        }
    }
}

// The children of a node that a point's path meets.
typedef struct opened_node {
    const int32_t *children;
    uint32_t hits;
    int32_t point;
} opened_node;

FORCE_INLINE void prefetch_child(const uint32_t *child) {
    UNROLL
    for (size_t at = 0; at < sizeof(tree_leaf); at += MEMORY_ALIGNMENT)
        PREFETCH((const char *)child + at);
}

// A walk is a chain of loads and unpredictable branches, so many points' walks are interleaved, and
// each loop here is free of both. A batch's children are deeper than the shallowest of the batch,
// so the stack holds the children of at most one batch for each level.
static void walk(const mesh_job *job, ray *rays, MeshSearch *searches, int count) {
    visit waiting[POINTS_AT_ONCE + VISITS_AT_ONCE * TREE_WIDTH * TREE_MAX_DEPTH];
    visit leaves[MAX_LEAF_VISITS];
    int leaf_count = 0;
    for (int i = 0; i < count; i++)
        waiting[i] = (visit){TREE_ROOT, i};

    while (count > 0) {
        opened_node opened[VISITS_AT_ONCE + 1];
        int opened_count = 0;
        int end = count;
        count = MAX(count - VISITS_AT_ONCE, 0);
        for (int i = count; i < end; i++) {
            const ray *along = &rays[waiting[i].point];
            const tree_node *node = (const tree_node *)(along->tree + waiting[i].link);
            uint32_t hits = find_children(node->sides[0][0], along);
            opened[opened_count] = (opened_node){node->children, hits, waiting[i].point};
            opened_count += hits != 0;
        }

        // Each pass takes one child of every node that has any left.
        while (opened_count > 0) {
            int left = 0;
            for (int i = 0; i < opened_count; i++) {
                opened_node next = opened[i];
                visit child = {next.children[lowest_bit(next.hits)], next.point};
                prefetch_child(rays[child.point].tree + abs(child.link));
                waiting[count] = leaves[leaf_count] = child;
                count += child.link > 0;
                leaf_count += child.link < 0;
                next.hits &= next.hits - 1;
                opened[left] = next;
                left += next.hits != 0;
            }
            opened_count = left;
        }

        if (leaf_count >= VISITS_AT_ONCE || count == 0) {
            visit_leaves(job, rays, searches, leaves, leaf_count);
            leaf_count = 0;
        }
    }
}
// NOLINTEND(clang-analyzer-core.*)

static void search_rows(const mesh_job *job, const int *rows, int count) {
    ray rays[POINTS_AT_ONCE];
    MeshSearch searches[POINTS_AT_ONCE];
    int begun = 0;
    for (int i = 0; i < count; i++)
        begun += begin_ray(job, rows[i], &rays[begun]);
    walk(job, rays, searches, begun);

    for (int i = 0; i < begun; i++) {
        if (!rays[i].has_search)
            continue;

        Plane found = endSearch(searches[i]);
        ((float *)job->outputs[0])[rays[i].row] = found.up.x;
        ((float *)job->outputs[1])[rays[i].row] = found.up.y;
        ((float *)job->outputs[2])[rays[i].row] = found.up.z;
        ((float *)job->outputs[3])[rays[i].row] = found.height;
    }
}

static void find_nothing(void *const *outputs, int count) {
    for (int k = 0; k < 4; k++)
        for (int row = 0; row < count; row += LANE_COUNT)
            vf_store((float *)outputs[k] + row, vf_set(k == 3 ? FAR : 0));
}

void LANES_NAME(mote_search_meshes)(const uint32_t *const *tables, const void *const *inputs,
                                    void *const *outputs, int count) {
    mesh_job job = {tables[0], inputs, outputs};
    find_nothing(outputs, count);
    for (int row = 0; row < count;) {
        int rows[POINTS_AT_ONCE];
        int wanted = 0;
        while (row < count && wanted < POINTS_AT_ONCE)
            rows[wanted++] = row++;
        search_rows(&job, rows, wanted);
    }
}

// A bit for each lane that asks for a search, and whose path comes near the tree's bounds.
FORCE_INLINE uint32_t find_rows(const void *const *inputs, const uint32_t *tree, int row) {
    vfloat radius = vf_load((const float *)inputs[MESH_RADIUS] + row);
    vfloat reach = vf_load((const float *)inputs[MESH_REACH] + row);
    vint is_near = vf_less_equal(vf_set(0), radius);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        vfloat from = vf_load((const float *)inputs[MESH_FROM + axis] + row);
        vfloat to = vf_load((const float *)inputs[MESH_TO + axis] + row);
        vfloat low = vf_sub(vf_min(from, to), reach);
        vfloat high = vf_add(vf_max(from, to), reach);
        is_near = vi_and(is_near, vf_less_equal(low, vf_set(floatAt(tree, TREE_MAX + axis))));
        is_near = vi_and(is_near, vf_less_equal(vf_set(floatAt(tree, TREE_MIN + axis)), high));
    }
    return vi_lane_bits(is_near);
}

void LANES_NAME(mote_search_mesh)(const uint32_t *const *tables, const void *const *inputs,
                                  void *const *outputs, int count) {
    mesh_job job = {tables[0], inputs, outputs};
    const uint32_t *tree = tables[0] + *(const int32_t *)inputs[MESH_TREE];
    int rows[POINTS_AT_ONCE];
    int wanted = 0;
    find_nothing(outputs, count);

    for (int row = 0; row < count; row += LANE_COUNT) {
        uint32_t bits = find_rows(inputs, tree, row);
        for (int lane = 0; bits && lane < LANE_COUNT; lane++) {
            rows[wanted] = row + lane;
            wanted += (int)(bits >> lane & 1);
        }
        if (wanted > POINTS_AT_ONCE - LANE_COUNT) {
            search_rows(&job, rows, wanted);
            wanted = 0;
        }
    }
    search_rows(&job, rows, wanted);
}
