// Runs assimp on a mesh file, and gives it no other way to files than mote_read_asset.
#pragma once

#include "io/os/file.h"

#include <assimp/scene.h>

#define MAX_MESH_FILE_SIZE (1024 * MEBIBYTE)
#define NO_FACES "\"%s\" has no faces and no lines; `points` emits a cloud of points"

// A valid scene of triangles, lines and points, each where its node puts it; end it with
// aiReleaseImport. The files that `file` names go into `work`, and a failure to its error.
const struct aiScene *mote_import_mesh(arena *work, const file_contents *file);
