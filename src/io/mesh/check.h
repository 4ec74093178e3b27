// Checks a mesh file before assimp sees it.
#pragma once

#include "io/os/file.h"

// Only the formats that mote names get as far as assimp, which knows dozens more.
bool mote_check_mesh_name(const char *path, mote_error *error);

// For a file whose name has passed. May convert its text to UTF-8 in `work`, which gets any error.
bool mote_check_mesh(arena *work, file_contents *file);

// Checks the JSON of a .gltf or a .glb.
bool mote_check_gltf(arena *work, const char *path, const char *json);
