// cmocka, and the assertions and contexts that all tests share.
#pragma once

#include "base/context.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define PI 3.14159265358979323846

extern const char *running_test;

#define TEST(name)                   \
    static void name##_body(void);   \
    static void name(void **state) { \
        (void)state;                 \
        running_test = #name;        \
        name##_body();               \
        running_test = "";           \
    }                                \
    static void name##_body(void)

// Whether MOTE_QUICK_TESTS is set, as it is where a test is run once more: under a sanitizer, or on
// a second GPU API. Such a run leaves out the tests named slow_*, so give that name only to a test
// whose code shorter ones reach too, such as a long run that measures accuracy.
bool is_quick_run(void);

// Ends the test. Unlike cmocka's own assertions, this tells the compiler and the analyser so.
_Noreturn void fail_test(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

#define require(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, "%s", #condition))

// For a call that fills `error`.
#define require_ok(call, error)                                                      \
    ((call) ? (void)0                                                                \
            : fail_test(__FILE__, __LINE__, "%s:%d: %s", (error).file, (error).line, \
                        (error).message))

// cmocka's assert_float_equal passes on NaN; these do not.
#define assert_near(actual, expected, tolerance)                                            \
    check_range(actual, (double)(expected) - (tolerance), (double)(expected) + (tolerance), \
                #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high) \
    check_range(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_range(double actual, double low, double high, const char *what, const char *file,
                 int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// Knuth's generator, which owes nothing to the library's. Its high bits are the random ones.
static inline uint64_t next_random(uint64_t *state) {
    return *state = *state * 6364136223846793005u + 1442695040888963407u;
}

// A context that records what the library asks of its host.
typedef struct host {
    mote_context *context;
    long allocations; // calls so far
    long live_blocks;
    long refuse_at; // the call, counted from 1, that fails; 0 for none
    int warnings;
    mote_error last_warning;
} host;

void host_open(host *recorder, int threads, mote_simd simd);

// Fails the test if any memory is still held.
void host_close(host *recorder);

// Runs the statement after it for each instruction set of this machine. Threads share their work
// alike on all, so ThreadSanitizer, which is slow, takes only the best.
#define FOR_EACH_SIMD(simd)                                               \
    for (mote_simd simd = MOTE_SIMD_SCALAR; mote_simd_name(simd); simd++) \
        if (LOOKS_FOR_RACES ? simd == mote_simd_best() : mote_simd_available(simd))
