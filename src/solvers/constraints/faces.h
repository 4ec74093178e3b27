// Contacts between points and triangles, for where those of contacts.h would let a point through:
// a triangle that is much larger than the point is thick, or that comes at it fast.
//
// Each search refits a tree of bounds over the triangles, and sweeps each point through it. Slow
// cloth of one fineness is ruled out near the root, or on the CPU, by the search for points. A
// point remembers which side of a triangle it belongs on, so one that is pressed through comes
// back.
//
// A collider can shove one layer into another between two solves. So the first search of a solve
// starts from where the last one left the points, and adds those shoves to their paths.
//
// The search and the response are in parts/, written once for the CPU and the GPU. They reach the
// solver's data through functions that each defines: cornerOf, vectorOf, sizeOf and so on.
#pragma once

#include "mote/math/vec3.h"

#include <stdint.h>

#define MAX_FACE_CONTACTS 3

// A point fits between corners that keep it off by less than this share of their triangle's size.
#define LEAST_COVER 0.8f

// Thicknesses in a small step, up to which points stop each other.
#define FAST_TRAVEL 0.1f

// The pushes are applied after the links are solved, which is stable below a third.
#define FACE_RELAXATION 0.3f

// So to stop an approach takes several small steps, and it begins this many early.
#define BRAKING_STEPS 3.0f

#define WHOLE_SHARE 256.0f // of a point's mass, for one contact; shares are summed as integers
#define MOST_SINKING 4.0f  // sizes; a point that is further behind a triangle was put there
#define BEHIND_REACH 3.0f  // sizes; the points around that triangle would hold it on the wrong side
#define WRINKLE_LENGTH 8.0f // sizes along the cloth, within which no triangle is needed
#define MOST_SWEEP_ROUNDS 6

// A path has its shove many times over if that is small, so that even a slight one counts as fast.
#define SMALL_SHOVE_WEIGHT 16.0f
#define SHOVE_WEIGHT 2.5f

#define FACE_BRANCHES 16
#define NODES_IN_LEVEL(triangles, level) ((((triangles)-1) >> (4 * (level))) + 1)

// A point's vectors.
#define VECTOR_PLACE 0  // where the search starts from
#define VECTOR_PATH 1   // and how far it goes for each small step
#define VECTOR_TRAVEL 2 // in this small step
#define VECTOR_START 3  // of the solve
#define VECTOR_MOVED 4  // since then
#define VECTOR_REST 5

// What the tree bounds of a point.
typedef union face_corner {
    struct {
        mote_vec3 place; // NaN if it is missing
        float size;
        mote_vec3 travel;
    };
    float values[8];
} face_corner;

typedef struct face_node {
    face_corner least;
    face_corner most;
} face_node;

typedef struct face_collision {
    face_node *nodes;
    int top; // the level that has one node
    int touching_count;

    // For each point.
    face_corner *corners;
    struct face_list *lists;
    bool *is_alert; // it has to search
    int *behind;    // 1 plus a corner of the triangle that it has been pressed through, or 0
    int *shares;
    uint32_t *touching; // the points whose lists are not empty
} face_collision;

// The nodes of the levels below this one.
static inline int nodes_below(int triangles, int level) {
    int count = 0;
    for (int below = 1; below < level; below++)
        count += NODES_IN_LEVEL(triangles, below);
    return count;
}

// The lowest level that has no more than this many nodes.
static inline int level_of_at_most(int triangles, int nodes) {
    int level = 1;
    while (NODES_IN_LEVEL(triangles, level) > nodes)
        level++;
    return level;
}
