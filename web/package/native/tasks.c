// Shares a context's tasks with Web Workers.
//
// A page's main thread may not sleep, and a worker may take long to start. So any thread takes any
// task, and the caller spins only for tasks that are already running.
#include "host.h"

#include <stdatomic.h>

#define SPINS 20000
#define STOPPED (-1)
#define FOR_EVER (-1)

// The first has only the main module, and the second the crowds' part too. A worker takes a while
// to end, so each team has a queue of its own.
#define TEAMS 2

typedef struct task_queue {
    mote_task *task;
    void *argument;
    atomic_int unclaimed; // tasks that no thread has started, or STOPPED
    atomic_int unfinished;
} task_queue;

static task_queue queues[TEAMS];
static int present_team;

static void post(task_queue *queue, int count) {
    atomic_store(&queue->unclaimed, count);
    __builtin_wasm_memory_atomic_notify((int *)&queue->unclaimed, (unsigned)count);
}

static void run_unclaimed(task_queue *queue) {
    int left = atomic_load(&queue->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&queue->unclaimed, &left, left - 1))
            continue;

        queue->task(queue->argument, left - 1);
        atomic_fetch_sub(&queue->unfinished, 1);
        left = atomic_load(&queue->unclaimed);
    }
}

void mote_web_run_tasks(void *user, mote_task *task, void *argument, int count) {
    (void)user;
    task_queue *queue = &queues[present_team];
    queue->task = task;
    queue->argument = argument;
    atomic_store(&queue->unfinished, count);
    post(queue, count);

    run_unclaimed(queue);
    while (atomic_load(&queue->unfinished) > 0)
        if (atomic_load(&queue->unclaimed) == STOPPED)
            __builtin_trap();
}

int mote_web_replace_workers(void) {
    mote_web_stop_workers(present_team);
    if (++present_team == TEAMS)
        __builtin_trap();
    return present_team;
}

// Passes follow each other within microseconds, which is too soon to sleep.
void mote_web_run_worker(int team) {
    task_queue *queue = &queues[team];
    while (atomic_load(&queue->unclaimed) != STOPPED) {
        run_unclaimed(queue);
        for (int spin = 0; spin < SPINS && atomic_load(&queue->unclaimed) == 0; spin++)
            continue;
        __builtin_wasm_memory_atomic_wait32((int *)&queue->unclaimed, 0, FOR_EVER);
    }
}

void mote_web_stop_workers(int team) {
    post(&queues[team], STOPPED);
}
