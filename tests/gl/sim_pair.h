// One scene as two sims, on the CPU and on the device, to be stepped together and compared.
#pragma once

#include "gpu.h"
#include "support/scenes.h"

typedef struct sim_pair {
    running cpu;
    running gpu;
} sim_pair;

// For a run_setup's `create`.
mote_sim *create_on_gpu(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error);

// Each fails the test if anything goes wrong. `setup` may be NULL.
void pair_open(sim_pair *pair, const char *text, const run_setup *setup);
void pair_step(sim_pair *pair, int steps);
void pair_close(sim_pair *pair);

// Returns the number of read-backs that the steps made.
int pair_count_read_backs(sim_pair *pair, int steps);

// As pair_step, and fails the test if the steps read anything back.
void pair_step_on_device(sim_pair *pair, int steps);

// The largest difference in any float of any system, over the larger of 1 and its size. Fails the
// test unless the counts are equal, and every row has the same id and other integers in both.
double pair_difference(const sim_pair *pair);

// The same check, and the part of all floats that differ by more than `tolerance`.
double pair_share_beyond(const sim_pair *pair, double tolerance);

// The same for the events that are reported to the host.
double pair_event_difference(const sim_pair *pair);

// Prints pair_difference, and fails the test if it is above the tolerance.
void pair_check_agreement(const sim_pair *pair, const char *what, double tolerance);

// The mean and the standard deviation of a column.
typedef struct moments {
    double mean;
    double deviation;
} moments;

moments column_moments(const mote_sim *sim, const char *system, const char *column);

// Fails the test if glslangValidator refuses one of a GPU sim's shaders. Says so if it is missing.
void check_with_glslang(const mote_sim *sim);
