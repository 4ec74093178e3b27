// Notes Ctrl-C and SIGTERM, so that a run can stop between two frames.
#include "cli.h"

#include <signal.h>
#include <stdatomic.h>

// Atomic, because the handler may run on any thread.
static atomic_int interruption;

static void note_interruption(int number) {
    interruption = number;
}

void catch_interruptions(void) {
    struct sigaction action = {.sa_handler = note_interruption,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool was_interrupted(void) {
    return interruption != 0;
}
