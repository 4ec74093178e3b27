// Runs another program, with no shell, and feeds its standard input.
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct process {
    const char *name;
    pid_t id;           // 0 if it is not running
    int input;          // our end of its standard input
    int log;            // our end of its standard output and error; -1 once it has closed them
    char log_tail[300]; // the end of what it wrote there
    size_t log_tail_size;
} process;

// The first argument is the program's name, to look for on the PATH, and must outlive the process.
// The last is NULL. Returns 0, or an errno value.
int mote_process_start(process *child, const char *const *arguments);

// A failure means that the program has stopped reading, and ends the process.
bool mote_process_feed(process *child, const void *bytes, size_t size, mote_error *error);

// Closes the program's input and waits. It fails, with the end of the program's log, unless the
// exit status is 0.
bool mote_process_finish(process *child, mote_error *error);

// Kills the process. This does nothing to a process that is zeroed or has ended.
void mote_process_kill(process *child);
