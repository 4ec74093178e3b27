// Finds and reads the files that a scene names, from the host or the disk.
#include "io/os/asset.h"

#include "base/context.h"
#include "io/os/path.h"
#include "io/os/system.h"

// The folders are compared as files, not as names, so links, case and spelling change nothing.
static bool is_inside_on_disk(const char *path, const char *folder) {
    char resolved[OS_PATH_SIZE];
    file_status wanted;
    if ((mote_os_is_remote(path) && !mote_os_is_remote(folder)) ||
        mote_os_status(*folder ? folder : ".", &wanted) != 0 ||
        mote_os_resolve(path, resolved) != 0)
        return false;

    for (char *slash; (slash = strrchr(resolved, '/')); *slash = 0) {
        file_status parent;
        slash[1] = 0;
        if (mote_os_status(resolved, &parent) == 0 && is_same_file(&parent, &wanted))
            return true;
    }
    return false;
}

// The host's files have only names.
static bool is_inside(arena *memory, const char *path, const char *folder) {
    if (!memory->context->desc.read_file)
        return is_inside_on_disk(path, folder);

    path = mote_path_normalize(memory, path);
    folder = mote_path_normalize(memory, folder);
    return path && folder && mote_path_is_inside(path, folder);
}

const char *mote_locate_asset(arena *memory, const char *file, const char *name) {
    const mote_context *context = memory->context;

    // Left to the system, "../secret/../back" would show whether there is such a folder.
    name = strstr(name, "..") ? mote_path_normalize(memory, name) : name;
    const char *path = name ? mote_path_resolve(memory, file, name) : NULL;
    if (!path || !context->scene)
        return path;

    const char *own = mote_path_resolve(memory, file, "");
    const char *scenes = mote_path_resolve(memory, context->scene, "");
    if (!own || !scenes)
        return NULL;

    memory->error->status = MOTE_OK;
    if (is_inside(memory, path, scenes) || is_inside(memory, path, own) ||
        (context->folder && is_inside(memory, path, context->folder)))
        return path;

    if (memory->error->status == MOTE_OK)
        (void)FAIL(
            memory->error, MOTE_ERROR_INPUT,
            "\"%s\" is outside the scene's folder%s%s%s; if you trust the scene, name a "
            "folder that holds the file with --folder, or in C with the descriptor's `folder`",
            path, context->folder ? " and \"" : "", context->folder ? context->folder : "",
            context->folder ? "\"" : "");
    return NULL;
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

    if (context->desc.read_file)
        path = mote_path_normalize(memory, path);
    if (!path)
        return FAIL_MEMORY(error);

    if (context->desc.reading)
        context->desc.reading(context->desc.user, path);
    return context->desc.read_file ? read_from_host(memory, path, limit, file, error)
                                   : mote_read_file(memory, path, limit, file, error);
}
