// Picks a file's reader by its name's extension.
#pragma once

#include "base/error.h"

// The first member of each row in a table of formats.
typedef struct file_type {
    const char *extension; // in lower case, with its dot
    const char *missing;   // the library that it needs, if mote was built without it
} file_type;

// The row for `path`; or NULL, with an error that lists the types. `role` is as "a mesh".
#define FIND_FILE_TYPE(rows, path, role, error) \
    mote_find_file_type(rows, COUNT_OF(rows), sizeof *(rows), path, role, error)

const void *mote_find_file_type(const void *rows, int count, size_t row_size, const char *path,
                                const char *role, mote_error *error);

// False, with an error, unless `missing` is NULL.
bool mote_check_library(const char *missing, const char *path, mote_error *error);
