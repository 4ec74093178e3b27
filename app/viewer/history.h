// Checkpoints of a sim's run, so that seeking need not restart from time 0.
#pragma once

#include "mote/snapshot.h"

#define MAX_CHECKPOINTS 48

typedef struct checkpoint {
    double time; // in the sim
    void *bytes;
    size_t size;
} checkpoint;

// Starts zeroed. All checkpoints belong to the reference run: the one from time 0 with no user
// input.
typedef struct history {
    checkpoint checkpoints[MAX_CHECKPOINTS]; // in order of time
    int count;
    size_t bytes;
    bool has_diverged; // the sim no longer follows the reference run

    double saved_at, saving_seconds; // wall-clock time and duration of the last save
} history;

// Saves the sim if no checkpoint is near its time, and saving stays within `share` of the
// wall-clock time.
void save_checkpoint(history *past, const mote_sim *sim, double share);

// Restores the last checkpoint at or before `time`, if that shortens the way there. Returns whether
// it did.
bool restore_checkpoint(history *past, mote_sim *sim, double time);

// Drops all checkpoints, and marks the sim as diverged.
void clear_history(history *past);
