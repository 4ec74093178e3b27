// What an effect keeps of its colliders, so that they can be shown.
#pragma once

#include "data/bvh.h"
#include "effect/program.h"

// The template points that a collider's outline() takes. All but a mesh's run from -1 to 1.
typedef enum outline_kind {
    OUTLINE_SHEET,   // at y = 0
    OUTLINE_CUBE,    // its faces
    OUTLINE_LATTICE, // its volume
    OUTLINE_MESH,
} outline_kind;

// The columns of a collider's outline program.
enum {
    OUTLINE_COLUMN_POINT = 0,  // in: a template point; out: its outline()
    OUTLINE_COLUMN_PLACED = 3, // the template point, from local axes to the system's space
    OUTLINE_COLUMN_FIELD = 6,
    OUTLINE_COLUMNS,
};

typedef struct collider {
    int system;
    outline_kind outline;
    const tree_triangle *triangles; // of a mesh
    int triangle_count;
    bool is_convex;
    const effect_program *outline_program;
} collider;

// An input that a collider's pose depends on, and the input that holds its value from the previous
// step. A step interpolates between the two.
typedef struct interpolated_input {
    int input;
    int earlier;
} interpolated_input;
