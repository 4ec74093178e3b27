// A context that cannot allocate its threads reports that, and leaks nothing.
#include "alloc_failures.h"

#include "base/context.h"

static bool start_threads(mote_context *context, const void *argument, mote_error *error) {
    (void)argument;
    mote_context_desc desc = context->desc;
    desc.threads = 3;

    mote_context *threaded = mote_context_create(&desc, error);
    bool started = threaded != NULL;
    mote_context_destroy(threaded);
    return started;
}

TEST(a_context_with_threads) {
    require(inject_in_reruns(start_threads, NULL) >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_with_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
