// Linked into each test that ThreadSanitizer does not run, to keep the list of those that it does
// complete.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-non-const-parameter, readability-inconsistent-declaration-*)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    (void)thread, (void)attributes, (void)run, (void)argument;
    fputs("This test starts a thread: add it to `threaded` in tests/CMakeLists.txt.\n", stderr);
    _Exit(EXIT_FAILURE);
}
