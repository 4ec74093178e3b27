// The threads that mote runs on when the host brings no task system.
//
// A waiting thread spins briefly and then sleeps. Passes follow each other within microseconds,
// which is too soon to sleep; but on a busy machine pure spinning steals the core from the very
// thread that it waits for.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity

#include "base/threads/pool.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads/threads.h"

#include <stdatomic.h>

#if defined(NO_THREADS)

int mote_core_count(void) {
    return 1;
}

pool *mote_pool_create(const mote_context *context, mote_error *error) {
    (void)FAIL(error, MOTE_ERROR_SYSTEM, "cannot start %d threads: this platform has none",
               context->desc.threads);
    return NULL;
}

// With no pool ever made, these have nothing to do.
void mote_pool_destroy(const mote_context *context, pool *workers) {
    (void)context, (void)workers;
}

void mote_pool_run(pool *workers, mote_task *task, void *argument, int count) {
    (void)workers, (void)task, (void)argument, (void)count;
}

#else

#define SPINS 2000

struct pool {
    mote_task *task;
    void *argument;
    atomic_int unclaimed; // tasks that no thread has started
    atomic_int unfinished;
    atomic_bool stopping;

    mutex lock;
    condition work_posted;
    condition work_finished;
    int thread_count;
    thread threads[MAX_THREADS];
};

int mote_core_count(void) {
    int cores = online_cores();
    return MAX(cores, 1);
}

static bool has_work(pool *workers) {
    return atomic_load(&workers->unclaimed) > 0 || atomic_load(&workers->stopping);
}

static bool is_finished(pool *workers) {
    return atomic_load(&workers->unfinished) == 0;
}

static void wait_until(pool *workers, bool (*ready)(pool *), condition *signal) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (ready(workers))
            return;
        spin_hint();
    }

    mutex_lock(&workers->lock);
    while (!ready(workers))
        condition_wait(signal, &workers->lock);
    mutex_unlock(&workers->lock);
}

static void wake(pool *workers, condition *signal) {
    mutex_lock(&workers->lock);
    condition_wake_all(signal);
    mutex_unlock(&workers->lock);
}

// Any thread takes any task, so nobody waits for a thread that is slow to wake.
static void run_unclaimed(pool *workers) {
    int left = atomic_load(&workers->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&workers->unclaimed, &left, left - 1))
            continue;

        workers->task(workers->argument, left - 1);
        if (atomic_fetch_sub(&workers->unfinished, 1) == 1)
            wake(workers, &workers->work_finished);
        left = atomic_load(&workers->unclaimed);
    }
}

static THREAD_RESULT worker_main(void *argument) {
    pool *workers = argument;
    while (!atomic_load(&workers->stopping)) {
        wait_until(workers, has_work, &workers->work_posted);
        run_unclaimed(workers);
    }
    return 0;
}

void mote_pool_run(pool *workers, mote_task *task, void *argument, int count) {
    workers->task = task;
    workers->argument = argument;
    atomic_store(&workers->unfinished, count);
    atomic_store(&workers->unclaimed, count);
    wake(workers, &workers->work_posted);

    run_unclaimed(workers);
    wait_until(workers, is_finished, &workers->work_finished);
}

pool *mote_pool_create(const mote_context *context, mote_error *error) {
    pool *workers = mote_allocate_zeroed(context, 1, sizeof *workers);
    if (!workers) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    mutex_init(&workers->lock);
    condition_init(&workers->work_posted);
    condition_init(&workers->work_finished);

    for (; workers->thread_count < context->desc.threads - 1; workers->thread_count++) {
        if (!thread_start(&workers->threads[workers->thread_count], worker_main, workers)) {
            (void)FAIL(error, MOTE_ERROR_SYSTEM, "cannot start %d threads", context->desc.threads);
            mote_pool_destroy(context, workers);
            return NULL;
        }
    }
    return workers;
}

void mote_pool_destroy(const mote_context *context, pool *workers) {
    if (!workers)
        return;

    atomic_store(&workers->stopping, true);
    wake(workers, &workers->work_posted);
    for (int i = 0; i < workers->thread_count; i++)
        thread_join(workers->threads[i]);

    condition_destroy(&workers->work_finished);
    condition_destroy(&workers->work_posted);
    mutex_destroy(&workers->lock);
    mote_release(context, workers);
}

#endif
