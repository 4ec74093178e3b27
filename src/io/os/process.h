// Runs another program, with no shell, and feeds its standard input.
#pragma once

#include "base/error.h"
#include "io/os/cleanup.h"

typedef struct process {
    const char *name;
    os_process running;
    cleanup cleanup;
} process;

// The first argument is the program's name, to look for on the PATH, and must outlive the process.
// The last is NULL. `child` must not move until it has ended. Returns 0, or an errno value.
int mote_process_start(process *child, const char *const *arguments);

// A failure means that the program has stopped reading, and ends the process.
bool mote_process_feed(process *child, const void *bytes, size_t size, mote_error *error);

// Closes the program's input and waits. It fails, with the end of the program's log, unless the
// exit status is 0.
bool mote_process_finish(process *child, mote_error *error);

// Kills the process. This does nothing to a process that is zeroed or has ended.
void mote_process_kill(process *child);
