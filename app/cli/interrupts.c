// Ends the program on Ctrl-C, SIGTERM or SIGHUP, and leaves no temporary file.
#include "cli.h"

#include "io/os/cleanup.h"

#include <stdatomic.h>
#include <stdlib.h>

#define GRACE_MILLISECONDS 250

static atomic_bool awaits_checkpoint;

// This runs on a thread of its own, so it keeps away from the state of messages.c.
static void stop(void) {
    const char *clear = mote_os_is_terminal(stderr) ? "\r\033[K" : "";
    if (atomic_exchange(&awaits_checkpoint, false)) {
        fprintf(stderr, "%smote: saving the checkpoint; Ctrl-C again stops without it\n", clear);
        return;
    }

    mote_run_cleanups();
    fprintf(stderr, "%smote: stopped\n", clear);
    _Exit(EXIT_FAILED);
}

void catch_interrupts(void) {
    mote_os_catch_interrupts(GRACE_MILLISECONDS, stop);
}

void await_checkpoint(void) {
    awaits_checkpoint = true;
}
