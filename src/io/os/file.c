// Reads a whole file from the disk into memory.
#include "io/os/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

void mote_report_system(mote_error *error, const char *action, const char *path, int code) {
    char cause[128];
    if (strerror_r(code, cause, sizeof cause) != 0)
        snprintf(cause, sizeof cause, "error %d", code);

    mote_status status = code == ENOMEM ? MOTE_ERROR_MEMORY : MOTE_ERROR_SYSTEM;
    mote_report(error, status, NOWHERE, "cannot %s \"%s\": %s", action, path, cause);
}

bool mote_allocate_file(arena *memory, const char *path, uint64_t size, uint64_t limit,
                        file_contents *file, mote_error *error) {
    limit = MIN(limit, SIZE_MAX / 2);
    if (size > limit)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "\"%s\" is larger than the limit of %llu MiB for a file of its kind", path,
                    (unsigned long long)(limit / MEBIBYTE));

    file->size = (size_t)size;
    file->path = mote_arena_text(memory, path, strlen(path));
    file->bytes = NEW_ARRAY(memory, char, file->size + 1);
    return (file->path && file->bytes) || FAIL_MEMORY(error);
}

bool mote_read_file(arena *memory, const char *path, uint64_t limit, file_contents *file,
                    mote_error *error) {
    // This comes before opening, because a pipe would wait for ever and a device may have no end.
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL_SYSTEM(error, "open", path, errno);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot open \"%s\": it is a %s, not a file", path,
                    S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    if (!mote_allocate_file(memory, path, (uint64_t)status.st_size, limit, file, error))
        return false;

    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL_SYSTEM(error, "open", path, errno);

    bool is_complete =
        fread(file->bytes, 1, file->size, stream) == file->size && getc(stream) == EOF;
    int code = ferror(stream) ? errno : 0;
    fclose(stream);

    if (code)
        return FAIL_SYSTEM(error, "read", path, code);
    if (!is_complete)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot read \"%s\": it is still being written",
                    path);
    return true;
}
