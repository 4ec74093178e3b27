// Finds the triangle that stops a point: the first that its centre crosses, or else the nearest
// that it ends too close to. data/gpu/mesh_sweep.glsl is the GLSL version.
//
// Neighbouring points go different ways through a tree, so the lanes hold a node's children.
#include "base/simd/lanes.h"
#include "data/mesh_tree.h"

#define POINTS_AT_ONCE 32
#define VISITS_AT_ONCE 12

// A direction from a triangle, and the distance of the path's end.
typedef struct plane {
    mote_vec3 normal;
    float height;
} plane;

typedef struct search {
    mote_vec3 from;
    mote_vec3 to;
    mote_vec3 path;
    float inverse_path[3];
    float above[3]; // the start, moved by the reach
    float below[3];
    int row;

    float first; // the part of the path before `crossed`
    plane crossed;
    plane nearest;
    const tree_triangle *crossed_by;
    const tree_triangle *nearest_by;
    bool is_behind; // of the nearest, as seen from the start
} search;

static float squared(mote_vec3 v) {
    return mote_vec3_dot(v, v);
}

FORCE_INLINE float triple(mote_vec3 a, mote_vec3 b, mote_vec3 c) {
    return mote_vec3_dot(a, mote_vec3_cross(b, c));
}

static plane facing(mote_vec3 normal, float height, bool flips) {
    return flips ? (plane){mote_vec3_negate(normal), -height} : (plane){normal, height};
}

// Two triangles get opposite signs for the edge between them, and the tolerance closes the gaps
// that rounding leaves at corners.
static bool pierces(const search *s, const tree_triangle *t) {
    mote_vec3 a = mote_vec3_sub(t->corners[0], s->from);
    mote_vec3 b = mote_vec3_sub(t->corners[1], s->from);
    mote_vec3 c = mote_vec3_sub(t->corners[2], s->from);
    float u = triple(s->path, a, b);
    float v = triple(s->path, b, c);
    float w = triple(s->path, c, a);
    float reach = squared(a) + squared(b) + squared(c);
    float tolerance = 1.5e-7f * sqrtf(squared(s->path)) * reach;
    return MAX(u, MAX(v, w)) <= tolerance || MIN(u, MIN(v, w)) >= -tolerance;
}

static plane away_from(const tree_triangle *t, mote_vec3 point, float height) {
    mote_vec3 offset = {0, 0, 0};
    float least = INFINITY;
    for (int k = 0; k < 3; k++) {
        mote_vec3 edge = mote_vec3_sub(t->corners[k == 2 ? 0 : k + 1], t->corners[k]);
        mote_vec3 arm = mote_vec3_sub(point, t->corners[k]);
        if (triple(t->normal, edge, arm) >= 0)
            continue;

        float along = mote_vec3_dot(arm, edge) / squared(edge);
        arm = mote_vec3_add_scaled(arm, edge, along > 0 ? -MIN(along, 1.0f) : 0);
        if (squared(arm) < least) {
            least = squared(arm);
            offset = arm;
        }
    }

    float gap = sqrtf(least);
    if (least == INFINITY || gap <= 1.0001f * fabsf(height))
        return facing(t->normal, height, height < 0);
    return (plane){mote_vec3_scale(offset, 1 / gap), gap};
}

// The order of a point's visits depends on the other points, so a tie goes to the earlier triangle.
static bool beats(float value, const tree_triangle *by, float best, const tree_triangle *best_by) {
    return value < best || (value == best && best_by && by < best_by);
}

static void try_triangle(search *s, const tree_triangle *t) {
    float before = mote_vec3_dot(mote_vec3_sub(s->from, t->corners[0]), t->normal);
    float after = mote_vec3_dot(mote_vec3_sub(s->to, t->corners[0]), t->normal);
    bool changes_side = (before < 0) != (after < 0);
    if (changes_side && beats(before / (before - after), t, s->first, s->crossed_by) &&
        pierces(s, t)) {
        s->first = before / (before - after);
        s->crossed = facing(t->normal, after, before < 0);
        s->crossed_by = t;
    }

    if (fabsf(after) <= s->nearest.height) {
        plane away = away_from(t, s->to, after);
        if (beats(away.height, t, s->nearest.height, s->nearest_by)) {
            s->nearest = away;
            s->nearest_by = t;
            s->is_behind = changes_side;
        }
    }
}

// A bit for each child whose box, grown by the reach, meets the path.
FORCE_INLINE uint32_t find_children(const tree_node *node, const search *s) {
    uint32_t bits = 0;
    for (int lane = 0; lane < TREE_WIDTH; lane += LANE_COUNT) {
        vfloat enters = vf_set(0);
        vfloat leaves = vf_set(1);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            vfloat inverse_path = vf_set(s->inverse_path[axis]);
            vfloat low = vf_sub(vf_load(node->sides[0][axis] + lane), vf_set(s->above[axis]));
            vfloat high = vf_sub(vf_load(node->sides[1][axis] + lane), vf_set(s->below[axis]));
            low = vf_mul(low, inverse_path);
            high = vf_mul(high, inverse_path);
            enters = vf_max(enters, vf_min(low, high));
            leaves = vf_min(leaves, vf_max(low, high));
        }
        vint is_there = vi_not(vi_equal(vi_load(node->children + lane), vi_set(0)));
        bits |= vi_lane_bits(vi_and(is_there, vf_less_equal(enters, leaves))) << lane;
    }
    return bits;
}

// A point, and a node or triangle that it has yet to try.
typedef struct visit {
    int32_t link;
    int32_t point;
} visit;

// A traversal is a chain of loads and unpredictable branches, so many points' traversals are
// interleaved. The stack stays sorted by level, and no level has more than one batch's children.
// The analyser cannot follow counts that grow by a comparison.
// NOLINTBEGIN(clang-analyzer-core.*)
static void traverse(const uint32_t *tree, search *searches, int count) {
    visit waiting[POINTS_AT_ONCE + VISITS_AT_ONCE * TREE_WIDTH * TREE_MAX_DEPTH];
    visit triangles[VISITS_AT_ONCE * TREE_WIDTH + 1];
    for (int i = 0; i < count; i++)
        waiting[i] = (visit){0, i};

    while (count > 0) {
        visit taken[VISITS_AT_ONCE];
        uint32_t hits[VISITS_AT_ONCE];
        int taken_count = 0;
        int end = count;
        count = MAX(count - VISITS_AT_ONCE, 0);
        for (int i = count; i < end; i++) {
            visit next = taken[taken_count] = waiting[i];
            uint32_t bits =
                find_children((const tree_node *)(tree + next.link), &searches[next.point]);
            hits[taken_count] = bits;
            taken_count += bits != 0;
        }

        int triangle_count = 0;
        for (int i = 0; i < taken_count;) {
            const tree_node *node = (const tree_node *)(tree + taken[i].link);
            visit child = {node->children[lowest_bit(hits[i])], taken[i].point};
            waiting[count] = triangles[triangle_count] = child;
            count += child.link > 0;
            triangle_count += child.link < 0;
            hits[i] &= hits[i] - 1;
            i += hits[i] == 0;
        }
        for (int i = 0; i < triangle_count; i++)
            try_triangle(&searches[triangles[i].point],
                         (const tree_triangle *)(tree - triangles[i].link));
    }
}
// NOLINTEND(clang-analyzer-core.*)

static bool begin(search *s, const float *const *in, int row, bool looks_back) {
    s->from = mote_vec3_make(in[0][row], in[1][row], in[2][row]);
    s->to = mote_vec3_make(in[3][row], in[4][row], in[5][row]);
    s->path = mote_vec3_sub(s->to, s->from);
    float reach = in[6][row] + in[7][row];
    if (looks_back)
        reach += 0.2f * sqrtf(squared(s->path));

    for (int axis = 0; axis < 3; axis++) {
        float path = in[3 + axis][row] - in[axis][row];
        s->inverse_path[axis] = 1 / (fabsf(path) < 1e-20f ? 1e-20f : path);
        s->above[axis] = in[axis][row] + reach;
        s->below[axis] = in[axis][row] - reach;
    }
    s->row = row;
    s->first = 2;
    s->crossed = (plane){{0, 0, 0}, 0};
    s->nearest = (plane){{0, 0, 0}, reach};
    s->crossed_by = s->nearest_by = NULL;
    s->is_behind = false;
    return squared(s->from) + squared(s->to) + fabsf(reach) < 1e30f;
}

// A point that slides in a hollow can cross more triangles than the collider has iterations. With
// `looks_back`, the one that it has ended behind stands in for the first, if they face alike.
static plane choose(const search *s, bool looks_back) {
    if (looks_back && s->is_behind && mote_vec3_dot(s->nearest.normal, s->crossed.normal) < -0.8f)
        return facing(s->nearest.normal, s->nearest.height, true);
    return s->first <= 1 ? s->crossed : s->nearest;
}

void LANES_NAME(mote_mesh_sweep)(const void *tree, const void *const *inputs, void *const *outputs,
                                 int count) {
    const float *in[8];
    const int32_t *looks_back = inputs[8];
    for (int k = 0; k < 8; k++)
        in[k] = inputs[k];
    for (int k = 0; k < 4; k++)
        memset(outputs[k], 0, count * sizeof(float));

    for (int row = 0; row < count;) {
        int rows[POINTS_AT_ONCE] = {0};
        int wanted = 0;
        for (; row < count && wanted < POINTS_AT_ONCE; row++) {
            rows[wanted] = row;
            wanted += in[6][row] >= 0;
        }

        search searches[POINTS_AT_ONCE];
        int begun = 0;
        for (int i = 0; i < wanted; i++)
            begun += begin(&searches[begun], in, rows[i], looks_back[rows[i]] != 0);
        traverse(tree, searches, begun);

        for (const search *s = searches; s < searches + begun; s++) {
            plane found = choose(s, looks_back[s->row] != 0);
            ((float *)outputs[0])[s->row] = found.normal.x;
            ((float *)outputs[1])[s->row] = found.normal.y;
            ((float *)outputs[2])[s->row] = found.normal.z;
            ((float *)outputs[3])[s->row] = found.height;
        }
    }
}
