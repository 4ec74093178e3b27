// Lists the points that each point of a cloth may meet. Most that are near are only its neighbours
// in the cloth, so those are ruled out in lanes.
#include "solvers/constraints/constraints.h"

#include "solvers/constraints/point_lanes.h"

// A point is crushed if it has this many others within a tenth of its width. It then has no
// contacts, so that a cloth that is shrunk to a spot does not try every pair.
#define CRUSHING_COUNT 64

#define MOST_CANDIDATES 256 // that wait to be tried

static void look_ahead(const mote_constraints *solver, mote_vec3 drift) {
    const self_collision *self = &solver->contacts;
    vector_lanes typical = {vf_set(drift.x), vf_set(drift.y), vf_set(drift.z)};
    vfloat half = vf_set(0.5f * self->steps);
    vfloat swept = vf_set(0.5f * self->steps + BRAKING_STEPS);
    vfloat shoved = vf_set(self->is_first ? (self->steps + BRAKING_STEPS) / STEPS_PER_SEARCH : 0);
    bool is_tiled = solver->is_tiled;
    FOR_EACH_PACK(i, lane, 0, solver->block_count) {
        size_t block = (size_t)i * BLOCK_FLOATS;
        const point_pack *pack = &solver->point_packs[i];
        vector_lanes start =
            load_point(solver->start_blocks + block, whole_block, lane, is_tiled).at;
        vector_lanes moved =
            load_point(solver->moved_blocks + block, whole_block, lane, is_tiled).at;
        vector_lanes travel = v3_sub(moved, load_rows(pack->before[0], lane));
        vector_lanes ahead = v3_add(start, add_scaled(moved, travel, half));
        vfloat sway = vf_mul_add(length_of(v3_sub(travel, typical)), swept,
                                 vf_mul(vf_load(pack->shove_sweep + lane), shoved));
        vf_store_quads(self->tree.aheads + block + 4 * lane,
                       (vfloat[]){ahead.x, ahead.y, ahead.z, sway});
    }
}

static void place_leaves(const point_tree *tree) {
    FOR_EACH_PACK(i, lane, 0, tree->counts[0]) {
        point_leaf *leaf = &tree->leaves[i];
        vfloat quads[4];
        vf_gather_quads(tree->aheads, leaf->quad + lane, quads);
        vfloat point_reach = vf_load(leaf->point_reach + lane);
        vfloat face_reach = vf_add(vf_load(leaf->still_face_reach + lane), quads[3]);
        vfloat reach = vf_max(face_reach, point_reach);
        vf_store(leaf->face_reach + lane, face_reach);
        vf_store(leaf->reach + lane, reach);

        // The box is wide enough that no rounding hides a pair.
        vfloat magnitude =
            vf_add(vf_add(vf_add(vf_abs(quads[0]), vf_abs(quads[1])), vf_abs(quads[2])),
                   vf_add(face_reach, point_reach));
        vint takes_part = vf_is_finite(magnitude);
        reach =
            vf_select(takes_part, vf_mul_add(magnitude, vf_set(1e-6f), reach), vf_set(-INFINITY));
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            vfloat centre = vf_keep(takes_part, quads[axis]);
            vf_store(leaf->ahead[axis] + lane, vf_select(takes_part, centre, vf_set(NAN)));
            vf_store(tree->levels[0][i].low[axis] + lane, vf_sub(centre, reach));
            vf_store(tree->levels[0][i].high[axis] + lane, vf_add(centre, reach));
        }
    }
}

// One leaf's search.
typedef struct leaf_walk {
    const mote_constraints *solver;
    const point_leaf *own;
    vector_lanes low; // of its points' boxes
    vector_lanes high;
    uint32_t searching; // a bit for each point that is not crushed
    int crushing[MAX_LANES];
    int candidate_count;
    int candidates[MOST_CANDIDATES]; // places in the tree's order
} leaf_walk;

static void insert(contact_list *list, contact added) {
    int slot = list->count;
    list->count = MIN(list->count + 1, MAX_POINT_CONTACTS);
    for (; slot > 0; slot--) {
        contact before = list->nearest[slot - 1];
        if (before.clearance < added.clearance ||
            (before.clearance == added.clearance && before.other < added.other))
            break;
        if (slot < MAX_POINT_CONTACTS)
            list->nearest[slot] = before;
    }
    if (slot < MAX_POINT_CONTACTS)
        list->nearest[slot] = added;
}

// A pair of points that may meet.
typedef struct near_pair {
    uint32_t point;
    uint32_t other;
    mote_vec3 away;
    float rest_squared;
    bool is_one_piece;
} near_pair;

static void list_contact(const mote_constraints *solver, const near_pair *pair) {
    const self_collision *self = &solver->contacts;
    float thickness =
        MIN(MAX(self->thicknesses[pair->point], self->thicknesses[pair->other]),
            THICKNESS_RATIO * MIN(self->widths[pair->point], self->widths[pair->other]));
    float share = pair->is_one_piece ? FOLDED_SHARE : TOUCHING_SHARE;
    float squared = mote_vec3_length_squared(pair->away);
    if (squared >= SEARCH_RADIUS * SEARCH_RADIUS * thickness * thickness ||
        squared >= CONTACT_MARGIN * CONTACT_MARGIN * share * share * pair->rest_squared)
        return;

    mote_vec3 travel = mote_vec3_scale(
        mote_vec3_sub(travel_of(solver, pair->point), travel_of(solver, pair->other)),
        0.5f * self->steps);
    float when = -mote_vec3_dot(pair->away, travel) / MAX(mote_vec3_length_squared(travel), 1e-30f);
    mote_vec3 nearest = mote_vec3_add_scaled(pair->away, travel, MAX(MIN(when, 1.0f), -1.0f));

    float distance = MIN(thickness, sqrtf(pair->rest_squared) * share);
    float clearance = mote_vec3_length_squared(nearest) / (distance * distance);
    if (clearance < CONTACT_MARGIN * CONTACT_MARGIN)
        insert(&self->lists[pair->point], (contact){pair->other, distance, clearance});
}

// Whether parts/face_search.glsl may want a triangle around the other point. Its other corners may
// be faster than this one, and further along the cloth.
static bool may_need_faces(const mote_constraints *solver, const near_pair *pair) {
    float size = kept_column(solver, KEPT_SIZE)[pair->other];
    float width = solver->contacts.widths[pair->point];
    if (size == 0 || is_coarse(solver, width, size))
        return size > 0;

    float wrinkle = (WRINKLE_LENGTH - 1.5f) * size;
    float slow = 0.7f * FAST_TRAVEL * MIN(width, solver->contacts.widths[pair->other]);
    return !(pair->is_one_piece && pair->rest_squared < wrinkle * wrinkle) &&
           mote_vec3_distance(mote_path_of(solver, pair->point),
                              mote_path_of(solver, pair->other)) > slow;
}

static void meet(leaf_walk *walk, int lane, const point_leaf *leaf, int index, float rest_squared) {
    const mote_constraints *solver = walk->solver;
    const point_leaf *own = walk->own;
    near_pair pair = {own->point[lane], leaf->point[index],
                      mote_vec3_sub(read_strided(own->ahead[0] + lane, MAX_LANES),
                                    read_strided(leaf->ahead[0] + index, MAX_LANES)),
                      rest_squared, own->piece[lane] == leaf->piece[index]};
    list_contact(solver, &pair);

    float squared = mote_vec3_length_squared(pair.away);
    float reach = own->face_reach[lane] + leaf->face_reach[index];
    if (squared < reach * reach && may_need_faces(solver, &pair))
        solver->faces.is_alert[pair.point] = true;

    float width = solver->contacts.widths[pair.point];
    if (squared < 0.01f * width * width && ++walk->crushing[lane] == CRUSHING_COUNT) {
        walk->searching &= ~(1u << lane);
        solver->contacts.lists[pair.point].count = 0;
        if (solver->topology.triangle_count > 0)
            solver->faces.is_alert[pair.point] = false;
    }
}

FORCE_INLINE vector_lanes spread(const lane_row rows[3], int lane) {
    return (vector_lanes){vf_set(rows[0][lane]), vf_set(rows[1][lane]), vf_set(rows[2][lane])};
}

FORCE_INLINE vfloat distance_squared(vector_lanes a, vector_lanes b) {
    vector_lanes apart = v3_sub(a, b);
    return v3_dot(apart, apart);
}

// Points of one fine cloth meet only if a fold has brought them nearer than they are at rest.
FORCE_INLINE void try_point(leaf_walk *walk, const point_leaf *leaf, int index) {
    const point_leaf *own = walk->own;
    const float folded = CONTACT_MARGIN * CONTACT_MARGIN * FOLDED_SHARE * FOLDED_SHARE;
    vint piece = vi_set(leaf->fine_piece[index]);
    for (int lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
        vfloat squared =
            distance_squared(load_rows(own->ahead[0], lane), spread(leaf->ahead, index));
        vfloat at_rest = distance_squared(load_rows(own->rest[0], lane), spread(leaf->rest, index));
        vfloat reach = vf_add(vf_load(own->reach + lane), vf_set(leaf->reach[index]));
        vint is_flat = vi_and(vi_equal(vi_load(own->piece + lane), piece),
                              vf_less_equal(vf_mul(at_rest, vf_set(folded)), squared));
        uint32_t near = vi_lane_bits(vi_and_not(vf_less(squared, vf_mul(reach, reach)), is_flat));
        if (!near)
            continue;

        float rests[LANE_COUNT];
        vf_store(rests, at_rest);
        for (near &= walk->searching >> lane; near; near &= near - 1)
            meet(walk, lane + lowest_bit(near), leaf, index, rests[lowest_bit(near)]);
    }
}

FORCE_INLINE vint is_below(vector_lanes a, vector_lanes b) {
    return vi_and(vi_and(vf_less(a.x, b.x), vf_less(a.y, b.y)), vf_less(a.z, b.z));
}

// A bit for each box that overlaps the leaf's.
FORCE_INLINE uint32_t find_overlaps(const leaf_walk *walk, const box_pack *boxes) {
    uint32_t bits = 0;
    for (int lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
        bits |= vi_lane_bits(vi_and(is_below(load_rows(boxes->low[0], lane), walk->high),
                                    is_below(walk->low, load_rows(boxes->high[0], lane))))
                << lane;
    return bits;
}

static void try_candidates(leaf_walk *walk) {
    const point_leaf *leaves = walk->solver->contacts.tree.leaves;
    for (int i = 0, count = walk->candidate_count; i < count; i++) {
        unsigned place = (unsigned)walk->candidates[i];
        try_point(walk, &leaves[place / MAX_LANES], (int)(place % MAX_LANES));
    }
    walk->candidate_count = 0;
}

// It lists a leaf's points with no branch, as none could be predicted.
static void walk_node(leaf_walk *walk, int level, int number) {
    const point_tree *tree = &walk->solver->contacts.tree;
    uint32_t children = find_overlaps(walk, &tree->levels[level][number]);
    for (; level > 1 && children && walk->searching; children &= children - 1)
        walk_node(walk, level - 1, number * MAX_LANES + lowest_bit(children));
    if (level > 1)
        return;

    int count = walk->candidate_count;
    for (; children; children &= children - 1) {
        int leaf = number * MAX_LANES + lowest_bit(children);
        uint32_t near = find_overlaps(walk, &tree->levels[0][leaf]);
        UNROLL
        for (int lane = 0; lane < MAX_LANES; lane++) {
            walk->candidates[count] = leaf * MAX_LANES + lane;
            count += (int)(near >> lane & 1);
        }
    }
    walk->candidate_count = count;
    if (count > MOST_CANDIDATES - MAX_LANES * MAX_LANES)
        try_candidates(walk);
}

static void search_leaves(const mote_constraints *solver, int first, int end) {
    const point_tree *tree = &solver->contacts.tree;
    leaf_walk walk = {.solver = solver};
    for (int i = first; i < end; i++) {
        const box_pack *boxes = &tree->levels[1][i / MAX_LANES];
        walk.own = &tree->leaves[i];
        walk.low = spread(boxes->low, i % MAX_LANES);
        walk.high = spread(boxes->high, i % MAX_LANES);
        walk.searching = 0;
        for (int lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
            walk.searching |= vi_lane_bits(vf_is_finite(vf_load(walk.own->ahead[0] + lane)))
                              << lane;
        memset(walk.crushing, 0, sizeof walk.crushing);
        walk_node(&walk, tree->top, 0);
        try_candidates(&walk);
    }
}

const tree_sweeps LANES_NAME(mote_tree_sweeps) = {look_ahead, place_leaves, search_leaves};
