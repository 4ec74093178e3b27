// One scene as two sims, on the CPU and on the device, to be moved on together and compared.
#pragma once

#include "gpu.h"
#include "support/scenes.h"

typedef struct twins {
    running cpu;
    running gpu;
} twins;

// For a run_setup's `create`.
mote_sim *create_on_gpu(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error);

// Each fails the test if anything goes wrong. `setup` may be NULL.
void twins_open(twins *pair, const char *text, const run_setup *setup);
void twins_step(twins *pair, int steps);
void twins_close(twins *pair);

// Gives the read-backs that the steps made.
int twins_count_read_backs(twins *pair, int steps);

// As twins_step, and fails the test if the steps read anything back.
void twins_step_on_device(twins *pair, int steps);

// The largest difference in any float of any system, over the larger of 1 and its size. Fails the
// test unless the counts are equal, and every row has the same id and other integers in both.
double twins_difference(const twins *pair);

// The same check, and the part of all floats that differ by more than `tolerance`.
double twins_share_beyond(const twins *pair, double tolerance);

// The same for the events that the host hears.
double twins_event_difference(const twins *pair);

// Prints twins_difference, and fails the test if it is above the tolerance.
void twins_check_agreement(const twins *pair, const char *what, double tolerance);

// Of a column's floats.
typedef struct moments {
    double mean;
    double deviation;
} moments;

moments column_moments(const mote_sim *sim, const char *system, const char *column);

// Fails the test if glslangValidator refuses one of a GPU sim's shaders. Says so if it is missing.
void check_with_glslang(const mote_sim *sim);
