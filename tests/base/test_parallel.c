// Every chunk runs once, on a worker of its own, in the IEEE mode.
#include "support/check.h"

#include "base/threads/parallel.h"

#include <fenv.h>
#include <stdatomic.h>

#define CHUNKS 1000

typedef struct tally {
    atomic_int runs[CHUNKS];
    atomic_int busy[8];
    atomic_int faults;
} tally;

static void count_chunk(void *job, int chunk, int worker) {
    tally *counts = job;
    counts->faults += counts->busy[worker]++ != 0;

    volatile float one = 1.0f;
    counts->faults += one + 1e-10f != 1.0f;

    counts->runs[chunk]++;
    counts->busy[worker]--;
}

static void check_all_sizes(const mote_context *context) {
    for (int chunks = 0; chunks <= CHUNKS; chunks += 1 + chunks / 8) {
        tally counts = {0};
        mote_parallel_for(context, chunks, count_chunk, &counts);

        assert_int_equal(counts.faults, 0);
        for (int i = 0; i < CHUNKS; i++)
            assert_int_equal(counts.runs[i], i < chunks);
    }
}

TEST(runs_each_chunk_once_and_restores_the_hosts_rounding) {
    fesetround(FE_UPWARD);
    for (int threads = 1; threads <= 7; threads++) {
        host recorder;
        host_open(&recorder, threads, MOTE_SIMD_BEST);
        check_all_sizes(recorder.context);
        host_close(&recorder);
    }

    volatile float one = 1.0f;
    volatile float sum = one + 1e-10f;
    fesetround(FE_TONEAREST);
    assert_true(sum > 1.0f);
}

static void run_backwards(void *user, mote_task *task, void *argument, int count) {
    ++*(int *)user;
    while (count-- > 0)
        task(argument, count);
}

TEST(runs_on_the_hosts_task_system) {
    int calls = 0;
    mote_context_desc desc = mote_context_defaults();
    desc.threads = 5;
    desc.user = &calls;
    desc.run_tasks = run_backwards;

    mote_context *context = mote_context_create(&desc, NULL);
    require(context);
    check_all_sizes(context);
    assert_true(calls > 0);
    mote_context_destroy(context);
}

TEST(refuses_a_descriptor_without_its_size) {
    mote_context_desc desc = {.threads = 1};
    mote_error error;
    assert_null(mote_context_create(&desc, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_each_chunk_once_and_restores_the_hosts_rounding),
        cmocka_unit_test(runs_on_the_hosts_task_system),
        cmocka_unit_test(refuses_a_descriptor_without_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
