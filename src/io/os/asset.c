// Reads a scene or a file that one names: from the host or the disk, and only where it may be.
#include "io/os/asset.h"

#include "base/context.h"
#include "io/os/path.h"

#include <sys/stat.h>

// No link is followed, so that a refusal tells nothing of what lies outside.
static bool check_for_links(char *path, size_t folder_length, mote_error *error) {
    for (char *end = path + folder_length; *end;) {
        end += 1 + strcspn(end + 1, "/");
        char next = *end;
        struct stat status;

        *end = 0;
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
            return FAIL(error, MOTE_ERROR_INPUT,
                        "\"%s\" is a symbolic link, which could lead outside the scene's folder",
                        path);
        *end = next;
    }
    return true;
}

static bool check_confinement(arena *memory, char *path, mote_error *error) {
    const mote_context *context = memory->context;
    const char *folder = mote_path_tidy(memory, context->folder);
    if (!folder)
        return FAIL_MEMORY(error);
    if (!mote_path_is_inside(path, folder))
        return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is outside the scene's folder, \"%s\"", path,
                    context->folder);
    return context->desc.read_file || check_for_links(path, strlen(folder), error);
}

static bool read_from_host(arena *memory, const char *path, uint64_t limit, file_contents *file,
                           mote_error *error) {
    const mote_context_desc *host = &memory->context->desc;
    int64_t size = host->read_file(host->user, path, NULL, 0);
    if (size < 0)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot open \"%s\": the host has no such file",
                    path);

    return mote_make_room_for_file(memory, path, (uint64_t)size, limit, file, error) &&
           (size == 0 || host->read_file(host->user, path, file->bytes, file->size) == size ||
            FAIL(error, MOTE_ERROR_SYSTEM, "cannot read \"%s\": the host's reader failed", path));
}

bool mote_read_asset(arena *memory, const char *path, uint64_t limit, file_contents *file,
                     mote_error *error) {
    const mote_context *context = memory->context;

    // Otherwise ".." is left to the system, for which it may lead back out of a link's target.
    if (context->folder || context->desc.read_file) {
        char *tidy = mote_path_tidy(memory, path);
        if (!tidy)
            return FAIL_MEMORY(error);
        if (context->folder && !check_confinement(memory, tidy, error))
            return false;
        path = tidy;
    }

    if (context->desc.reading)
        context->desc.reading(context->desc.user, path);
    return context->desc.read_file ? read_from_host(memory, path, limit, file, error)
                                   : mote_read_file(memory, path, limit, file, error);
}
