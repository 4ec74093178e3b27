// Saves and restores a sim: a header, the serialized state and a checksum.
#include "mote/snapshot.h"

#include "base/checksum.h"
#include "base/simd/float_mode.h"
#include "effect/solver.h"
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

// The GPU executor reads back its points, but not its solvers' state.
static bool check_sim(const mote_sim *sim, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
    if (sim->executor == mote_cpu_executor())
        return true;

    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const particle_system *system = &sim->effect->systems[i];
        for (int k = 0; k < system->solvers.count; k++)
            if (system->solvers.items[k]->kind->serialize)
                return FAIL(error, MOTE_ERROR_ARGUMENT,
                            "a sim on a GPU has no snapshots if it uses `%s`, as \"%s\" does; run "
                            "it on the CPU",
                            system->solvers.items[k]->kind->name, system->info.name);
    }
    return true;
}

static bool check_arguments(const mote_sim *sim, const void *bytes, mote_error *error) {
    return check_sim(sim, error) &&
           (bytes || FAIL(error, MOTE_ERROR_ARGUMENT, "the bytes are NULL"));
}

static size_t measure(const mote_sim *sim, serializer_task task) {
    if (!check_sim(sim, NULL))
        return 0;

    serializer stream = {.task = task, .at = HEADER_SIZE + CHECKSUM_SIZE};
    mote_serialize_sim(&stream, (mote_sim *)sim);
    return stream.at < SIZE_MAX ? (size_t)stream.at : SIZE_MAX;
}

size_t mote_sim_snapshot_size(const mote_sim *sim) {
    sync_counts(sim);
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
    mote_serialize_sim(&stream, (mote_sim *)sim);
    uint64_t checksum = mote_checksum(0, bytes, (size_t)stream.at);
    memcpy(bytes + stream.at, &checksum, sizeof checksum);
}

size_t mote_sim_save(const mote_sim *sim, void *bytes, size_t room, mote_error *error) {
    if (!check_arguments(sim, bytes, error))
        return 0;

    sync_particles(sim);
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
    mote_serialize_sim(&stream, sim);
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
    if (is_valid) {
        mote_begin_edit(sim);
        read_body(sim, SERIALIZE_RESTORE, bytes, size, NULL);
        sim->endless_loop = NULL;
    }
    sim->executor->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return is_valid;
}
