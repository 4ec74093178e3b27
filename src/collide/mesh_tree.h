// A bounding volume hierarchy over a mesh's triangles, as one array of 32-bit words: a header, as
// in collide/parts/layout.glsl, then the nodes, the leaves and the grids. collide/bvh.h builds
// one.
//
// The grids let a search skip the top of the tree. Each has cells twice as wide as the one before.
// A cell serves the boxes that have their least corner in it, and are under half as wide as it is.
// It holds the deepest child under which lies all that such a box can meet, or 0 if that is
// nothing.
#pragma once

#include "base/common.h"
#include "collide/layout.h"

// A child that is not there is 0, and its box is a point that is out of all reach.
typedef struct tree_node {
    float sides[2][3][TREE_WIDTH]; // the least and the greatest on each axis
    int32_t children[TREE_WIDTH];  // the word at which a node starts; for a leaf, minus that
} tree_node;

// A triangle that is not there is all zeros, and comes after those that are.
typedef struct tree_leaf {
    float corners[3][3][TREE_WIDTH];
    float normals[3][TREE_WIDTH];
} tree_leaf;

static inline bool leaf_has(const tree_leaf *leaf, int lane) {
    return leaf->normals[0][lane] != 0 || leaf->normals[1][lane] != 0 ||
           leaf->normals[2][lane] != 0;
}
