// A binary tree of boxes over weighted points, each node of which can stand for all below it.
#pragma once

#include "base/common.h"

#define TREE_GROUP 128 // the most bodies in a group
#define TREE_LEAF 4    // and in a leaf, unless they are all at one position

typedef struct body {
    float position[3];
    float strength;
} body;

// Many bodies, as they act from afar.
typedef struct cluster {
    body monopole; // their total strength, at their centre of mass or charge

    // Three times the covariance of their positions, weighted by strength: xx, yy, zz, xy, yz, zx.
    float spread[6];
} cluster;

// Nodes are in depth-first order, so a node's first child follows it.
typedef struct body_node {
    cluster all;
    float size_squared; // of its box's longest side; infinite if it has strengths of both signs
    int first;          // its bodies
    int count;
    int next; // the first node that is not below it
} body_node;

typedef struct tree {
    int count;
    body *bodies; // followed by TREE_LEAF spare ones
    int *rows;    // where each body came from

    // Runs of bodies that are near each other. Group k ends where group k + 1 starts.
    int *group_starts;
    int group_count;

    body_node *nodes;
    int node_count;

    struct tree_workspace *work;
} tree;

// Destroy a tree even if this fails.
bool mote_tree_create(tree *t, const mote_context *context, int capacity);
void mote_tree_destroy(tree *t, const mote_context *context);

// Takes the finite ones of `count` bodies, and groups them in the order given. A NULL `strength` is
// all 1.
void mote_tree_fill(tree *t, const float *const position[3], const float *strength, int count);

// Sorts the bodies and groups them again, and builds nodes down to `leaf_size` bodies.
void mote_tree_build(tree *t, int leaf_size);

typedef struct box {
    float low[3];
    float high[3];
} box;

// `count` is at least 1.
box mote_bound_bodies(const body *bodies, int count);
