// Builds the bounding volume hierarchy (BVH) that collide/mesh_tree.h lays out.
#pragma once

#include "collide/mesh_tree.h"
#include "data/mesh.h"

// So that an int can count the words of any tree.
#define MAX_BVH_TRIANGLES 30000000

#define MIN_LEAF_SIZE 2 // unless the mesh is one triangle

// Beyond the smallest tree, a triangle takes at most half a leaf, a fifth of a node and five
// cells.
static inline int max_tree_words(int triangles, int trees) {
    return 65 * triangles + 256 * trees;
}

typedef struct tree_triangle {
    mote_vec3 corners[3];
    mote_vec3 normal;
} tree_triangle;

typedef struct bvh {
    const uint32_t *words;
    int word_count;
} bvh;

// The triangles that have an area, with their unit normals; NULL if memory runs out.
tree_triangle *mote_list_triangles(arena *memory, const mesh_geometry *from, int *count);

// For one triangle or more. False if memory runs out.
bool mote_build_bvh(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                    bvh *built);
