// Lists the temporary files and child processes that exist.
#include "io/os/cleanup.h"

static cleanup *first;

void mote_add_cleanup(cleanup *item) {
    item->next = first;
    first = item;
}

void mote_cancel_cleanup(const cleanup *item) {
    cleanup **link = &first;
    while (*link != item)
        link = &(*link)->next;
    *link = item->next;
}

// The processes go first, as one may be about to write one of the files.
void mote_run_cleanups(void) {
    mote_os_lock();
    for (const cleanup *item = first; item; item = item->next)
        if (item->process)
            mote_os_kill(item->process);
    for (const cleanup *item = first; item; item = item->next)
        if (item->file)
            mote_os_remove(item->file);
}
