// Bakes a mesh into a grid of signed distances.
#pragma once

#include "data/bvh.h"
#include "data/texels.h"

// The grid has cubic cells, `resolution` of them along the mesh's longest side, and a margin. What
// the mesh encloses is negative, and `inside` counts those cells. False if memory runs out.
bool mote_bake_distances(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                         int resolution, texels *grid, int *inside);
