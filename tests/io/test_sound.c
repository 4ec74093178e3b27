// Parameters that follow synthesised sound, from a file and live, and a video's sound track.
#include "fixture.h"
#include "mote/sound.h"
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 44100
#define FRAMES (2 * RATE)

typedef double signal_at(double time);

// 80 Hz from 0.5 s to 1 s, and a quieter 2 kHz throughout.
static double tones(double time) {
    return (time >= 0.5 && time < 1 ? 0.75 * sin(2 * PI * 80 * time) : 0) +
           0.25 * sin(2 * PI * 2000 * time);
}

// One that rings on, every half second from 0.25 s.
static double drums(double time) {
    return time < 0.25 ? 0 : exp(-15 * fmod(time - 0.25, 0.5)) * sin(2 * PI * 80 * time);
}

static const char *write_wav(signal_at *signal) {
    static struct {
        char riff[4];
        uint32_t size;
        char format[8];
        uint32_t fields[5];
        char data[4];
        uint32_t data_size;
        int16_t samples[FRAMES][2];
    } file = {"RIFF", 36 + 4 * FRAMES, "WAVEfmt ", {16, 0x20001, RATE, 4 * RATE, 0x100004},
              "data", 4 * FRAMES,      {{0}}};
    for (int i = 0; i < FRAMES; i++)
        file.samples[i][0] = file.samples[i][1] = (int16_t)(32767 * signal((double)i / RATE));
    return scratch_write_bytes(&folder, "beat.wav", &file, sizeof file);
}

static const char *scene(const char *audio, const char *band, const char *level) {
    return scene_text("mote: 1\nstep_rate: 100\naudio: %s\nparameters: {band: %s}\nsystems:\n"
                      "  - {name: s, attributes: {level: float}, emit: [point: {count: 1}],\n"
                      "     update: [kernel: {code: 'void main() { level = %s; }'}]}\n",
                      audio, band, level);
}

static void listen_to(running *run, const char *band, const char *level) {
    run_open(run, scene("beat.wav", band, level),
             &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
}

static float level_at(running *run, double time) {
    run_seek(run, time);
    return run_floats(run, "level")[0];
}

TEST(a_band_has_its_own_tone_s_amplitude_with_attack_and_release) {
    running run;
    write_wav(tones);
    listen_to(&run, "{audio: [20, 150], attack: 0, release: 0}", "band");
    assert_near(level_at(&run, 0.45), 0, 0.005);
    assert_near(level_at(&run, 0.5), 0.75 * sqrt(0.5), 0.1); // half of the window has the tone
    assert_near(level_at(&run, 0.75), 0.75, 0.01);
    assert_near(level_at(&run, 1.05), 0, 0.005);
    assert_near(level_at(&run, 4), 0, 0);
    run_close(&run);

    listen_to(&run, "{audio: [20, 150], attack: 0.1, release: 0.4}", "band");
    assert_near(level_at(&run, 0.7), 0.75 * (1 - exp(-2)), 0.02);
    assert_near(level_at(&run, 1.4), 0.75 * exp(-1), 0.02);
    run_close(&run);
}

TEST(kernels_read_the_spectrum) {
    write_wav(tones);
    const double octaves[] = {0.75, 0, 0, 0, 0,
                              0.25, 0, 0}; // from 56 Hz, with 80 Hz in the middle of the first
    running run;
    listen_to(&run, "{audio: [56, 14336], bands: 8}", "band[int(time * 100.0 + 0.5) % 8]");
    for (int step = 72; step < 80; step++)
        assert_near(level_at(&run, step / 100.0), octaves[step % 8], step % 8 == 1 ? 0.12 : 0.03);
    run_close(&run);
}

TEST(each_beat_is_one_onset) {
    running run;
    write_wav(drums);
    listen_to(&run, "{audio: [20, 150], onsets: true, release: 0}", "band");
    int count = 0;
    for (int step = 1; step < 250; step++)
        if (level_at(&run, step / 100.0) > 0.5) {
            assert_near(step, 25 + 50 * count, 1);
            count++;
        }
    assert_int_equal(count, 4);
    run_close(&run);
}

TEST(live_sound_sets_a_constant) {
    static float samples[RATE];
    for (int i = 0; i < RATE; i++)
        samples[i] = (float)tones((double)i / RATE);

    running run;
    run_open(&run, scene("live", "{audio: [20, 150]}", "band"), NULL);
    assert_near(level_at(&run, 0.1), 0, 0);
    mote_listener *listener = mote_listener_create(run.effect, RATE, &error);
    require_ok(listener, error);
    for (int i = 0; i < RATE; i += 441)
        mote_listener_hear(listener, samples + i, 441);

    assert_null(mote_listener_value(listener, 1));
    require(mote_sim_set_by_handle(run.sim, 0, mote_listener_value(listener, 0), 1, NULL));
    assert_near(level_at(&run, 0.2), 0.75, 0.01);
    mote_listener_destroy(listener);
    run_close(&run);
}

TEST(faults_are_named) {
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};
    expect_file_error(scene_error(scene("beat.wav", "{audio: [20, 150]}", "band"), &setup),
                      "scene.yaml:3", "beat.wav");
    scratch_write(&folder, "beat.wav", "no sound at all, but only some words");
    assert_contains(scene_error(scene("beat.wav", "{audio: [20, 150]}", "band"), &setup).message,
                    "as WAV, FLAC, Ogg or MP3");
    assert_contains(scene_error(scene("../beat.wav", "1", "band"), &setup).message, "outside");
    assert_contains(scene_error(scene("live", "{audio: [150, 20]}", "band"), &setup).message,
                    "at least 151");
    assert_contains(scene_error("mote: 1\nparameters: {a: {audio: [1, 9]}}", NULL).message,
                    "no sound");
}

static bool load_with_sound(void) {
    mote_effect *effect =
        mote_effect_load(recorder.context, scratch_path(&folder, "scene.yaml"), NULL, &error);
    mote_effect_destroy(effect);
    return effect != NULL;
}

TEST(survives_every_refused_allocation) {
    write_wav(drums);
    scratch_write(&folder, "scene.yaml", scene("beat.wav", "{audio: [20, 150]}", "band"));
    refuse_each_allocation(load_with_sound);
}

TEST(a_video_has_the_sound_from_its_start) {
    const mote_sound *sound = mote_sound_load(recorder.context, write_wav(drums), &error);
    require_ok(sound, error);
    mote_video *video =
        mote_video_open(recorder.context, scratch_path(&folder, "out.mp4"), 16, 16, 10, &error);
    require_ok(video, error);
    mote_video_set_sound(video, sound, -0.5);
    static uint8_t black[16 * 16 * 3];
    for (int i = 0; i < 10; i++)
        require(mote_video_add(video, &(mote_image){16, 16, MOTE_PIXEL_RGB8, black}, NULL));
    require_ok(mote_video_finish(video, &error), error);
    mote_sound_destroy(sound);
    assert_int_equal(scratch_count(&folder), 2);

    char command[1024];
    snprintf(command, sizeof command, "cd '%s' && ffmpeg -v error -i out.mp4 out.wav", folder.path);
    require(system(command) == 0);
    sound = mote_sound_load(recorder.context, scratch_path(&folder, "out.wav"), &error);
    require_ok(sound, error);
    int first = 0;
    while (first < sound->frame_count && fabsf(sound->samples[first * sound->channels]) < 0.2f)
        first++;
    assert_near((double)first / sound->rate, 0.75, 0.003);
    assert_near((double)sound->frame_count / sound->rate, 1, 0.03);
    mote_sound_destroy(sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_band_has_its_own_tone_s_amplitude_with_attack_and_release),
        FILE_TEST(kernels_read_the_spectrum),
        FILE_TEST(each_beat_is_one_onset),
        FILE_TEST(live_sound_sets_a_constant),
        FILE_TEST(faults_are_named),
        FILE_TEST(survives_every_refused_allocation),
        FILE_TEST(a_video_has_the_sound_from_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
