// Finds and reads the files that a scene names, from the host or the disk.
#pragma once

#include "io/os/file.h"

// The path of `name`, which is written in the file at `file`. While a scene loads, the name must
// stay inside that file's folder, the scene's, or the descriptor's `folder`. Any other gives NULL,
// and MOTE_ERROR_INPUT in the arena's error, whether or not there is such a file.
const char *mote_locate_asset(arena *memory, const char *file, const char *name);

// As mote_read_file, and a file that the host's reader lacks gives MOTE_ERROR_SYSTEM too.
bool mote_read_asset(arena *memory, const char *path, uint64_t limit, file_contents *file,
                     mote_error *error);
