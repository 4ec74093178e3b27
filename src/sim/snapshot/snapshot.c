// Saves and restores a sim.
#include "mote/snapshot.h"

#include "base/simd/float_mode.h"
#include "base/snapshot_file.h"
#include "sim/snapshot/serialize.h"
#include "sim/storage.h"

static bool check_arguments(const mote_sim *sim, const void *bytes, mote_error *error) {
    return (sim || FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL")) &&
           (bytes || FAIL(error, MOTE_ERROR_ARGUMENT, "the bytes are NULL"));
}

static void serialize_body(serializer *stream, void *sim) {
    mote_serialize_sim(stream, sim);
    mote_serialize_samples(stream, sim);
}

static snapshot_subject subject_of(const mote_sim *sim) {
    return (snapshot_subject){"motesnap", "a snapshot", serialize_body, (mote_sim *)sim};
}

static size_t measure(const mote_sim *sim, serializer_task task) {
    return sim ? mote_snapshot_measure(subject_of(sim), task) : 0;
}

size_t mote_sim_snapshot_size(const mote_sim *sim) {
    sync_particles(sim);
    return measure(sim, SERIALIZE_SIZE);
}

size_t mote_sim_snapshot_limit(const mote_sim *sim) {
    return measure(sim, SERIALIZE_LIMIT);
}

size_t mote_sim_save(const mote_sim *sim, void *bytes, size_t room, mote_error *error) {
    if (!check_arguments(sim, bytes, error) || !fetch_particles(sim, error) ||
        !mote_check_loops(sim, error))
        return 0;
    return mote_snapshot_write(subject_of(sim), bytes, room, error);
}

bool mote_sim_restore(mote_sim *sim, const void *bytes, size_t size, mote_error *error) {
    if (!check_arguments(sim, bytes, error) ||
        !mote_snapshot_check_frame(subject_of(sim), bytes, size, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool is_valid = mote_snapshot_read(subject_of(sim), SERIALIZE_CHECK, bytes, size, error);
    is_valid &= mote_check_growth(sim, error);
    is_valid = is_valid && mote_make_host_copy(sim, error);
    if (is_valid) {
        sim->start.is_stale = false;
        if (sim->executor->mark_dirty)
            sim->executor->mark_dirty(sim);
        mote_snapshot_read(subject_of(sim), SERIALIZE_RESTORE, bytes, size, NULL);
        sim->endless_loop = NULL;
    }
    sim->executor->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return is_valid;
}
