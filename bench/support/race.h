// Times contenders against each other, and reports their ratios against targets. All figures are
// also appended to the file that MOTE_BENCH_RECORD names, from which scripts/bench writes the
// manual's.
#pragma once

#include "mote/base.h"

typedef struct contender {
    const char *name;
    void (*run)(void *state); // one repetition of the work
    void *state;
    double seconds; // the result: its fastest repetition
} contender;

// Each ends the program on a failure. The memory is aligned to a cache line; free it with free.
void race_demand(bool holds, const char *problem);
void race_require(bool succeeded, const mote_error *error);

// Holds mote to AVX2 where the CPU has it, since most players' machines have nothing wider.
mote_context_desc race_context_desc(int threads);

// On large pages where it can be, as the columns of mote and of NumPy are.
void *race_allocate(size_t bytes);

double race_clock(void); // seconds

// The contenders take turns, a few repetitions each, so that a noisy spell hits all of them.
void race(const char *title, contender *contenders, int count, int rounds);

// Where the CPU has AVX-512, times one more contender after a race, as "NAME, AVX-512".
void race_with_avx512(contender wide);

// For a repetition that timed itself, as one in another process does.
void race_own_time(double seconds);

// Figures belong to the last race, or else to the last heading.
void race_heading(const char *title);
void race_figure(const char *what, double figure, const char *unit);

// Each prints a figure beside its target, and returns whether the target is met.
bool race_at_least(const char *what, double figure, double target);
bool race_at_most(const char *what, double figure, double target);
bool race_percent_at_most(const char *what, double figure, double target);
