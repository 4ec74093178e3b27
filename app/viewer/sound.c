// Plays the scene's sound in step with the timeline, or listens to the microphone.
#include "viewer.h"

#include <math.h>

#define MICROPHONE_RATE 48000
#define BUFFER_FRAMES 512
#define QUEUED_SECONDS 0.3
#define FURTHEST_DRIFT 0.15 // seconds; past this the sound jumps to the picture's time

static SDL_AudioDeviceID open_device(bool captures, int rate, int channels) {
    SDL_AudioSpec format = {.freq = rate,
                            .format = AUDIO_F32SYS,
                            .channels = (Uint8)channels,
                            .samples = BUFFER_FRAMES};
    bool has_audio = SDL_WasInit(SDL_INIT_AUDIO) || SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_AudioDeviceID device =
        has_audio ? SDL_OpenAudioDevice(NULL, captures, &format, NULL, 0) : 0;
    if (device)
        SDL_PauseAudioDevice(device, false);
    return device;
}

void close_sound(loaded_scene *loaded) {
    if (loaded->sound.device)
        SDL_CloseAudioDevice(loaded->sound.device);
    mote_sound_destroy(loaded->sound.file);
    mote_listener_destroy(loaded->sound.listener);
    loaded->sound = (scene_sound){0};
}

void open_sound(viewer *v) {
    scene_sound *sound = &v->scene.sound;
    const session *run = &v->scene.run;
    const char *path = mote_effect_describe(run->effect)->audio;
    mote_error error;
    if (!path && !v->uses_microphone)
        return;

    if (path)
        sound->file = mote_sound_load(run->context, path, &error);
    else
        sound->listener = mote_listener_create(run->effect, MICROPHONE_RATE, &error);
    if (!sound->file && !sound->listener) {
        notify(v, "No sound: %s", error.message);
        return;
    }

    sound->device = sound->file ? open_device(false, sound->file->rate, sound->file->channels)
                                : open_device(true, MICROPHONE_RATE, 1);
    if (!sound->device)
        notify(v, "No %s: %s", path ? "sound" : "microphone", SDL_GetError());
}

static size_t frame_size(const mote_sound *file) {
    return (size_t)file->channels * sizeof *file->samples;
}

double sound_lead(const viewer *v) {
    const scene_sound *sound = &v->scene.sound;
    size_t waiting = sound->device && sound->file ? SDL_GetQueuedAudioSize(sound->device) : 0;
    if (waiting == 0)
        return 0;

    int heard = sound->sent - (int)(waiting / frame_size(sound->file)) - BUFFER_FRAMES;
    return (double)heard / sound->file->rate - v->timeline.time;
}

static void play(viewer *v) {
    scene_sound *sound = &v->scene.sound;
    const mote_sound *file = sound->file;
    bool runs = v->timeline.is_playing && !v->timeline.is_seeking && v->input.drag != DRAG_SCRUB;
    if (!runs || fabs(sound_lead(v)) > FURTHEST_DRIFT)
        SDL_ClearQueuedAudio(sound->device);
    if (!runs)
        return;

    double now = v->timeline.time * file->rate;
    int end = (int)fmin(now + QUEUED_SECONDS * file->rate, file->frame_count);
    if (SDL_GetQueuedAudioSize(sound->device) == 0)
        sound->sent = (int)fmin(now, file->frame_count);
    if (end > sound->sent &&
        SDL_QueueAudio(sound->device, file->samples + (size_t)sound->sent * file->channels,
                       (Uint32)((size_t)(end - sound->sent) * frame_size(file))) == 0)
        sound->sent = end;
}

// A band's slider shows its level, and does not count as moved.
static void listen_to_microphone(viewer *v) {
    loaded_scene *scene = &v->scene;
    float samples[BUFFER_FRAMES];
    for (Uint32 size; (size = SDL_DequeueAudio(scene->sound.device, samples, sizeof samples)) > 0;)
        mote_listener_hear(scene->sound.listener, samples, (int)(size / sizeof *samples));
    if (!v->timeline.is_playing)
        return;

    const mote_live_parameter *each;
    for (int i = 0; (each = mote_effect_parameter(scene->run.effect, i)); i++) {
        const float *levels = mote_listener_value(scene->sound.listener, i);
        if (levels && mote_sim_set_by_handle(scene->run.sim, i, levels, each->count, NULL))
            scene->history.has_diverged = true;
    }
    for (int i = 0; i < scene->controls.count; i++) {
        control *c = &scene->controls.items[i];
        const float *level = mote_listener_value(scene->sound.listener, c->handle);
        if (level)
            c->values[0] = c->defaults[0] = *level;
    }
}

void update_sound(viewer *v) {
    if (v->scene.sound.device && v->scene.sound.file)
        play(v);
    else if (v->scene.sound.device)
        listen_to_microphone(v);
}
