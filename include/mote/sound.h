// Reads sound files, and follows live sound for the parameters of a scene that has `audio: live`.
// Part of libmote_io. docs/sound.md is the guide.
#ifndef MOTE_SOUND_H
#define MOTE_SOUND_H

#include "mote/image_io.h"
#include "mote/live.h"

// The library owns this struct, and later releases may append fields.
typedef struct mote_sound {
    const float *samples; // frame after frame, each with one for every channel; full scale is 1
    int frame_count;
    int channels;
    int rate; // frames a second
} mote_sound;

// Decodes WAV, FLAC, Ogg, MP3 and libsndfile's other formats. A scene's file is its effect's
// `audio`.
MOTE_API const mote_sound *mote_sound_load(mote_context *context, const char *path,
                                           mote_error *error);
MOTE_API void mote_sound_destroy(const mote_sound *sound);

// Gives an MP4 a sound track, whose time at the first frame is `start` seconds. The track is cut,
// or padded with silence, to the video's length. The sound must outlive the video. A GIF stays
// silent.
MOTE_API void mote_video_set_sound(mote_video *video, const mote_sound *sound, double start);

typedef struct mote_listener mote_listener;

// Listens to one channel of `rate` samples a second. Destroy it before the effect.
MOTE_API mote_listener *mote_listener_create(const mote_effect *effect, int rate,
                                             mote_error *error);
MOTE_API void mote_listener_destroy(mote_listener *ear);

// Takes the samples that have come since the last call.
MOTE_API void mote_listener_hear(mote_listener *ear, const float *samples, int count);

// The latest value of the parameter with this handle, for mote_sim_set_by_handle; or NULL if that
// parameter does not follow the sound.
MOTE_API const float *mote_listener_value(const mote_listener *ear, int handle);

#endif
