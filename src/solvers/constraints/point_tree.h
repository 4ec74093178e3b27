// The CPU's search for cloth that is near cloth: a tree of boxes around the points, MAX_LANES to a
// node, which is refitted for each search and sorted again only once it has become loose.
//
// What a search finds does not depend on the tree's order, so no snapshot need hold that.
#pragma once

#include "solvers/constraints/sweeps.h"
#include "solvers/neighbour_grid/kd_tree.h"

#define MAX_TREE_LEVELS 10

// An empty box has its `low` above its `high`.
typedef struct box_pack {
    lane_row low[3];
    lane_row high[3];
} box_pack;

// Two points may meet only if they are nearer than the sum of their reaches.
typedef struct point_leaf {
    lane_row ahead[3]; // where each will be halfway to the next search; NaN if it takes no part
    lane_row reach;
    lane_row face_reach; // likewise, for one to meet the triangles around the other

    // These last until the tree is sorted again.
    lane_row rest[3];
    uint32_t piece[MAX_LANES];
    uint32_t
        fine_piece[MAX_LANES]; // NO_POINT if some point could pass between it and its neighbours
    uint32_t point[MAX_LANES];
    int32_t quad[MAX_LANES]; // its offset in `aheads`
    lane_row point_reach;    // NaN for an empty lane, or a point with no width
    lane_row still_face_reach;
} point_leaf;

typedef struct point_tree {
    kd_point *order;
    point_leaf *leaves;
    float *aheads; // for each slot, its `ahead`, and how much its motion adds to its face reach

    // Level 0 has a box for each point, and any other level has one for each pack of the level
    // below.
    box_pack *levels[MAX_TREE_LEVELS];
    int counts[MAX_TREE_LEVELS]; // of packs
    int top;                     // the level that has one

    float sorted_girth; // the sum of the leaves' sides, when they were last sorted
} point_tree;

struct mote_constraints;

typedef struct tree_sweeps {
    // Fills in `aheads`. `drift` is a typical point's travel in a small step.
    void (*look_ahead)(const struct mote_constraints *solver, mote_vec3 drift);

    void (*place_leaves)(const point_tree *tree);

    // Lists the contacts of their points, and alerts those that must search the triangles.
    void (*search_leaves)(const struct mote_constraints *solver, int first, int end);
} tree_sweeps;

LANES_DECLARE(const tree_sweeps, mote_tree_sweeps);
