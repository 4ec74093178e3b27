// Linked into each program of which ThreadSanitizer needs only the tests with "threads" in their
// names. It fails any other test that starts a thread, so that none can be missed.
#include "support/check.h"

#include <pthread.h>

__attribute__((constructor)) static void choose_tests(void) {
    if (LOOKS_FOR_RACES && is_quick_run())
        cmocka_set_test_filter("*threads*");
}

// The linker's --wrap gives these their names.
typedef int thread_starter(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *argument);
thread_starter __real_pthread_create, __wrap_pthread_create; // NOLINT(bugprone-reserved-identifier)

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    if (!strstr(running_test, "threads"))
        fail_test(__FILE__, __LINE__, "a test that starts a thread needs \"threads\" in its name");
    return __real_pthread_create(thread, attributes, run, argument);
}
