// The threads that mote runs on when the host brings no task system.
//
// A waiting thread spins briefly and then sleeps. Passes follow each other within microseconds,
// which is too soon to sleep; but on a busy machine pure spinning steals the core from the very
// thread that it waits for.
#include "base/pool.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define SPINS 2000

struct pool {
    mote_task *task;
    void *argument;
    atomic_int unclaimed; // tasks that no thread has started
    atomic_int unfinished;
    atomic_bool stopping;

    pthread_mutex_t mutex;
    pthread_cond_t work_posted;
    pthread_cond_t work_finished;
    int thread_count;
    pthread_t threads[MAX_THREADS];
};

int mote_core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (int)cores : 1;
}

static bool has_work(pool *workers) {
    return atomic_load(&workers->unclaimed) > 0 || atomic_load(&workers->stopping);
}

static bool is_finished(pool *workers) {
    return atomic_load(&workers->unfinished) == 0;
}

static void wait_until(pool *workers, bool (*ready)(pool *), pthread_cond_t *signal) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (ready(workers))
            return;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#endif
    }

    pthread_mutex_lock(&workers->mutex);
    while (!ready(workers))
        pthread_cond_wait(signal, &workers->mutex);
    pthread_mutex_unlock(&workers->mutex);
}

static void wake(pool *workers, pthread_cond_t *signal) {
    pthread_mutex_lock(&workers->mutex);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&workers->mutex);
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

static void *serve(void *argument) {
    pool *workers = argument;
    while (!atomic_load(&workers->stopping)) {
        wait_until(workers, has_work, &workers->work_posted);
        run_unclaimed(workers);
    }
    return NULL;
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

    pthread_mutex_init(&workers->mutex, NULL);
    pthread_cond_init(&workers->work_posted, NULL);
    pthread_cond_init(&workers->work_finished, NULL);

    for (; workers->thread_count < context->desc.threads - 1; workers->thread_count++) {
        if (pthread_create(&workers->threads[workers->thread_count], NULL, serve, workers) != 0) {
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
        pthread_join(workers->threads[i], NULL);

    pthread_cond_destroy(&workers->work_finished);
    pthread_cond_destroy(&workers->work_posted);
    pthread_mutex_destroy(&workers->mutex);
    mote_release(context, workers);
}
