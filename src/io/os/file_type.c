// Picks a file's reader by its name's extension.
#include "io/os/file_type.h"

#include "io/os/path.h"

#include <stdio.h>

bool mote_check_library(const char *missing, const char *path, mote_error *error) {
    return !missing ||
           FAIL(error, MOTE_ERROR_INPUT,
                "reading \"%s\" needs %s, which this mote was built without", path, missing);
}

const void *mote_find_file_type(const void *rows, int count, size_t row_size, const char *path,
                                const char *role, mote_error *error) {
    char known[128] = "";
    for (int i = 0; i < count; i++) {
        const file_type *type = (const void *)((const char *)rows + i * row_size);
        if (mote_path_has_extension(path, type->extension))
            return mote_check_library(type->missing, path, error) ? type : NULL;

        size_t length = strlen(known);
        const char *joint = i == 0 ? "" : i < count - 1 ? ", " : " or ";
        snprintf(known + length, sizeof known - length, "%s%s", joint, type->extension);
    }

    (void)FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is of an unknown type for %s, which must be %s",
               path, role, known);
    return NULL;
}
