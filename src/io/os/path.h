// Path handling, for both Unix and Windows spellings.
#pragma once

#include "base/memory.h"

bool mote_path_is_absolute(const char *path);

// Resolves `relative` against the folder that holds `file`. An absolute path stays as it is.
// Backslashes in `relative` count as separators. NULL if out of memory.
const char *mote_path_resolve(arena *memory, const char *file, const char *relative);

// A copy with "/" for each run of separators, none at the end, no "." and no "name/..". NULL if out
// of memory.
char *mote_path_normalize(arena *memory, const char *path);

// Whether `path` is inside `folder`. Both must be normalized.
bool mote_path_is_inside(const char *path, const char *folder);

// The part of `path` after its folders.
const char *mote_path_name(const char *path);

// Whether `path` ends, in any case, in a lower-case `extension` such as ".png".
bool mote_path_has_extension(const char *path, const char *extension);
