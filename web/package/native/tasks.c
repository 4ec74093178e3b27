// Shares a context's tasks with Web Workers.
//
// A page's main thread may not sleep, and a worker may take long to start. So any thread takes any
// task, and the caller spins only for tasks that are already running.
#include "host.h"

#include <stdatomic.h>

#define SPINS 20000
#define STOPPED (-1)
#define FOR_EVER (-1)

// A worker takes a while to end, so it claims only the tasks that are posted for its own team.
#define PER_TEAM 65536

// Keep its address constant: Node 20's baseline compiler spoils a wait on a computed one.
static struct {
    mote_task *task;
    void *argument;
    atomic_int unclaimed; // team * PER_TEAM + the tasks that no thread has started; or STOPPED
    atomic_int unfinished;
} posted;

static int present_team;

static void post(int unclaimed, unsigned workers) {
    atomic_store(&posted.unclaimed, unclaimed);
    __builtin_wasm_memory_atomic_notify((int *)&posted.unclaimed, workers);
}

static bool is_for(int team, int unclaimed) {
    return unclaimed != STOPPED && unclaimed / PER_TEAM == team;
}

static void run_unclaimed(int team) {
    int left = atomic_load(&posted.unclaimed);
    while (is_for(team, left) && left % PER_TEAM > 0) {
        if (!atomic_compare_exchange_weak(&posted.unclaimed, &left, left - 1))
            continue;

        posted.task(posted.argument, left % PER_TEAM - 1);
        atomic_fetch_sub(&posted.unfinished, 1);
        left = atomic_load(&posted.unclaimed);
    }
}

void mote_web_run_tasks(void *user, mote_task *task, void *argument, int count) {
    (void)user;
    posted.task = task;
    posted.argument = argument;
    atomic_store(&posted.unfinished, count);
    post(present_team * PER_TEAM + count, (unsigned)count);

    run_unclaimed(present_team);
    while (atomic_load(&posted.unfinished) > 0)
        if (atomic_load(&posted.unclaimed) == STOPPED)
            __builtin_trap();
}

// Passes follow each other within microseconds, which is too soon to sleep.
void mote_web_run_worker(int team) {
    int idle = team * PER_TEAM;
    while (is_for(team, atomic_load(&posted.unclaimed))) {
        run_unclaimed(team);
        for (int spin = 0; spin < SPINS && atomic_load(&posted.unclaimed) == idle; spin++)
            continue;
        __builtin_wasm_memory_atomic_wait32((int *)&posted.unclaimed, idle, FOR_EVER);
    }
}

int mote_web_replace_workers(void) {
    post(++present_team * PER_TEAM, UINT32_MAX);
    return present_team;
}

void mote_web_stop_workers(void) {
    post(STOPPED, UINT32_MAX);
}
