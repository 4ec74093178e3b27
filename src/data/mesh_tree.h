// A bounding volume hierarchy over a mesh's triangles, as one array of 32-bit words, and the sweep
// of a point through it. data/bvh.h builds one.
#pragma once

#include "base/simd/dispatch.h"
#include "mote/math/vec3.h"

#define TREE_WIDTH 8
#define TREE_MAX_DEPTH 24

// The root comes first. A child that is not there is 0.
typedef struct tree_node {
    float sides[2][3][TREE_WIDTH]; // the least and the greatest on each axis
    int32_t children[TREE_WIDTH];  // the word at which a node starts; for a triangle, minus that
} tree_node;

typedef struct tree_triangle {
    mote_vec3 corners[3];
    mote_vec3 normal;
} tree_triangle;

// The sweep returns the plane that stops a point: the normal toward the free side, and the height
// of `to` above the triangle. With none, or with a negative radius, the normal is 0.
#define MESH_SWEEP_PROTOTYPE \
    "vec4 _sweepMesh(uint tree, vec3 from, vec3 to, float radius, float skin, int looksBack)"

// An array for each scalar of the arguments after the tree, and of the result.
typedef void mesh_sweeper(const void *tree, const void *const *inputs, void *const *outputs,
                          int count);
LANES_DECLARE(mesh_sweeper, mote_mesh_sweep);
