// Lists the temporary files and child processes that exist, so that a program which is told to stop
// can end them from any thread, whatever its other threads are doing.
#pragma once

#include "io/os/system.h"

typedef struct cleanup {
    struct cleanup *next;
    const char *file;          // or NULL
    const os_process *process; // or NULL
} cleanup;

// Hold mote_os_lock around each of these, together with the call that makes or ends the item.
void mote_add_cleanup(cleanup *item);
void mote_cancel_cleanup(const cleanup *item);

// Kills the processes and removes the files. It keeps the lock, so no others can follow; exit next.
void mote_run_cleanups(void);
