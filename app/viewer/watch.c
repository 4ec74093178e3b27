// Compares what the file system says of each file with what it said before. That works on every
// system, and also for an editor that saves by renaming a new file over the old.
#include "watch.h"

#include "io/os/system.h"

#include <stdlib.h>

typedef struct watched_file {
    struct watched_file *next;
    file_status status; // all zeros for a file that is missing
    char path[];
} watched_file;

bool watch_file(watch *w, const char *path) {
    for (const watched_file *known = w->files; known; known = known->next)
        if (strcmp(known->path, path) == 0)
            return true;

    size_t size = strlen(path) + 1;
    watched_file *file = malloc(sizeof *file + size);
    if (!file)
        return false;

    file->next = w->files;
    mote_os_status(path, &file->status);
    memcpy(file->path, path, size);
    w->files = file;
    return true;
}

bool files_were_saved(watch *w) {
    bool is_changing = false;
    for (watched_file *file = w->files; file; file = file->next) {
        file_status before = file->status;
        mote_os_status(file->path, &file->status);
        is_changing |= file->status.modified != before.modified ||
                       file->status.size != before.size || file->status.index != before.index;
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
