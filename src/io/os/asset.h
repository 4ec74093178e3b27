// Reads a scene or one of its assets, from the host or the disk, confined to the scene's folder.
#pragma once

#include "io/os/file.h"

// As mote_read_file, and a file that the host's reader lacks gives MOTE_ERROR_SYSTEM too. One
// outside the context's `folder` gives MOTE_ERROR_INPUT, whether or not it is there.
bool mote_read_asset(arena *memory, const char *path, uint64_t limit, file_contents *file,
                     mote_error *error);
