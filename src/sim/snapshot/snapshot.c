// Saves and restores a sim: a header, the serialized state and a checksum.
#include "mote/snapshot.h"

#include "base/checksum.h"
#include "base/simd/float_mode.h"
#include "sim/snapshot/serialize.h"
#include "sim/storage.h"

// These, and the checksum at the end, are the same in every version.
#define MAGIC "motesnap"
enum {
    VERSION_AT = 8,
    SIZE_AT = 12,
    HEADER_SIZE = 20,
    CHECKSUM_SIZE = 8
};

static bool check_arguments(const mote_sim *sim, const void *bytes, mote_error *error) {
    return (sim || FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL")) &&
           (bytes || FAIL(error, MOTE_ERROR_ARGUMENT, "the bytes are NULL"));
}

static void serialize_body(serializer *stream, mote_sim *sim) {
    mote_serialize_sim(stream, sim);
    mote_serialize_samples(stream, sim);
}

static size_t measure(const mote_sim *sim, serializer_task task) {
    if (!sim)
        return 0;

    serializer stream = {.task = task, .at = HEADER_SIZE + CHECKSUM_SIZE};
    serialize_body(&stream, (mote_sim *)sim);
    return stream.at < SIZE_MAX ? (size_t)stream.at : SIZE_MAX;
}

size_t mote_sim_snapshot_size(const mote_sim *sim) {
    sync_particles(sim);
    return measure(sim, SERIALIZE_SIZE);
}

size_t mote_sim_snapshot_limit(const mote_sim *sim) {
    return measure(sim, SERIALIZE_LIMIT);
}

static void write_snapshot(const mote_sim *sim, uint8_t *bytes, uint64_t size) {
    memcpy(bytes, MAGIC, VERSION_AT);
    memcpy(bytes + VERSION_AT, &(uint32_t){SNAPSHOT_VERSION}, sizeof(uint32_t));
    memcpy(bytes + SIZE_AT, &size, sizeof size);

    serializer stream = {.task = SERIALIZE_SAVE, .to = bytes, .at = HEADER_SIZE};
    serialize_body(&stream, (mote_sim *)sim);
    uint64_t checksum = mote_checksum(0, bytes, (size_t)stream.at);
    memcpy(bytes + stream.at, &checksum, sizeof checksum);
}

size_t mote_sim_save(const mote_sim *sim, void *bytes, size_t room, mote_error *error) {
    if (!check_arguments(sim, bytes, error) || !fetch_particles(sim, error))
        return 0;

    size_t size = measure(sim, SERIALIZE_SIZE);
    if (!mote_check_loops(sim, error))
        return 0;
    if (size > room || size == SIZE_MAX) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "the snapshot takes %zu bytes, and there is room for %zu", size, room);
        return 0;
    }

    write_snapshot(sim, bytes, size);
    return size;
}

static bool check_header_and_checksum(const uint8_t *bytes, size_t size, mote_error *error) {
    if (memcmp(bytes, MAGIC, MIN(size, VERSION_AT)) != 0)
        return FAIL(error, MOTE_ERROR_INPUT, "this is not a snapshot");
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return FAIL(error, MOTE_ERROR_INPUT, "the snapshot is cut off after %zu bytes", size);

    uint32_t version;
    uint64_t whole;
    uint64_t checksum;
    memcpy(&version, bytes + VERSION_AT, sizeof version);
    memcpy(&whole, bytes + SIZE_AT, sizeof whole);
    memcpy(&checksum, bytes + size - CHECKSUM_SIZE, sizeof checksum);

    if (whole != size)
        return FAIL(error, MOTE_ERROR_INPUT, "the snapshot is %s: it has %zu bytes, and says %llu",
                    whole > size ? "cut off" : "damaged", size, (unsigned long long)whole);
    if (checksum != mote_checksum(0, bytes, size - CHECKSUM_SIZE))
        return FAIL(error, MOTE_ERROR_INPUT, "the snapshot is damaged: its checksum is wrong");
    if (version < 1 || version > SNAPSHOT_VERSION)
        return FAIL(
            error, MOTE_ERROR_INPUT,
            "the snapshot needs a later mote: it is of version %lu, and this one reads up to %d",
            (unsigned long)version, SNAPSHOT_VERSION);
    return true;
}

static bool read_body(mote_sim *sim, serializer_task task, const uint8_t *bytes, size_t size,
                      mote_error *error) {
    serializer stream = {.task = task,
                         .from = bytes,
                         .size = size - CHECKSUM_SIZE,
                         .at = HEADER_SIZE,
                         .version = serialized_word(bytes + VERSION_AT, 0),
                         .error = error};
    serialize_body(&stream, sim);
    if (stream.at < stream.size)
        mote_serialize_refuse(&stream, "the snapshot is malformed: more follows the state");
    return !stream.has_failed;
}

bool mote_sim_restore(mote_sim *sim, const void *bytes, size_t size, mote_error *error) {
    if (!check_arguments(sim, bytes, error) || !check_header_and_checksum(bytes, size, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool is_valid = read_body(sim, SERIALIZE_CHECK, bytes, size, error);
    is_valid &= mote_check_growth(sim, error);
    is_valid = is_valid && mote_make_host_copy(sim, error);
    if (is_valid) {
        sim->start.is_stale = false;
        if (sim->executor->mark_dirty)
            sim->executor->mark_dirty(sim);
        read_body(sim, SERIALIZE_RESTORE, bytes, size, NULL);
        sim->endless_loop = NULL;
    }
    sim->executor->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return is_valid;
}
