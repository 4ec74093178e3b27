// Indexed meshes of lines and triangles, and their edges and normals.
#pragma once

#include "base/memory.h"
#include "mote/math/vec3.h"

#define NO_POINT UINT32_MAX
#define MAX_MESH_ELEMENTS 50000000 // of points, of lines and of triangles

typedef struct mesh {
    int point_count;
    int line_count;
    int triangle_count;
    const uint32_t *lines;     // two points each
    const uint32_t *triangles; // three
} mesh;

// A mesh, and where its points are.
typedef struct mesh_geometry {
    mesh parts;
    float *position[3];

    // Three values for each triangle. Each is NULL if the mesh's file has none.
    float *normals[3]; // of length 1, or 0 where the file has none
    float *colors[4];  // linear
    float *uvs[2];
} mesh_geometry;

typedef struct mesh_edge {
    uint32_t ends[2];
    uint32_t wings[2]; // its triangles' third corners; the second is NO_POINT unless there are two
} mesh_edge;

// Each edge of the triangles, once. NULL if memory runs out.
mesh_edge *mote_list_edges(arena *memory, const mesh *topology, int *count);

// Unit normals, weighted by area, and 0 for a point with none. A triangle with a non-finite corner
// is skipped.
void mote_mesh_normals(const mesh *topology, const mote_vec3 *positions, mote_vec3 *normals);
