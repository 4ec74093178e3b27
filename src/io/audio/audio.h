// Decodes sound, and measures its bands.
#pragma once

#include "data/key_rows.h"
#include "io/os/file.h"
#include "mote/sound.h"

#define MIN_SAMPLE_RATE 1000
#define MAX_SAMPLE_RATE 384000
#define MAX_CHANNELS 8
#define MAX_SAMPLES (1 << 28) // in all channels: 46 minutes of stereo at 48 kHz

// io/audio/sound.c

// The samples live in `memory`, to whose error all of these report.
bool mote_read_sound_file(arena *memory, const char *path, mote_sound *sound);

// For a decoder: checks the file's sizes, and returns room for its samples.
float *mote_allocate_sound(arena *memory, const char *path, int64_t frames, int channels, int rate,
                           mote_sound *sound);

// io/audio/decode.c

bool mote_decode_sound(arena *memory, const file_contents *file, mote_sound *sound);

// io/audio/listener.c

// Each row's levels are those around its time, so they do not lag.
bool mote_measure_sound(arena *memory, const mote_sound *sound, const sound_band *bands,
                        int band_count, key_rows *levels);
