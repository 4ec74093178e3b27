// Injects allocation failures. It includes base/memory.c with its functions renamed, and wraps
// them, so the linker never pulls in the library's own copy.
#include "alloc_failures.h"

#include "base/context.h"
#include "base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define mote_allocate real_allocate
#define mote_allocate_zeroed real_allocate_zeroed
#define mote_arena_allocate real_arena_allocate
#define mote_arena_text real_arena_text
#define mote_arena_grow real_arena_grow

static void *real_allocate(const mote_context *context, size_t count, size_t size);
static void *real_allocate_zeroed(const mote_context *context, size_t count, size_t size);
static void *real_arena_allocate(arena *memory, size_t count, size_t size);
static char *real_arena_text(arena *memory, const char *text, size_t length);
static bool real_arena_grow(arena *memory, void *items, int *capacity, size_t size);

#include "base/memory.c" // NOLINT(bugprone-suspicious-include)

#undef mote_allocate
#undef mote_allocate_zeroed
#undef mote_arena_allocate
#undef mote_arena_text
#undef mote_arena_grow

#if defined(MOTE_SANITIZED)
size_t __sanitizer_get_current_allocated_bytes(void); // NOLINT(bugprone-reserved-identifier)
#define heap_in_use() __sanitizer_get_current_allocated_bytes()
#else
#define heap_in_use() ((size_t)0)
#endif

#define COUNT_TABLE_SIZE (1 << 17)

static struct {
    host recorder;
    bool is_running, forks;
    int path_limit;                // call paths to try per call site; 0 for every allocation
    long allocations, last_failed; // allocations in this run; the last that an earlier run failed
    const void *refused;           // the call site that failed in this run
    int failures, faults;
} injector;

static struct {
    uint64_t key;
    int count;
} seen[COUNT_TABLE_SIZE];

// How often this key has been counted before.
static int count_key(uint64_t key) {
    size_t at = mix_hash(key, 1) % COUNT_TABLE_SIZE;
    while (seen[at].count && seen[at].key != key)
        at = (at + 1) % COUNT_TABLE_SIZE;
    seen[at].key = key;
    return seen[at].count++;
}

void forget_call_sites(void) {
    memset(seen, 0, sizeof seen);
}

// The depth of the stack tells apart the call paths to a call site.
static bool is_due(const void *caller) {
    if (injector.path_limit == 0)
        return ++injector.allocations > injector.last_failed;

    uint32_t depth = (uint32_t)(uintptr_t)__builtin_frame_address(0);
    uint64_t call_site = mix_hash((uintptr_t)caller, 0);
    return count_key(mix_hash(call_site, depth)) == 0 && count_key(call_site) < injector.path_limit;
}

// As an offset, which addr2line takes whether or not the program was moved as it loaded.
static void report(const void *caller, const char *fault) {
    extern const char __executable_start[]; // NOLINT(bugprone-reserved-identifier)
    fprintf(stderr, "after a refusal at %#tx, %s\n", (const char *)caller - __executable_start - 1,
            fault);
    injector.faults++;
}

// False in the parent, once the child has ended.
static bool is_child(const void *caller) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); // or cmocka would go on to the next test
        signal(SIGBUS, SIG_DFL);
        signal(SIGFPE, SIG_DFL);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 60}, NULL); // of CPU time
        return true;
    }

    int status;
    require(child > 0 && waitpid(child, &status, 0) == child);
    if (status != 0)
        report(caller, WIFSIGNALED(status) ? "the process crashed" : "the process failed");
    return false;
}

// If this returns true, the host's allocator fails its next call.
static bool should_fail(const void *caller) {
    if (!injector.is_running || injector.refused || !is_due(caller))
        return false;

    injector.failures++;
    if (injector.forks && !is_child(caller))
        return false;

    injector.last_failed = injector.allocations;
    injector.refused = caller;
    injector.recorder.refuse_at = injector.recorder.allocations + 1;
    return true;
}

// Empties the arena's free space, so that it has to call the host's allocator.
static void exhaust_arena(arena *memory, const void *caller) {
    if (should_fail(caller))
        memory->remaining = 0;
}

void *mote_allocate(const mote_context *context, size_t count, size_t size) {
    should_fail(__builtin_return_address(0));
    return real_allocate(context, count, size);
}

void *mote_allocate_zeroed(const mote_context *context, size_t count, size_t size) {
    should_fail(__builtin_return_address(0));
    return real_allocate_zeroed(context, count, size);
}

void *mote_arena_allocate(arena *memory, size_t count, size_t size) {
    exhaust_arena(memory, __builtin_return_address(0));
    return real_arena_allocate(memory, count, size);
}

char *mote_arena_text(arena *memory, const char *text, size_t length) {
    exhaust_arena(memory, __builtin_return_address(0));
    return real_arena_text(memory, text, length);
}

// A list still doubles, but its capacity is raised by one item at a time, so that every PUSH comes
// here.
bool mote_arena_grow(arena *memory, void *items, int *capacity, size_t size) {
    exhaust_arena(memory, __builtin_return_address(0));
    bool is_full = *capacity == 0 || (*capacity >= 4 && (*capacity & (*capacity - 1)) == 0);
    bool is_refused = injector.recorder.refuse_at > injector.recorder.allocations;

    int doubled = *capacity;
    if ((is_full || is_refused) && !real_arena_grow(memory, items, &doubled, size))
        return false;
    ++*capacity;
    return true;
}

static int lowest_free_descriptor(void) {
    int copy = dup(STDERR_FILENO);
    close(copy);
    return copy;
}

// NULL if all is well.
static const char *run(job *work, const void *argument, mote_error *error) {
    int descriptor = lowest_free_descriptor(); // first, as ThreadSanitizer allocates for it
    size_t heap = heap_in_use();
    host_open(&injector.recorder, 1, MOTE_SIMD_BEST);

    *error = (mote_error){0};
    injector.allocations = 0;
    injector.refused = NULL;
    injector.is_running = true;
    bool succeeded = work(injector.recorder.context, argument, error);
    injector.is_running = false;
    mote_context_destroy(injector.recorder.context);

    if (!injector.refused)
        return succeeded ? NULL : error->message;
    if (succeeded)
        return "the job went on as if there had been none";
    if (error->status != MOTE_ERROR_MEMORY)
        return error->status == MOTE_OK ? "no error was filled in" : error->message;
    if (injector.recorder.live_blocks != 0 || heap_in_use() != heap)
        return "memory leaked";
    return lowest_free_descriptor() == descriptor ? NULL : "a file was left open";
}

// Libraries keep some memory from their first use.
static void warm_up(job *work, const void *argument) {
#if defined(MOTE_SANITIZED)
    mote_error error;
    host_open(&injector.recorder, 1, MOTE_SIMD_BEST);
    require_ok(work(injector.recorder.context, argument, &error), error);
    host_close(&injector.recorder);
#else
    (void)work, (void)argument;
#endif
}

static int inject_failures(job *work, const void *argument, bool forks) {
    const char *asked = getenv("REFUSALS");
    injector.path_limit = !asked ? 1 : same_text(asked, "all") ? 0 : INT_MAX;
    injector.forks = forks;
    injector.last_failed = injector.failures = injector.faults = 0;
    warm_up(work, argument);

    do {
        mote_error error;
        const char *fault = run(work, argument, &error);
        if (fault && !injector.refused)
            fail_test(__FILE__, __LINE__, "%s:%d: %s", error.file, error.line, fault);
        if (fault)
            report(injector.refused, fault);
        if (forks && injector.refused)
            _exit(fault != NULL);
    } while (injector.refused);

    assert_int_equal(injector.faults, 0);
    return injector.failures;
}

int inject_in_forks(job *work, const void *argument) {
    return inject_failures(work, argument, true);
}

int inject_in_reruns(job *work, const void *argument) {
    return inject_failures(work, argument, false);
}
