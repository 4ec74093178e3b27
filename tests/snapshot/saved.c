// Snapshots for tests.
#include "saved.h"

#include "base/checksum.h"

#include <stdlib.h>

saved save(const running *run) {
    long allocations = run->recorder.allocations;
    saved made = {.size = mote_sim_snapshot_size(run->sim)};
    made.bytes = malloc(made.size);
    require(made.size <= mote_sim_snapshot_limit(run->sim));

    mote_error error;
    require_ok(mote_sim_save(run->sim, made.bytes, made.size, &error) == made.size, error);
    assert_int_equal(run->recorder.allocations, allocations);
    return made;
}

void restore(const running *run, saved from) {
    long allocations = run->recorder.allocations;
    mote_error error;
    require_ok(mote_sim_restore(run->sim, from.bytes, from.size, &error), error);
    assert_int_equal(run->recorder.allocations, allocations);
}

void update_checksum(saved changed) {
    uint64_t checksum = mote_checksum(0, changed.bytes, changed.size - sizeof checksum);
    memcpy(changed.bytes + changed.size - sizeof checksum, &checksum, sizeof checksum);
}

uint8_t *find_after(saved in, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= in.size; at++)
        if (memcmp(in.bytes + at, text, length) == 0)
            return in.bytes + at + length;
    fail_test(__FILE__, __LINE__, "the snapshot has no \"%s\"", text);
}

static void assert_same_system(const mote_sim *a, const mote_sim *b, const mote_system_info *of) {
    const mote_points *ours = mote_sim_points(a, of->name);
    const mote_points *theirs = mote_sim_points(b, of->name);
    require(ours->count == theirs->count && ours->births == theirs->births);
    require(ours->dropped == theirs->dropped && ours->relocated == theirs->relocated);
    require(ours->event_count == theirs->event_count);
    for (int i = 0; i < ours->event_count; i++)
        assert_memory_equal(&ours->events[i], &theirs->events[i],
                            offsetof(mote_event, normal) + sizeof ours->events->normal);

    size_t size = (size_t)ours->count * sizeof(float);
    assert_memory_equal(ours->x, theirs->x, size);
    for (int i = 0; i < of->column_count; i++)
        if (memcmp(mote_sim_column(a, of->name, of->columns[i]),
                   mote_sim_column(b, of->name, of->columns[i]), size) != 0)
            fail_test(__FILE__, __LINE__, "%s of %s differs at %g s", of->columns[i], of->name,
                      mote_sim_time(a));
}

void assert_same_points(const running *a, const running *b) {
    require(mote_sim_time(a->sim) == mote_sim_time(b->sim));
    for (int i = 0; mote_effect_system(a->effect, i); i++)
        assert_same_system(a->sim, b->sim, mote_effect_system(a->effect, i));
}
