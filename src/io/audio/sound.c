// Loads a sound file.
#include "io/audio/audio.h"
#include "io/os/asset.h"

#define MAX_SOUND_FILE_SIZE (1024 * MEBIBYTE)

typedef struct loaded_sound {
    mote_sound sound; // first, so that a pointer to it finds the rest
    arena memory;     // holds this struct too
} loaded_sound;

float *mote_allocate_sound(arena *memory, const char *path, int64_t frames, int channels, int rate,
                           mote_sound *sound) {
    if (channels < 1 || channels > MAX_CHANNELS || rate < MIN_SAMPLE_RATE ||
        rate > MAX_SAMPLE_RATE || frames > MAX_SAMPLES / channels) {
        (void)FAIL(memory->error, MOTE_ERROR_LIMIT,
                   "\"%s\" is too large: a sound has up to %d channels at %d to %d Hz, and up to "
                   "%d samples in all",
                   path, MAX_CHANNELS, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE, MAX_SAMPLES);
        return NULL;
    }

    float *samples = NEW_ARRAY(memory, float, (size_t)(frames * channels) + 1);
    *sound = (mote_sound){samples, (int)frames, channels, rate};
    return samples;
}

#ifndef MOTE_HAS_SOUND
bool mote_decode_sound(arena *memory, const file_contents *file, mote_sound *sound) {
    (void)sound;
    return FAIL(memory->error, MOTE_ERROR_INPUT,
                "cannot read \"%s\": this mote was built without libsndfile", file->path);
}
#endif

bool mote_read_sound_file(arena *memory, const char *path, mote_sound *sound) {
    arena work = {.context = memory->context, .error = memory->error};
    file_contents file;
    bool is_read = mote_read_asset(&work, path, MAX_SOUND_FILE_SIZE, &file, memory->error) &&
                   mote_decode_sound(memory, &file, sound);
    mote_arena_release(&work);
    return is_read;
}

const mote_sound *mote_sound_load(mote_context *context, const char *path, mote_error *error) {
    if (!context || !path) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the context or the path is NULL");
        return NULL;
    }

    arena memory = {.context = context, .error = error};
    loaded_sound *loaded = NEW(&memory, loaded_sound);
    if (!loaded || !mote_read_sound_file(&memory, path, &loaded->sound)) {
        mote_arena_release(&memory);
        return NULL;
    }

    loaded->memory = memory;
    return &loaded->sound;
}

void mote_sound_destroy(const mote_sound *sound) {
    if (sound)
        mote_arena_release(&((loaded_sound *)sound)->memory);
}
