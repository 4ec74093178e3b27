// The inside of a closed mesh, as vertical rods side by side on a grid (a dexel model).
#pragma once

#include "data/mesh.h"

#define RODS_ACROSS 256

typedef struct rod {
    float x; // of its middle line, whose ends are on the surface
    float z;
    float ends[2]; // the lower y, and the upper
    int triangles[2];
} rod;

typedef struct rod_bundle {
    LIST(rod) rods;
    float width[2]; // of each, along x and z
    int lines;      // how many grid lines meet the mesh
    int open_lines; // of those, the ones that went in and never came out; they have no rods
} rod_bundle;

// `bounds` are the least corner and the greatest. Overlapping parts count once, and so do parts
// whose triangles are wound either way. False if memory runs out.
bool mote_fill_with_rods(arena *memory, const mesh_geometry *shell, const float *bounds,
                         rod_bundle *bundle);
