// Serializes the samples that a GPU sim's next steps depend on. A sim that has no place for one
// skips it, and a sim that gets none takes new ones.
#include "sim/snapshot/serialize.h"

static sample_state *find_sample(const mote_sim *sim, int index) {
    return sim->executor->find_sample ? sim->executor->find_sample(sim, index) : NULL;
}

static void serialize_copy(serializer *stream, const sample_state *of, sample_copy *copy,
                           int length) {
    bool is_filled = mote_serialize_count(stream, &(int){copy->is_filled}, 1, "a sample's flag");
    uint32_t *words = length == of->length ? copy->words : NULL;
    if (is_filled && of->max > 0)
        mote_serialize_floats(stream, (float *)words, (size_t)length, 0, of->max, "a sample");
    else if (is_filled)
        mote_serialize_words(stream, words, (size_t)length);

    if (serializer_restores(stream))
        copy->is_filled = is_filled && words;
}

static void serialize_sample(serializer *stream, const mote_sim *sim, sample_state *of) {
    int delay = of->next.is_filled ? (int)MIN(MAX(of->due - sim->steps, 0), of->delay) : 0;
    delay = mote_serialize_int(stream, &delay, 0, INT32_MAX, "a sample's time");
    if (serializer_restores(stream))
        of->due = sim->steps + MIN(delay, of->delay);

    int length = mote_serialize_int(stream, &(int){of->length}, 0, INT32_MAX, "a sample's length");
    serialize_copy(stream, of, &of->seen, length);
    serialize_copy(stream, of, &of->next, length);
}

void mote_serialize_samples(serializer *stream, const mote_sim *sim) {
    if (stream->version == 1)
        return;

    int own = 0;
    while (find_sample(sim, own))
        own++;

    int count = mote_serialize_int(stream, &(int){own}, 0, INT32_MAX, "the number of samples");
    for (int i = 0; i < count && !stream->has_failed; i++)
        serialize_sample(stream, sim, count == own ? find_sample(sim, i) : &(sample_state){0});
}
