// Meshes, from OBJ, STL, PLY and glTF files.
#pragma once

#include "data/mesh.h"

// Reads all lines and faces of a file into `memory`, as they stand in its scene. Faces become
// triangles, and vertices at the same position are welded. Errors name the path and have no source
// location.
bool mote_read_mesh(arena *memory, const char *path, mesh_geometry *read, mote_error *error);
