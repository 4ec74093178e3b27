// Bakes a mesh into a grid of signed distances.
#pragma once

#include "collide/bvh.h"
#include "data/texels.h"

// The grid has cubic cells, `resolution` of them along the mesh's longest side, and a margin. What
// the mesh encloses is negative, and `inside` counts those cells. False if memory runs out.
bool mote_bake_distances(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                         int resolution, texels *grid, int *inside);

// Whether a baked grid has lost some of its mesh's solid, for being thinner than its cells. A
// container's solid is outside the mesh.
bool mote_has_thin_parts(const texels *grid, bool is_container);
