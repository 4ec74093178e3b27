// Shares a context's tasks with Web Workers.
//
// A page's main thread may not sleep, and a worker may take long to start. So any thread takes any
// task, and the caller spins only for tasks that are already running.
#include "host.h"

#include <stdatomic.h>

#define SPINS 20000
#define STOPPED (-1)
#define FOR_EVER (-1)

static struct {
    mote_task *task;
    void *argument;
    atomic_int unclaimed; // tasks that no thread has started, or STOPPED
    atomic_int unfinished;
} posted;

static void post(int count) {
    atomic_store(&posted.unclaimed, count);
    __builtin_wasm_memory_atomic_notify((int *)&posted.unclaimed, (unsigned)count);
}

static void run_unclaimed(void) {
    int left = atomic_load(&posted.unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&posted.unclaimed, &left, left - 1))
            continue;

        posted.task(posted.argument, left - 1);
        atomic_fetch_sub(&posted.unfinished, 1);
        left = atomic_load(&posted.unclaimed);
    }
}

void mote_web_run_tasks(void *user, mote_task *task, void *argument, int count) {
    (void)user;
    posted.task = task;
    posted.argument = argument;
    atomic_store(&posted.unfinished, count);
    post(count);

    run_unclaimed();
    while (atomic_load(&posted.unfinished) > 0)
        if (atomic_load(&posted.unclaimed) == STOPPED)
            __builtin_trap();
}

// Passes follow each other within microseconds, which is too soon to sleep.
void mote_web_run_worker(void) {
    while (atomic_load(&posted.unclaimed) != STOPPED) {
        run_unclaimed();
        for (int spin = 0; spin < SPINS && atomic_load(&posted.unclaimed) == 0; spin++)
            continue;
        __builtin_wasm_memory_atomic_wait32((int *)&posted.unclaimed, 0, FOR_EVER);
    }
}

void mote_web_stop_workers(void) {
    post(STOPPED);
}
