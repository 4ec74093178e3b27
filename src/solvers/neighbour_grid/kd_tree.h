// A balanced k-d tree, which finds a point's nearest neighbours where the grid's cells hold too
// many to try them all.
#pragma once

#include "base/common.h"

typedef struct kd_point {
    float position[3];
    int32_t row;
} kd_point;

// The lowest row lets a search pass over a pile of points that all tie.
typedef struct kd_box {
    float low[3];
    float high[3];
    int32_t lowest_row;
} kd_box;

// The root is node 1, and node n is halved into nodes 2 n and 2 n + 1.
typedef struct kd_tree {
    int count;
    int depth; // of the leaves
    kd_point *points;
    kd_box *boxes;
} kd_tree;

// Destroy a tree even if this fails.
bool mote_kd_tree_create(kd_tree *tree, const mote_context *context, int capacity);
void mote_kd_tree_destroy(const kd_tree *tree, const mote_context *context);

// Reorders the `count` finite points that the caller has put in `points`.
void mote_kd_tree_build(kd_tree *tree, const mote_context *context);

// Puts the points that come first along the longest side of their bounds before `middle`.
void mote_kd_split(kd_point *first, const kd_point *middle, kd_point *end);

#define KD_MAX_NEAREST 65

// Lists the rows of up to `most` nearest points that are closer than `radius`, in no order, and
// returns their number. Ties go to the lower row.
int mote_kd_tree_nearest(const kd_tree *tree, const float position[3], float radius, int most,
                         int32_t *rows);
