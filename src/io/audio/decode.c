// Decodes a sound file that is in memory, with libsndfile.
#include "io/audio/audio.h"

#include <sndfile.h>
#include <stdio.h>

typedef struct memory_file {
    const char *bytes;
    sf_count_t size, at;
} memory_file;

static sf_count_t length_of(void *user) {
    return ((memory_file *)user)->size;
}

static sf_count_t position_in(void *user) {
    return ((memory_file *)user)->at;
}

static sf_count_t seek_in(sf_count_t offset, int whence, void *user) {
    memory_file *file = user;
    sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->at : file->size;
    return file->at = from + MAX(MIN(offset, file->size - from), -from);
}

static sf_count_t read_from(void *to, sf_count_t count, void *user) {
    memory_file *file = user;
    count = MAX(MIN(count, file->size - file->at), 0);
    memcpy(to, file->bytes + file->at, (size_t)count);
    file->at += count;
    return count;
}

bool mote_decode_sound(arena *memory, const file_contents *file, mote_sound *sound) {
    SF_VIRTUAL_IO calls = {length_of, seek_in, read_from, NULL, position_in};
    memory_file stream = {file->bytes, (sf_count_t)file->size, 0};
    SF_INFO info = {0};
    SNDFILE *opened = sf_open_virtual(&calls, SFM_READ, &info, &stream);
    if (!opened)
        return FAIL(memory->error, MOTE_ERROR_INPUT,
                    "cannot read \"%s\" as WAV, FLAC, Ogg or MP3 sound: %s", file->path,
                    sf_strerror(NULL));

    float *samples =
        mote_allocate_sound(memory, file->path, info.frames, info.channels, info.samplerate, sound);
    if (samples)
        sound->frame_count = (int)sf_readf_float(opened, samples, info.frames);

    bool is_read = samples && (sf_error(opened) == SF_ERR_NO_ERROR ||
                               FAIL(memory->error, MOTE_ERROR_INPUT, "\"%s\" is damaged: %s",
                                    file->path, sf_strerror(opened)));
    sf_close(opened);
    return is_read;
}
