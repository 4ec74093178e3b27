// The two searches that a pass calls as native functions. Each has a version for the CPU, in a
// *_lanes.c file, and one for a GPU, in gpu/: in lock step, every point would pay for the longest
// search in its block.
#pragma once

#include "base/simd/dispatch.h"

// The arguments are the offset of a tree in the table `shapes`, and a MeshSweep. The result is the
// Plane that stops the ball. A negative radius asks for no search.
#define MESH_SEARCH_PROTOTYPE                                                                \
    "vec4 _searchMesh(uint shapes, int tree, vec3 from, vec3 to, float radius, float skin, " \
    "float reach, float side, int looksBack)"

// Finds the first contact of a Probe among the records that share one of the `layers`. A negative
// round asks for no search. `kinds` has a bit for each kind of shape that the list can hold. The
// result is a Touch: its plane, and then its start and its record, which is -1 if there is none.
#define LIST_SEARCH_PROTOTYPE                                                                    \
    "mat2x4 _searchList(uint list, uint shapes, vec3 from, vec3 to, float radius, float share, " \
    "float left, int round, int skipped, int layers, int kinds)"

// There is an array for each scalar of the arguments after the tables, and of the result.
typedef void table_search(const uint32_t *const *tables, const void *const *inputs,
                          void *const *outputs, int count);
LANES_DECLARE(table_search, mote_search_mesh);
LANES_DECLARE(table_search, mote_search_list);

enum {
    MESH_TREE,
    MESH_FROM,
    MESH_TO = MESH_FROM + 3,
    MESH_RADIUS = MESH_TO + 3,
    MESH_SKIN,
    MESH_REACH,
    MESH_SIDE,
    MESH_LOOKS_BACK,
    MESH_INPUTS
};
