// Times contenders against each other, and reports their ratios against targets.
#include "support/race.h"

#include "base/pages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The first repetition of a turn refills the caches that the others emptied.
#define REPETITIONS 3

static const char *current_title = "";
static double own_time; // of the repetition that is running; 0 if it gives none

// A line of the record: the race, the figure's name, its value and unit, and any target.
static void record(const char *what, double figure, const char *unit, const char *relation,
                   double target) {
    const char *path = getenv("MOTE_BENCH_RECORD");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;

    fprintf(file, "%s\t%s\t%g\t%s\t%s\t%g\n", current_title, what, figure, unit, relation, target);
    fclose(file);
}

void race_demand(bool holds, const char *problem) {
    if (holds)
        return;

    fprintf(stderr, "%s\n", problem);
    exit(2);
}

void race_require(bool succeeded, const mote_error *error) {
    char text[MOTE_ERROR_TEXT_SIZE];
    if (!succeeded)
        race_demand(false, mote_error_format(error, text, sizeof text));
}

mote_context_desc race_context_desc(int threads) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = threads;
    if (mote_simd_available(MOTE_SIMD_AVX2))
        desc.simd = MOTE_SIMD_AVX2;
    return desc;
}

void *race_allocate(size_t bytes) {
    void *memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    race_demand(memory, "out of memory");
    mote_prefer_large_pages(memory, bytes);
    return memory;
}

double race_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void race_own_time(double seconds) {
    own_time = seconds;
}

void race_heading(const char *title) {
    static char kept[256];
    snprintf(kept, sizeof kept, "%s", title);
    current_title = kept;
    printf("\n%s\n", title);
}

void race_figure(const char *what, double figure, const char *unit) {
    printf("  %-52s %10.3f %s\n", what, figure, unit);
    record(what, figure, unit, "", 0);
}

static void take_turn(contender *runner) {
    for (int i = 0; i < REPETITIONS; i++) {
        own_time = 0;
        double start = race_clock();
        runner->run(runner->state);
        runner->seconds = fmin(runner->seconds, own_time > 0 ? own_time : race_clock() - start);
    }
}

void race(const char *title, contender *contenders, int count, int rounds) {
    for (int i = 0; i < count; i++)
        contenders[i].seconds = INFINITY;

    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++)
            take_turn(&contenders[i]);

    race_heading(title);
    for (int i = 0; i < count; i++)
        race_figure(contenders[i].name, 1e3 * contenders[i].seconds, "ms");
}

void race_with_avx512(contender wide) {
    if (!mote_simd_available(MOTE_SIMD_AVX512))
        return;

    wide.seconds = INFINITY;
    for (double start = race_clock(); race_clock() - start < 1;)
        take_turn(&wide);

    char name[128];
    snprintf(name, sizeof name, "%s, AVX-512", wide.name);
    race_figure(name, 1e3 * wide.seconds, "ms");
}

static bool report(const char *what, double figure, const char *unit, const char *relation,
                   double target, bool met) {
    printf("  %-52s %10.2f%s    target: %s %g%s, %s\n", what, figure, unit, relation, target, unit,
           met ? "met" : "MISSED");
    record(what, figure, unit, relation, target);
    return met;
}

bool race_at_least(const char *what, double figure, double target) {
    return report(what, figure, "x", "at least", target, figure >= target);
}

bool race_at_most(const char *what, double figure, double target) {
    return report(what, figure, "x", "at most", target, figure <= target);
}

bool race_percent_at_most(const char *what, double figure, double target) {
    return report(what, figure, "%", "at most", target, figure <= target);
}
