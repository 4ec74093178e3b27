// Linked into the program under AddressSanitizer, where it waits for each new thread to start.
//
// A thread allocates as it starts. Unlike the C library, the sanitizer does not release its
// allocator's locks in a forked copy, so a fork at that moment would hang the reader of an FBX.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct start {
    void *(*run)(void *);
    void *argument;
    atomic_int has_begun;
} start;

static void *begin(void *argument) {
    start *wanted = argument;
    void *(*run)(void *) = wanted->run;
    argument = wanted->argument;
    wanted->has_begun = 1;
    return run(argument);
}

// The linker's --wrap gives these their names.
typedef int thread_starter(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *argument);
thread_starter __real_pthread_create, __wrap_pthread_create; // NOLINT(bugprone-reserved-identifier)

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    start wanted = {run, argument, 0};
    int fault = __real_pthread_create(thread, attributes, begin, &wanted);
    while (!fault && !wanted.has_begun)
        sched_yield();
    return fault;
}
