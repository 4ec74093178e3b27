// File names, as people on any system type them.
#pragma once

#include "base/memory.h"

// Where `relative` is, seen from the folder that holds `file`. An absolute path stays as it is.
// Backslashes in `relative` count as separators. NULL if `memory` refuses.
const char *mote_path_beside(arena *memory, const char *file, const char *relative);

// A copy with "/" for each run of separators, none at the end, no "." and no "name/..". NULL if
// `memory` refuses.
char *mote_path_tidy(arena *memory, const char *path);

// Whether a tidy path leads only down from a tidy folder.
bool mote_path_is_inside(const char *path, const char *folder);

// The part of `path` after its folders.
const char *mote_path_name(const char *path);

// Whether `path` ends, in any case, in a lower-case `extension` such as ".png".
bool mote_path_has_extension(const char *path, const char *extension);
