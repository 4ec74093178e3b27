// Keeps a bounded number of snapshots: close together near the present, and sparser further off.
#include "history.h"

#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((size_t)512 << 20)
#define LEAST_GAP 0.25 // seconds of the sim's

static int count_up_to(const history *past, double time) {
    int count = 0;
    while (count < past->count && past->moments[count].time <= time)
        count++;
    return count;
}

// The gap that a moment would leave, as seen from `now`.
static double worth(const history *past, int index, double now) {
    const moment *own = &past->moments[index];
    double before = index > 0 ? own[-1].time : own->time - LEAST_GAP;
    double after = index + 1 < past->count ? own[1].time : fmax(own->time, now);
    return (after - before) / (fabs(now - own->time) + LEAST_GAP);
}

static void drop_least_worth(history *past, double now) {
    int least = 0;
    for (int i = 1; i < past->count; i++)
        least = worth(past, i, now) < worth(past, least, now) ? i : least;

    moment *gone = &past->moments[least];
    past->bytes -= gone->size;
    free(gone->bytes);
    for (past->count--; gone < past->moments + past->count; gone++)
        *gone = gone[1];
    gone->bytes = NULL;
}

// A sim that can have no snapshot, or finds no room for one, does without.
static void save(history *past, const mote_sim *sim) {
    moment made = {mote_sim_time(sim), NULL, mote_sim_snapshot_size(sim)};
    if (made.size == 0 || made.size > MOST_BYTES / 2)
        return;

    while (past->count == MOST_MOMENTS || past->bytes + made.size > MOST_BYTES)
        drop_least_worth(past, made.time);

    made.bytes = malloc(made.size);
    if (!made.bytes || !mote_sim_save(sim, made.bytes, made.size, NULL)) {
        free(made.bytes);
        return;
    }

    int place = count_up_to(past, made.time);
    moment *slot = &past->moments[place];
    memmove(slot + 1, slot, (size_t)(past->count++ - place) * sizeof *slot);
    *slot = made;
    past->bytes += made.size;
}

void record_moment(history *past, const mote_sim *sim, double share) {
    double time = mote_sim_time(sim);
    double start = clock_seconds();
    if (past->has_strayed || share * (start - past->saved_at) <= past->saving_seconds ||
        count_up_to(past, time + LEAST_GAP) > count_up_to(past, time - LEAST_GAP))
        return;

    save(past, sim);
    past->saved_at = clock_seconds();
    past->saving_seconds = past->saved_at - start;
}

// A sim that has strayed goes on from where it is.
bool recall_moment(history *past, mote_sim *sim, double time) {
    int count = count_up_to(past, time);
    if (count == 0)
        return false;

    const moment *last = &past->moments[count - 1];
    double now = mote_sim_time(sim);
    bool is_nearer = time < now || (!past->has_strayed && last->time > now + LEAST_GAP);
    if (!is_nearer || !mote_sim_restore(sim, last->bytes, last->size, NULL))
        return false;

    past->has_strayed = false;
    return true;
}

void forget_history(history *past) {
    for (int i = 0; i < past->count; i++)
        free(past->moments[i].bytes);
    *past = (history){.has_strayed = true};
}
