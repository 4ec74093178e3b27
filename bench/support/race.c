// Times contenders against each other, and reports their ratios against targets.
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The first repetition of a turn refills the caches that the others emptied.
#define REPETITIONS 3

void race_require(bool succeeded, const mote_error *error) {
    if (succeeded)
        return;

    char text[MOTE_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", mote_error_format(error, text, sizeof text));
    exit(2);
}

void *race_allocate(size_t bytes) {
    void *memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    race_require(memory, &(mote_error){.status = MOTE_ERROR_MEMORY, .message = "out of memory"});
    return memory;
}

double race_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void take_turn(contender *runner) {
    for (int i = 0; i < REPETITIONS; i++) {
        double start = race_clock();
        runner->run(runner->state);
        runner->seconds = fmin(runner->seconds, race_clock() - start);
    }
}

void race(const char *title, contender *contenders, int count, int rounds) {
    for (int i = 0; i < count; i++)
        contenders[i].seconds = INFINITY;

    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++)
            take_turn(&contenders[i]);

    printf("\n%s\n", title);
    for (int i = 0; i < count; i++)
        printf("  %-52s %10.3f ms\n", contenders[i].name, 1e3 * contenders[i].seconds);
}

static bool report(const char *what, double figure, const char *relation, double target, bool met) {
    printf("  %-52s %10.2fx    target: %s %gx, %s\n", what, figure, relation, target,
           met ? "met" : "MISSED");
    return met;
}

bool race_at_least(const char *what, double figure, double target) {
    return report(what, figure, "at least", target, figure >= target);
}

bool race_at_most(const char *what, double figure, double target) {
    return report(what, figure, "at most", target, figure <= target);
}
