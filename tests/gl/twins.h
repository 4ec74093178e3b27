// One effect as two sims, on the CPU and on the device, to be moved on together and compared.
#pragma once

#include "gpu.h"
#include "mote/scene.h"
#include "support/scenes.h"

typedef struct twins {
    mote_effect *effect;
    mote_sim *cpu;
    mote_sim *gpu;
} twins;

// Each fails the test if anything goes wrong. `setup` may be NULL, and only its `path`, `settings`
// and `sim` count.
void twins_open(twins *pair, const char *text, const run_setup *setup);
void twins_step(const twins *pair, int steps);
void twins_close(twins *pair);

// The largest difference in any float of any system, over the larger of 1 and its size. Fails the
// test unless the counts are equal, and every row has the same id and other integers in both.
double twins_difference(const twins *pair);

// The same for the events that the host hears.
double twins_event_difference(const twins *pair);

// Of a column's floats.
typedef struct moments {
    double mean;
    double deviation;
} moments;

moments column_moments(const mote_sim *sim, const char *system, const char *column);
