// Snapshots of a sim's run, so that going to another time need not start from 0.
#pragma once

#include "mote/snapshot.h"

#define MOST_MOMENTS 48

typedef struct moment {
    double time; // the sim's
    void *bytes;
    size_t size;
} moment;

// Starts zeroed. All its moments are of one run: the one from time 0 that nobody has touched.
typedef struct history {
    moment moments[MOST_MOMENTS]; // in order of time
    int count;
    size_t bytes;
    bool has_strayed; // the sim has left that run

    double saved_at, saving_seconds; // by the clock, of the last snapshot
} history;

// Keeps the sim's state if no moment is near it, and saving takes no more than `share` of the time.
void record_moment(history *past, const mote_sim *sim, double share);

// Restores the last moment up to `time`, if the sim is then nearer to getting there. False if not.
bool recall_moment(history *past, mote_sim *sim, double time);

// Leaves it empty, with a sim that has strayed.
void forget_history(history *past);
