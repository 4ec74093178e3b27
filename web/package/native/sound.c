// Reads the plainest WAV, of 16-bit samples. A browser decodes all else far more cheaply than a
// download of libsndfile would, and the playground has it do so.
#include "io/audio/audio.h"

#define PCM_FORMAT 1

bool mote_decode_sound(arena *memory, const file_contents *file, mote_sound *sound) {
    const char *format = NULL, *bytes = file->bytes;
    bool is_wave = file->size > 12 && memcmp(bytes + 8, "WAVE", 4) == 0;
    for (size_t at = 12, size; is_wave && at + 8 <= file->size; at += 8 + size + size % 2) {
        const char *body = bytes + at + 8;
        size = MIN(little_endian(body - 4, 4), file->size - at - 8);
        if (memcmp(bytes + at, "fmt ", 4) == 0 && size >= 16 &&
            little_endian(body, 2) == PCM_FORMAT && little_endian(body + 14, 2) == 16)
            format = body;
        if (!format || memcmp(bytes + at, "data", 4) != 0)
            continue;

        int channels = (int)little_endian(format + 2, 2);
        float *samples = mote_allocate_sound(memory, file->path, size / 2 / MAX(channels, 1),
                                             channels, (int)little_endian(format + 4, 4), sound);
        for (int i = 0; samples && i < sound->frame_count * channels; i++)
            samples[i] = (float)(int16_t)little_endian(body + 2 * i, 2) / 32768;
        return samples != NULL;
    }
    return FAIL(memory->error, MOTE_ERROR_INPUT,
                "cannot read \"%s\": in a browser, sound must be a 16-bit WAV", file->path);
}
