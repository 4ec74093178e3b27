// Reads a scene or a file that one names: from the host or the disk, and only where it may be.
#pragma once

#include "io/os/file.h"

// As mote_read_file, and a file that the host's reader lacks gives MOTE_ERROR_SYSTEM too. One
// outside the context's `folder` gives MOTE_ERROR_INPUT, whether or not it is there.
bool mote_read_asset(arena *memory, const char *path, uint64_t limit, file_contents *file,
                     mote_error *error);
