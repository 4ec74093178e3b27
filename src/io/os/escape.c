// Catches a library's longjmp.
#include "io/os/escape.h"

bool mote_run_escapable(jmp_buf escape, bool (*work)(void *job), void *job) {
    if (setjmp(escape))
        return false;
    return work(job);
}
