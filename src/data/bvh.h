// Builds the bounding volume hierarchy (BVH) that data/mesh_tree.h lays out.
#pragma once

#include "data/mesh.h"
#include "data/mesh_tree.h"

// So that an int can count the words of any tree.
#define MAX_BVH_TRIANGLES 30000000

typedef struct bvh {
    const uint32_t *words;
    int word_count;
    const tree_triangle *triangles; // among the words
} bvh;

// The triangles that have an area, with their unit normals; NULL if memory runs out.
tree_triangle *mote_list_triangles(arena *memory, const mesh_geometry *from, int *count);

// For one triangle or more. False if memory runs out.
bool mote_build_bvh(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                    bvh *built);
