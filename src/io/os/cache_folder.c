// Finds or makes mote's folder among the user's caches.
#include "io/os/cache_folder.h"

#include "base/string_builder.h"
#include "io/os/file.h"
#include "io/os/system.h"

#include <errno.h>

// Code from here runs with the user's rights, so nobody else may be able to put any there.
static bool check_privacy(const char *folder, mote_error *error) {
    file_status status;
    int fault = mote_os_status(folder, &status);
    if (fault)
        return FAIL_SYSTEM(error, "open the cache folder", folder, fault);
    return (status.kind == FILE_FOLDER && status.is_private) ||
           FAIL(error, MOTE_ERROR_SYSTEM,
                "the cache \"%s\" must be a folder of your own that nobody else can write to",
                folder);
}

const char *mote_open_cache_folder(arena *memory, const char *purpose) {
    char caches[OS_PATH_SIZE];
    if (mote_os_cache_folder(caches) != 0) {
        (void)FAIL(memory->error, MOTE_ERROR_SYSTEM,
                   "%s needs a cache folder: set HOME or XDG_CACHE_HOME, or on Windows "
                   "LOCALAPPDATA",
                   purpose);
        return NULL;
    }

    string_builder folder = {.memory = memory};
    mote_string_print(&folder, "%s/mote", caches);
    if (!folder.bytes)
        return NULL;

    mote_os_make_private_folder(caches);
    int fault = mote_os_make_private_folder(folder.bytes);
    if (fault && fault != EEXIST) {
        mote_report_system(memory->error, "make the cache folder", folder.bytes, fault);
        return NULL;
    }
    return check_privacy(folder.bytes, memory->error) ? folder.bytes : NULL;
}
