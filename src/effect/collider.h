// What an effect keeps of its colliders, so that they can be shown.
#pragma once

#include "data/bvh.h"
#include "effect/program.h"

// The points that a collider's outline() takes. All but a mesh's run from -1 to 1.
typedef enum outline_kind {
    OUTLINE_SHEET,   // at y = 0
    OUTLINE_CUBE,    // its faces
    OUTLINE_LATTICE, // its volume
    OUTLINE_MESH,
} outline_kind;

// The columns of a collider's describing program.
enum {
    DESCRIBED_POINT = 0,  // it takes a point, and leaves its outline()
    DESCRIBED_PLACED = 3, // where the point, in the collider's axes, is in the system's
    DESCRIBED_FIELD = 6,
    DESCRIBED_COLUMNS,
};

typedef struct collider {
    int system;
    outline_kind outline;
    const tree_triangle *triangles; // of a mesh
    int triangle_count;
    bool is_convex;
    const effect_program *describe;
} collider;

// A constant that a collider's pose depends on, and the input that holds it as the last step did.
typedef struct remembered_input {
    int input;
    int earlier;
} remembered_input;
