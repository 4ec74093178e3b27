// Runs scenes that tests write as text.
#pragma once

#include "mote/export.h"
#include "mote/scene.h"
#include "support/check.h"

// The start of a scene whose one system is "s". Its keys follow, indented by four.
#define ONE_SYSTEM "mote: 1\nsystems:\n  - name: s\n"

typedef struct running {
    host recorder;
    mote_effect *effect;
    mote_sim *sim;
} running;

typedef struct run_setup {
    int threads; // 0 is one
    mote_simd simd;
    bool unfused;
    bool native;
    const char *path; // "scene.yaml" if NULL; with no text, the file is read
    const char *folder;
    const char *settings[4];
    const mote_sim_desc *sim;

    // mote_sim_create, if NULL.
    mote_sim *(*create)(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error);
} run_setup;

// Formats a scene's text into a buffer that lasts until the next call.
const char *scene_text(const char *format, ...) PRINTF_LIKE(1);

// Each fails the test if anything goes wrong. `setup` may be NULL.
void run_open(running *run, const char *text, const run_setup *setup);
void run_steps(running *run, int steps);
void run_seek(running *run, double time);
void run_close(running *run);

// These read the scene's only system.
const mote_points *run_points(const running *run);
int run_count(const running *run);
const float *run_floats(const running *run, const char *column);

// Hashes the points alone. mote_sim_hash also covers the seed, the constants and the count of
// steps, so it tells two scenes apart even where their points are the same.
uint64_t run_points_hash(const running *run);
uint64_t points_hash_after(const char *text, const run_setup *setup, int steps);

uint64_t hash_after(const char *text, const run_setup *setup, int steps);

// Fails the test if the scene loads, or leaks memory.
mote_error scene_error(const char *text, const run_setup *setup);

// Checks an error about a file that a scene names at `place`, such as "scene.yaml:4". Both are
// named, each in the error's location or in its message.
void expect_file_error(mote_error error, const char *place, const char *part);
