// Stands between the library and base/memory.c, whose functions it takes in under other names. The
// linker then has no need of the library's own copy.
#include "refusals.h"

#include "base/context.h"
#include "base/memory.h"

#include <assimp/cimport.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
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

#define TALLY_SIZE (1 << 17)

static struct {
    host recorder;
    bool is_running, forks;
    int ways;              // to each place; 0 for every allocation
    long passed, answered; // allocations in this run, and the last that an earlier run refused
    const void *refused;   // the place, in this run
    int refusals, faults;
} trial;

// How often this key has been counted before.
static int tally(uint64_t key) {
    static struct {
        uint64_t key;
        int count;
    } table[TALLY_SIZE];

    size_t at = mix_hash(key, 1) % TALLY_SIZE;
    while (table[at].count && table[at].key != key)
        at = (at + 1) % TALLY_SIZE;
    table[at].key = key;
    return table[at].count++;
}

// The depth of the stack tells apart the ways by which a place is reached.
static bool is_due(const void *caller) {
    if (trial.ways == 0)
        return ++trial.passed > trial.answered;

    uint32_t depth = (uint32_t)(uintptr_t)__builtin_frame_address(0);
    uint64_t spot = mix_hash((uintptr_t)caller, 0);
    return tally(mix_hash(spot, depth)) == 0 && tally(spot) < trial.ways;
}

// As an offset, which addr2line takes whether or not the program was moved as it loaded.
static void report(const void *caller, const char *fault) {
    extern const char __executable_start[]; // NOLINT(bugprone-reserved-identifier)
    fprintf(stderr, "after a refusal at %#tx, %s\n", (const char *)caller - __executable_start - 1,
            fault);
    trial.faults++;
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

// If so, the host refuses the next block.
static bool refuses(const void *caller) {
    if (!trial.is_running || trial.refused || !is_due(caller))
        return false;

    trial.refusals++;
    if (trial.forks && !is_child(caller))
        return false;

    trial.answered = trial.passed;
    trial.refused = caller;
    trial.recorder.refuse_at = trial.recorder.allocations + 1;
    return true;
}

// An arena with no room has to ask the host.
static void cramp(arena *memory, const void *caller) {
    if (refuses(caller))
        memory->room = 0;
}

void *mote_allocate(const mote_context *context, size_t count, size_t size) {
    refuses(__builtin_return_address(0));
    return real_allocate(context, count, size);
}

void *mote_allocate_zeroed(const mote_context *context, size_t count, size_t size) {
    refuses(__builtin_return_address(0));
    return real_allocate_zeroed(context, count, size);
}

void *mote_arena_allocate(arena *memory, size_t count, size_t size) {
    cramp(memory, __builtin_return_address(0));
    return real_arena_allocate(memory, count, size);
}

char *mote_arena_text(arena *memory, const char *text, size_t length) {
    cramp(memory, __builtin_return_address(0));
    return real_arena_text(memory, text, length);
}

// A list doubles as ever, but owns up to one item at a time, so that every PUSH comes here.
bool mote_arena_grow(arena *memory, void *items, int *capacity, size_t size) {
    cramp(memory, __builtin_return_address(0));
    bool is_full = *capacity == 0 || (*capacity >= 4 && (*capacity & (*capacity - 1)) == 0);
    bool is_refused = trial.recorder.refuse_at > trial.recorder.allocations;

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
    host_open(&trial.recorder, 1, MOTE_SIMD_BEST);

    *error = (mote_error){0};
    trial.passed = 0;
    trial.refused = NULL;
    trial.is_running = true;
    bool succeeded = work(trial.recorder.context, argument, error);
    trial.is_running = false;
    mote_context_destroy(trial.recorder.context);

    if (!trial.refused)
        return succeeded ? NULL : error->message;
    if (succeeded)
        return "the job went on as if there had been none";
    if (error->status != MOTE_ERROR_MEMORY)
        return error->status == MOTE_OK ? "no error was filled in" : error->message;
    if (trial.recorder.live_blocks != 0 || heap_in_use() != heap)
        return "memory leaked";
    return lowest_free_descriptor() == descriptor ? NULL : "a file was left open";
}

// Libraries keep some memory from their first use, and assimp the room for its last message.
static void warm_up(job *work, const void *argument) {
#if defined(MOTE_SANITIZED)
    char absent[200] = {0};
    memset(absent, '?', sizeof absent - 1);
    require(!aiImportFile(absent, 0));

    mote_error error;
    host_open(&trial.recorder, 1, MOTE_SIMD_BEST);
    require_ok(work(trial.recorder.context, argument, &error), error);
    host_close(&trial.recorder);
#else
    (void)work, (void)argument;
#endif
}

static int refuse_each(job *work, const void *argument, bool forks) {
    const char *asked = getenv("REFUSALS");
    trial.ways = !asked ? 1 : same_text(asked, "all") ? 0 : INT_MAX;
    trial.forks = forks;
    trial.answered = trial.refusals = trial.faults = 0;
    warm_up(work, argument);

    do {
        mote_error error;
        const char *fault = run(work, argument, &error);
        if (fault && !trial.refused)
            fail_test(__FILE__, __LINE__, "%s:%d: %s", error.file, error.line, fault);
        if (fault)
            report(trial.refused, fault);
        if (forks && trial.refused)
            _exit(fault != NULL);
    } while (trial.refused);

    assert_int_equal(trial.faults, 0);
    return trial.refusals;
}

int refuse_in_forks(job *work, const void *argument) {
    return refuse_each(work, argument, true);
}

int refuse_in_turns(job *work, const void *argument) {
    return refuse_each(work, argument, false);
}
