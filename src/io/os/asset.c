// Reads a scene or one of its assets, from the host or the disk, confined to the scene's folder.
#include "io/os/asset.h"

#include "base/context.h"
#include "io/os/path.h"

#include <sys/stat.h>

// No link is followed, so that an error reveals nothing about files outside the folder.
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
    const char *folder = mote_path_normalize(memory, context->folder);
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

    return mote_allocate_file(memory, path, (uint64_t)size, limit, file, error) &&
           (size == 0 || host->read_file(host->user, path, file->bytes, file->size) == size ||
            FAIL(error, MOTE_ERROR_SYSTEM, "cannot read \"%s\": the host's reader failed", path));
}

bool mote_read_asset(arena *memory, const char *path, uint64_t limit, file_contents *file,
                     mote_error *error) {
    const mote_context *context = memory->context;

    // Otherwise the OS resolves "..", which it does after following links.
    if (context->folder || context->desc.read_file) {
        char *normalized = mote_path_normalize(memory, path);
        if (!normalized)
            return FAIL_MEMORY(error);
        if (context->folder && !check_confinement(memory, normalized, error))
            return false;
        path = normalized;
    }

    if (context->desc.reading)
        context->desc.reading(context->desc.user, path);
    return context->desc.read_file ? read_from_host(memory, path, limit, file, error)
                                   : mote_read_file(memory, path, limit, file, error);
}
