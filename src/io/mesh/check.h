// What is checked of a mesh file before assimp sees it.
#pragma once

#include "io/os/file.h"

// Only the formats that mote names get as far as assimp, which knows dozens more.
bool mote_check_mesh_name(const char *path, mote_error *error);

// For a file of such a name. It may turn a text into plain UTF-8, in `work`, whose error it fills.
bool mote_check_mesh(arena *work, file_contents *file);

// The part of that for the JSON of a .gltf or a .glb.
bool mote_check_gltf(arena *work, const char *path, const char *json);
