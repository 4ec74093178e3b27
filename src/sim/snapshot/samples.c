// Serializes the samples that a GPU sim's next steps depend on. A sim that has no place for one
// skips it, and a sim that gets none takes new ones.
#include "sim/snapshot/serialize.h"

static sample_state *find_sample(const mote_sim *sim, int index) {
    return sim->executor->find_sample ? sim->executor->find_sample(sim, index) : NULL;
}

static void serialize_words(serializer *stream, const sample_state *of, sample_words *words) {
    int most = serializer_reads(stream) ? INT32_MAX : of->room;
    int count = mote_serialize_count(stream, &(int){words->count}, most, "a sample's length");
    bool fits = of->max > 0 ? count == of->room : count <= of->room;
    void *items = fits ? words->items : NULL;
    if (of->max > 0)
        mote_serialize_floats(stream, items, (size_t)count, 0, of->max, "a sample");
    else
        mote_serialize_words(stream, items, (size_t)count);

    if (serializer_restores(stream))
        words->count = fits ? count : 0;
}

static void serialize_sample(serializer *stream, const mote_sim *sim, sample_state *of) {
    int delay = of->next.count > 0 ? (int)MIN(MAX(of->due - sim->steps, 0), of->delay) : 0;
    delay = mote_serialize_int(stream, &delay, 0, INT32_MAX, "a sample's time");
    if (serializer_restores(stream))
        of->due = sim->steps + MIN(delay, of->delay);

    serialize_words(stream, of, &of->seen);
    serialize_words(stream, of, &of->next);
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
