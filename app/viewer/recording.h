// A performance: how the parameters changed while the scene played. It is saved as CSV keys.
#pragma once

#include "controls.h"

typedef struct recorded_parameter {
    char *name;
    int count;
    float latest[MAX_COMPONENTS];
    int changes; // its first value is one
} recorded_parameter;

typedef struct recorded_change {
    double time;
    int parameter;
    float values[MAX_COMPONENTS];
} recorded_change;

// Starts zeroed, but for its path.
typedef struct recording {
    const char *path; // NULL if nothing is recorded
    recorded_parameter *parameters;
    recorded_change *changes; // in order of time
    int parameter_count, change_count, change_capacity;
    double end; // the time of the last step
    bool is_short_of_memory;
} recording;

// Checks, before the performance, that the file is new and can be written. Returns an exit status.
int start_recording(const recording *take);

// Notes the values with which the sim will take its next step, in place of any from that time on.
void record_step(recording *take, const mote_effect *effect, const mote_sim *sim);

// Writes the file, prints the flags that play it back, and frees the rest. Returns an exit status.
int finish_recording(recording *take);
