// Writes and checks the frame of a snapshot.
#include "base/snapshot_file.h"

#include "base/checksum.h"

// These, and the checksum at the end, are the same in every version.
enum {
    VERSION_AT = 8,
    SIZE_AT = 12,
    HEADER_SIZE = 20,
    CHECKSUM_SIZE = 8
};

size_t mote_snapshot_measure(snapshot_subject subject, serializer_task task) {
    serializer stream = {.task = task, .at = HEADER_SIZE + CHECKSUM_SIZE};
    subject.serialize(&stream, subject.state);
    return stream.at < SIZE_MAX ? (size_t)stream.at : SIZE_MAX;
}

size_t mote_snapshot_write(snapshot_subject subject, uint8_t *bytes, size_t room,
                           mote_error *error) {
    size_t size = mote_snapshot_measure(subject, SERIALIZE_SIZE);
    if (size > room || size == SIZE_MAX)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the snapshot takes %zu bytes, and there is room for %zu", size, room);

    memcpy(bytes, subject.magic, VERSION_AT);
    memcpy(bytes + VERSION_AT, &(uint32_t){SNAPSHOT_VERSION}, sizeof(uint32_t));
    memcpy(bytes + SIZE_AT, &(uint64_t){size}, sizeof(uint64_t));

    serializer stream = {.task = SERIALIZE_SAVE, .to = bytes, .at = HEADER_SIZE};
    subject.serialize(&stream, subject.state);
    uint64_t checksum = mote_checksum(0, bytes, (size_t)stream.at);
    memcpy(bytes + stream.at, &checksum, sizeof checksum);
    return size;
}

bool mote_snapshot_check_frame(snapshot_subject subject, const uint8_t *bytes, size_t size,
                               mote_error *error) {
    if (memcmp(bytes, subject.magic, MIN(size, VERSION_AT)) != 0)
        return FAIL(error, MOTE_ERROR_INPUT, "this is not %s", subject.name);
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

bool mote_snapshot_read(snapshot_subject subject, serializer_task task, const uint8_t *bytes,
                        size_t size, mote_error *error) {
    serializer stream = {.task = task,
                         .from = bytes,
                         .size = size - CHECKSUM_SIZE,
                         .at = HEADER_SIZE,
                         .version = serialized_word(bytes + VERSION_AT, 0),
                         .error = error};
    subject.serialize(&stream, subject.state);
    if (stream.at < stream.size)
        mote_serialize_refuse(&stream, "the snapshot is malformed: more follows the state");
    return !stream.has_failed;
}
