// Runs a test's shader after probe.glsl, and collects the values that it shows.
#pragma once

#include "data/table.h"
#include "support/scenes.h"
#include "support/scratch.h"
#include "support/text_buffer.h"

#define MAX_SHOWN 32768 // by all samples together

typedef struct shown {
    int line; // 0 if the sample showed no more
    scalar_type type;
    int size;
    uint32_t bits[4];
} shown;

typedef struct probe {
    const char *name; // for messages
    const char *text;
    int samples;
    int shows;            // more than any one sample makes
    const char *uniforms; // the inside of a YAML map, or NULL
    run_setup setup;
    shown results[MAX_SHOWN]; // the first of each sample, then the second of each...
} probe;

void probe_mote(probe *run);

// Fills the results from the columns of `shown` and `shown_tag`, whose rows are `stride` apart.
void probe_decode(probe *run, const uint32_t *const values[4], int stride, const uint32_t *tags);

// Fails the test unless each line shows what its comment says: `// is 1 2 3` for all samples, or
// `// is 1 | 2 | - | 4, 5` for each in turn, where the third shows nothing and the fourth twice.
void probe_check_comments(const probe *run);

double shown_number(const shown *value, int component);

// Compares component k. A float may be off by the tolerance times its size, or times 1 if it is
// smaller.
bool shown_agree(const shown *ours, const shown *theirs, int k, double tolerance);

// The text of a file under tests/glsl, valid until the next call. Fails the test if there is none.
const char *read_test_file(const char *name);

// Calls `visit` with the name and text of each file in a folder under tests/glsl.
void for_each_shader(const char *folder, void (*visit)(const char *name, const char *text));
