// Compares what the file system says of each file with what it said before. That works on every
// system, and also for an editor that saves by renaming a new file over the old.
#include "watch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if defined(__APPLE__)
#define NANOSECONDS(status) (status).st_mtimensec
#elif defined(_WIN32)
#define NANOSECONDS(status) 0
#else
#define NANOSECONDS(status) (status).st_mtim.tv_nsec
#endif

// All zeros for a file that is missing.
typedef struct file_state {
    int64_t seconds, nanoseconds, size, identity;
} file_state;

typedef struct watched_file {
    struct watched_file *next;
    file_state state;
    char path[];
} watched_file;

static file_state state_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_state){0};
    return (file_state){status.st_mtime, NANOSECONDS(status), status.st_size,
                        (int64_t)status.st_ino};
}

bool watch_file(watch *w, const char *path) {
    for (const watched_file *known = w->files; known; known = known->next)
        if (strcmp(known->path, path) == 0)
            return true;

    size_t size = strlen(path) + 1;
    watched_file *file = malloc(sizeof *file + size);
    if (!file)
        return false;

    file->next = w->files;
    file->state = state_of(path);
    memcpy(file->path, path, size);
    w->files = file;
    return true;
}

bool files_were_saved(watch *w) {
    bool is_changing = false;
    for (watched_file *file = w->files; file; file = file->next) {
        file_state now = state_of(file->path);
        is_changing |= memcmp(&now, &file->state, sizeof now) != 0;
        file->state = now;
    }

    bool were_saved = w->has_changed && !is_changing;
    w->has_changed = is_changing;
    return were_saved;
}

void stop_watching(watch *w) {
    while (w->files) {
        watched_file *next = w->files->next;
        free(w->files);
        w->files = next;
    }
}
