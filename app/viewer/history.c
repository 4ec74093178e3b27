// Keeps a bounded number of snapshots: close together near the present, and sparser further off.
#include "history.h"

#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES ((size_t)512 << 20)
#define MIN_GAP 0.25 // seconds of sim time

static int count_up_to(const history *past, double time) {
    int count = 0;
    while (count < past->count && past->checkpoints[count].time <= time)
        count++;
    return count;
}

// The gap that dropping a checkpoint would leave, relative to its distance from `now`.
static double importance(const history *past, int index, double now) {
    const checkpoint *entry = &past->checkpoints[index];
    double before = index > 0 ? entry[-1].time : entry->time - MIN_GAP;
    double after = index + 1 < past->count ? entry[1].time : fmax(entry->time, now);
    return (after - before) / (fabs(now - entry->time) + MIN_GAP);
}

static void drop_least_important(history *past, double now) {
    int least = 0;
    for (int i = 1; i < past->count; i++)
        least = importance(past, i, now) < importance(past, least, now) ? i : least;

    checkpoint *dropped = &past->checkpoints[least];
    past->bytes -= dropped->size;
    free(dropped->bytes);
    for (past->count--; dropped < past->checkpoints + past->count; dropped++)
        *dropped = dropped[1];
    dropped->bytes = NULL;
}

// Does nothing if the sim cannot be saved, or the snapshot does not fit.
static void save(history *past, const mote_sim *sim) {
    checkpoint added = {mote_sim_time(sim), NULL, mote_sim_snapshot_size(sim)};
    if (added.size == 0 || added.size > MAX_BYTES / 2)
        return;

    while (past->count == MAX_CHECKPOINTS || past->bytes + added.size > MAX_BYTES)
        drop_least_important(past, added.time);

    added.bytes = malloc(added.size);
    if (!added.bytes || !mote_sim_save(sim, added.bytes, added.size, NULL)) {
        free(added.bytes);
        return;
    }

    int index = count_up_to(past, added.time);
    checkpoint *slot = &past->checkpoints[index];
    memmove(slot + 1, slot, (size_t)(past->count++ - index) * sizeof *slot);
    *slot = added;
    past->bytes += added.size;
}

void save_checkpoint(history *past, const mote_sim *sim, double share) {
    double time = mote_sim_time(sim);
    double start = mote_os_seconds();
    if (past->has_diverged || share * (start - past->saved_at) <= past->saving_seconds ||
        count_up_to(past, time + MIN_GAP) > count_up_to(past, time - MIN_GAP))
        return;

    save(past, sim);
    past->saved_at = mote_os_seconds();
    past->saving_seconds = past->saved_at - start;
}

// Seeking forward in a sim that has diverged continues from its current state.
bool restore_checkpoint(history *past, mote_sim *sim, double time) {
    int count = count_up_to(past, time);
    if (count == 0)
        return false;

    const checkpoint *last = &past->checkpoints[count - 1];
    double now = mote_sim_time(sim);
    bool is_nearer = time < now || (!past->has_diverged && last->time > now + MIN_GAP);
    if (!is_nearer || !mote_sim_restore(sim, last->bytes, last->size, NULL))
        return false;

    past->has_diverged = false;
    return true;
}

void clear_history(history *past) {
    for (int i = 0; i < past->count; i++)
        free(past->checkpoints[i].bytes);
    *past = (history){.has_diverged = true};
}
