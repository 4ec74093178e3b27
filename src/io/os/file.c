// Reads a whole file from the disk into memory.
#include "io/os/file.h"

#include "io/os/system.h"

#include <errno.h>

void mote_report_system(mote_error *error, const char *action, const char *path, int code) {
    char cause[128];
    mote_os_describe_error(code, cause, sizeof cause);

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
    file_status status;
    int code = mote_os_status(path, &status);
    if (code)
        return FAIL_SYSTEM(error, "open", path, code);
    if (status.kind != FILE_REGULAR)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot open \"%s\": it is a %s, not a file", path,
                    status.kind == FILE_FOLDER ? "folder" : "pipe or device");
    if (!mote_allocate_file(memory, path, status.size, limit, file, error))
        return false;

    FILE *stream;
    code = mote_os_open(path, &stream);
    if (code)
        return FAIL_SYSTEM(error, "open", path, code);

    bool is_complete =
        fread(file->bytes, 1, file->size, stream) == file->size && getc(stream) == EOF;
    code = ferror(stream) ? errno : 0;
    fclose(stream);

    if (code)
        return FAIL_SYSTEM(error, "read", path, code);
    if (!is_complete)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot read \"%s\": it is still being written",
                    path);
    return true;
}
