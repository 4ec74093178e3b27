// A scene running in a context of its own, as a contender.
#pragma once

#include "mote/scene.h"

typedef struct engine_options {
    const char *path;
    int threads; // 0 is 1
    bool is_native;
    const char *setting; // as for --set, or NULL
    mote_simd simd;      // 0 for that of race_context_desc
    bool times_jobs;     // see serial.h
} engine_options;

typedef struct engine {
    mote_context *context;
    mote_effect *effect;
    mote_sim *sim;
    size_t bytes; // that all three hold
} engine;

// The engine must stay where it is until it is closed.
void engine_open(engine *opened, engine_options options);
void engine_close(engine *opened);

void engine_step(void *opened);

// As race_with_avx512, for a scene.
void engine_race_with_avx512(const char *name, engine_options options);
