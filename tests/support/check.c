// The assertions and contexts that all tests share.
#include "support/check.h"

#include <stdlib.h>

const char *running_test = "";

bool is_quick_run(void) {
    return getenv("MOTE_QUICK_TESTS") != NULL;
}

__attribute__((constructor)) static void choose_tests(void) {
    if (is_quick_run())
        cmocka_set_skip_filter("slow_*");
}

void fail_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_range(double actual, double low, double high, const char *what, const char *file,
                 int line) {
    if (!(actual >= low && actual <= high))
        fail_test(file, line, "%s is %.9g, outside [%.9g, %.9g]", what, actual, low, high);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part))
        fail_test(file, line, "\"%s\" is not in \"%s\"", part, text);
}

static void *record_allocation(void *user, size_t bytes) {
    host *recorder = user;
    if (++recorder->allocations == recorder->refuse_at)
        return NULL;

    void *memory = malloc(bytes);
    recorder->live_blocks += memory != NULL;
    return memory;
}

static void record_release(void *user, void *memory) {
    host *recorder = user;
    recorder->live_blocks--;
    free(memory);
}

static void record_warning(void *user, const mote_error *warning) {
    host *recorder = user;
    recorder->warnings++;
    recorder->last_warning = *warning;
}

void host_open(host *recorder, int threads, mote_simd simd) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = threads;
    desc.simd = simd;
    desc.user = recorder;
    desc.allocate = record_allocation;
    desc.release = record_release;
    desc.warn = record_warning;

    mote_error error;
    *recorder = (host){0};
    recorder->context = mote_context_create(&desc, &error);
    require_ok(recorder->context, error);
}

void host_close(host *recorder) {
    mote_context_destroy(recorder->context);
    assert_int_equal(recorder->live_blocks, 0);
}
