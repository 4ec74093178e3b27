// Notices when any of a scene's files is saved.
#pragma once

#include <stdbool.h>

typedef struct watch {
    struct watched_file *files;
    bool has_changed;
} watch;

// Call this just before the file is read. The file need not exist. False if memory runs out.
bool watch_file(watch *w, const char *path);

// True at the first poll that finds no further change after a change, so that a save is complete.
bool files_were_saved(watch *w);
void stop_watching(watch *w);
