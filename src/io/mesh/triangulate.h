// Splits a polygon into triangles.
#pragma once

#include "io/mesh/builder.h"

typedef struct triangulation {
    int corners[3 * (MAX_CORNERS - 2)]; // the result: three for each triangle

    double flat[MAX_CORNERS][2]; // the polygon in a plane, where it runs anticlockwise
    int previous[MAX_CORNERS], next[MAX_CORNERS];
} triangulation;

// Always gives count - 2 triangles, wound as the polygon is. They cover it exactly unless it
// crosses itself.
void mote_triangulate(const mesh_vertex *polygon, int count, triangulation *split);
