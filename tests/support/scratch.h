// A temporary folder for a test's files. Each call fails the test if the system refuses it.
#pragma once

#include "mote/image_io.h"
#include "support/check.h"

typedef struct scratch {
    const char *path;
    struct scratch_block *blocks; // all that the calls below return, until scratch_close
} scratch;

void scratch_open(scratch *folder);

// Removes the folder and all that is in it.
void scratch_close(scratch *folder);

// The path that a file of this name has in the folder.
const char *scratch_path(scratch *folder, const char *name);

// Each makes the folders that `name` leads through, and returns the file's path.
const char *scratch_write(scratch *folder, const char *name, const char *text);
const char *scratch_write_bytes(scratch *folder, const char *name, const void *bytes, size_t size);

// The name's extension picks the format, as for mote_image_save.
const char *scratch_write_image(scratch *folder, const char *name, mote_image image);

// The file's bytes and then a 0, or NULL if there is no such file. `size` may be NULL.
const char *scratch_read(scratch *folder, const char *name, size_t *size);

// The files and folders directly inside, hidden ones too.
int scratch_count(const scratch *folder);
