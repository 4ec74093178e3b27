// A tree of boxes over a mesh's triangles, as two arrays of floats that GLSL can walk.
#pragma once

#include "solve/mesh.h"

// So that a float holds any node's number exactly.
#define MAX_BVH_TRIANGLES (1 << 23)

// A node's first child comes right after it, so a walk needs no stack: it goes on to the next node,
// or skips all that lie beneath this one. A leaf is one triangle.
typedef struct bvh_node {
    mote_vec3 least;
    mote_vec3 greatest;
    float skip;     // the number of the first node that is not beneath it
    float triangle; // of a leaf
} bvh_node;

typedef struct bvh_triangle {
    mote_vec3 corners[3];
    mote_vec3 normal;
} bvh_triangle;

typedef struct bvh {
    bvh_node *nodes; // 2 * triangle_count - 1
    bvh_triangle *triangles;
    int triangle_count;
} bvh;

// The triangles that have an area, with their unit normals; NULL if `memory` refuses.
bvh_triangle *mote_list_triangles(arena *memory, const placed_mesh *from, int *count);

// For one triangle or more, which it copies in the order of the leaves. False if an arena refuses.
bool mote_build_bvh(arena *memory, arena *scratch, const bvh_triangle *triangles, int count,
                    bvh *built);
