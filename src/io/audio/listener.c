// Follows the levels and onsets of a sound's bands, as its samples come. A file goes through the
// same code as a microphone. The Fourier transform uses mote's own sine, so its bits are the same
// on every platform, as a sim's are.
#include "base/simd/float_mode.h"
#include "effect/effect.h"
#include "io/audio/audio.h"
#include "mote/math/elementary.h"

#include <math.h>

#define HOPS_PER_SECOND 100
#define SHORTEST_WINDOW 0.04 // seconds; a window is the next power of two samples
#define LOUDEST 1e6f         // of a sample

// An onset is a level that leaps above its recent mean, by a factor and a margin.
#define MEAN_SECONDS 0.1f
#define ONSET_FACTOR 1.6f
#define ONSET_MARGIN 0.02f

typedef struct follower {
    float from, to;   // in bins, where bin k spans k to k + 1
    float rise, fall; // the share of a gap that is left after one hop
    bool is_onsets;
    bool is_in_onset;
    float mean;
} follower;

struct mote_listener {
    arena memory; // holds the listener itself, if the host made it
    const sound_band *bands;
    int band_count;
    follower *followers;
    float *values; // one for each follower
    int count;

    int rate, size;
    int64_t heard, hops; // hop n ends at sample `delay` + n * rate / HOPS_PER_SECOND
    int delay;
    float *recent; // the last `size` samples, as a ring
    float *window;
    float *cosines, *sines; // from index h on: the h twiddle factors of the butterflies that span h
    float *real, *imaginary;
    int *reversed; // each index with its bits in reverse
};

static float share_left(float seconds) {
    return seconds > 0 ? mote_exp(-1 / (seconds * HOPS_PER_SECOND)) : 0;
}

static float edge_of(const mote_listener *ear, const sound_band *band, int edge) {
    float pitch = band->low * mote_pow(band->high / band->low, (float)edge / (float)band->count);
    return MIN(pitch * (float)ear->size / (float)ear->rate + 0.5f, (float)ear->size / 2);
}

static bool start(mote_listener *ear, arena *memory, const sound_band *bands, int band_count,
                  int rate) {
    *ear = (mote_listener){.bands = bands, .band_count = band_count, .rate = rate, .size = 2};
    while (ear->size < SHORTEST_WINDOW * rate)
        ear->size *= 2;
    for (int i = 0; i < band_count; i++)
        ear->count += bands[i].count;

    float **arrays[] = {&ear->recent, &ear->window, &ear->cosines,
                        &ear->sines,  &ear->real,   &ear->imaginary};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        if (!(*arrays[i] = NEW_ARRAY(memory, float, ear->size)))
            return false;
    ear->reversed = NEW_ARRAY(memory, int, ear->size);
    ear->values = NEW_ARRAY(memory, float, ear->count);
    follower *next = ear->followers = NEW_ARRAY(memory, follower, ear->count);
    if (!ear->reversed || !ear->values || !next)
        return false;

    for (int i = 1, span = 1; i < ear->size; i++) {
        span = i < 2 * span ? span : i;
        ear->window[i] = 0.5f - 0.5f * mote_cos(2 * MOTE_PI * (float)i / (float)ear->size);
        ear->cosines[i] = mote_cos(MOTE_PI * (float)(i - span) / (float)span);
        ear->sines[i] = -mote_sin(MOTE_PI * (float)(i - span) / (float)span);
        ear->reversed[i] = ear->reversed[i / 2] / 2 + i % 2 * (ear->size / 2);
    }
    for (const sound_band *band = bands; band < bands + band_count; band++)
        for (int k = 0; k < band->count; k++)
            *next++ = (follower){edge_of(ear, band, k), edge_of(ear, band, k + 1),
                                 share_left(band->attack), share_left(band->release),
                                 .is_onsets = band->is_onsets};
    return true;
}

static void butterflies(float *restrict real, float *restrict imaginary, float *restrict far_real,
                        float *restrict far_imaginary, const mote_listener *ear, int span) {
    const float *cosines = ear->cosines + span, *sines = ear->sines + span;
    for (int k = 0; k < span; k++) {
        float x = far_real[k] * cosines[k] - far_imaginary[k] * sines[k];
        float y = far_real[k] * sines[k] + far_imaginary[k] * cosines[k];
        far_real[k] = real[k] - x;
        far_imaginary[k] = imaginary[k] - y;
        real[k] += x;
        imaginary[k] += y;
    }
}

// Cooley and Tukey's radix 2, of the recent samples under a Hann window.
static void transform(mote_listener *ear) {
    float *real = ear->real, *imaginary = ear->imaginary;
    for (int i = 0; i < ear->size; i++) {
        real[ear->reversed[i]] = ear->window[i] * ear->recent[(ear->heard + i) & (ear->size - 1)];
        imaginary[i] = 0;
    }
    for (int span = 1; span < ear->size; span *= 2)
        for (int i = 0; i < ear->size; i += 2 * span)
            butterflies(real + i, imaginary + i, real + i + span, imaginary + i + span, ear, span);
}

// The amplitude of the sine that has the band's power. A Hann window's mean square is 3/8.
static float level_of(const mote_listener *ear, const follower *band) {
    float power = 0;
    for (int k = (int)band->from; (float)k < band->to; k++) {
        float share = MIN((float)k + 1, band->to) - MAX((float)k, band->from);
        power += share * (ear->real[k] * ear->real[k] + ear->imaginary[k] * ear->imaginary[k]);
    }
    return sqrtf(power * (32.0f / 3)) / (float)ear->size;
}

static float follow(follower *band, float value, float level) {
    if (!band->is_onsets)
        return level + (value - level) * (level > value ? band->rise : band->fall);

    bool was_in_onset = band->is_in_onset;
    band->is_in_onset = level > ONSET_FACTOR * band->mean + ONSET_MARGIN ||
                        (was_in_onset && level > band->mean + ONSET_MARGIN);
    band->mean = level + (band->mean - level) * share_left(MEAN_SECONDS);
    return band->is_in_onset && !was_in_onset ? 1 : value * band->fall;
}

// Returns whether the sample ended a hop.
static bool hear(mote_listener *ear, float sample) {
    ear->recent[ear->heard++ & (ear->size - 1)] = fabsf(sample) < LOUDEST ? sample : 0;
    if ((ear->heard - ear->delay) * HOPS_PER_SECOND < ear->hops * ear->rate)
        return false;

    ear->hops++;
    transform(ear);
    for (int i = 0; i < ear->count; i++)
        ear->values[i] =
            follow(&ear->followers[i], ear->values[i], level_of(ear, &ear->followers[i]));
    return true;
}

// Silence follows the sound for as long as the slowest release takes to fade, so the last row is 0.
bool mote_measure_sound(arena *memory, const mote_sound *sound, const sound_band *bands,
                        int band_count, key_rows *levels) {
    mote_listener ear;
    *levels = (key_rows){0};
    if (band_count == 0 || !start(&ear, memory, bands, band_count, sound->rate))
        return band_count == 0;

    double tail = 0;
    for (int i = 0; i < band_count; i++)
        tail = MAX(tail, 0.1 + 8 * bands[i].release);
    double rows = ((double)sound->frame_count / sound->rate + tail) * HOPS_PER_SECOND + 1;
    if (rows > MAX_KEY_ROWS || rows * ear.count > MAX_SAMPLES)
        return FAIL(memory->error, MOTE_ERROR_LIMIT, "this sound is too long for %d bands",
                    ear.count);

    ear.delay = ear.size / 2;
    *levels = (key_rows){.row_count = (int)rows, .column_count = 1 + ear.count};
    float *row = levels->values = NEW_ARRAY(memory, float, (size_t)rows *(1 + (size_t)ear.count));
    while (row && ear.hops < levels->row_count) {
        float sum = 0;
        for (int k = 0; ear.heard < sound->frame_count && k < sound->channels; k++)
            sum += sound->samples[ear.heard * sound->channels + k];
        if (!hear(&ear, sum / (float)sound->channels))
            continue;

        row[0] = (float)((double)(ear.hops - 1) / HOPS_PER_SECOND);
        if (ear.hops < levels->row_count)
            memcpy(row + 1, ear.values, (size_t)ear.count * sizeof *row);
        row += levels->column_count;
    }
    return row != NULL;
}

mote_listener *mote_listener_create(const mote_effect *effect, int rate, mote_error *error) {
    if (!effect || rate < MIN_SAMPLE_RATE || rate > MAX_SAMPLE_RATE) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "a listener needs an effect, and a rate from %d to %d Hz", MIN_SAMPLE_RATE,
                   MAX_SAMPLE_RATE);
        return NULL;
    }

    arena memory = {.context = effect->context, .error = error};
    mote_listener *ear = NEW(&memory, mote_listener);
    if (!ear || !start(ear, &memory, effect->bands.items, effect->bands.count, rate)) {
        mote_arena_release(&memory);
        return NULL;
    }

    ear->memory = memory;
    return ear;
}

void mote_listener_destroy(mote_listener *ear) {
    if (ear)
        mote_arena_release(&ear->memory);
}

void mote_listener_hear(mote_listener *ear, const float *samples, int count) {
    float_mode host_mode = float_mode_enter();
    for (int i = 0; ear && samples && i < count; i++)
        hear(ear, samples[i]);
    float_mode_leave(host_mode);
}

const float *mote_listener_value(const mote_listener *ear, int handle) {
    for (int i = 0, first = 0; ear && handle >= 0 && i < ear->band_count; i++) {
        if (ear->bands[i].parameter == handle)
            return ear->values + first;
        first += ear->bands[i].count;
    }
    return NULL;
}
