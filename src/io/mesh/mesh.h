// Meshes, from OBJ, STL, PLY, glTF and FBX files.
#pragma once

#include "data/mesh.h"

// Reads all lines and faces of a file into `memory`, as they stand in its scene, less `origin`.
// Faces become triangles, and vertices at the same position are welded.
bool mote_read_mesh(arena *memory, const char *path, const double origin[3], mesh_geometry *read,
                    mote_error *error);
