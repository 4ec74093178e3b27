// Encoding video, checked by decoding it, and what a failing ffmpeg leaves.
#include "fixture.h"
#include "mote/image_io.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WIDTH = 321,
    HEIGHT = 181
};

static const uint8_t orange[] = {230, 120, 20, 255};
static char usual_path[8192];

static bool encode(const char *path, int frames, double fps) {
    static uint8_t pixels[WIDTH * HEIGHT][4];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(pixels[i], orange, sizeof orange);

    mote_image image = {WIDTH, HEIGHT, MOTE_PIXEL_RGBA8, pixels};
    mote_video *video = mote_video_open(recorder.context, path, WIDTH, HEIGHT, fps, &error);
    for (int i = 0; video && i < frames; i++)
        if (!mote_video_add(video, &image, &error))
            break;
    return video && mote_video_finish(video, &error);
}

// Runs a command in the scratch folder, and returns what it prints.
static const char *run(const char *command) {
    char line[1024];
    snprintf(line, sizeof line, "cd '%s' && %s >printed", folder.path, command);
    require(system(line) == 0);
    return scratch_read(&folder, "printed", NULL);
}

#define PROBE "ffprobe -v error -count_frames -of compact -show_entries stream:format=duration "
#define CORNER " -vf format=rgb24,crop=1:1:iw-1:ih-1 -frames:v 1 -f rawvideo -"

static void expect_orange(const char *pixel, int tolerance) {
    for (int i = 0; i < 3; i++)
        assert_near((uint8_t)pixel[i], orange[i], tolerance);
}

TEST(mp4_keeps_frames_and_colour_under_any_name) {
    scratch_write(&folder, "-y:%d $HOME/other", "");
    require(chdir(folder.path) == 0);
    require_ok(encode("-y:%d $HOME/-i.MP4", 12, 24), error);
    require(rename("-y:%d $HOME/-i.MP4", "a.mp4") == 0 && chdir("/") == 0);

    const char *facts = run(PROBE "a.mp4");
    assert_contains(facts, "codec_name=h264");
    assert_contains(facts, "width=322|height=182");
    assert_contains(facts, "pix_fmt=yuv420p");
    assert_contains(facts, "color_space=bt709|color_transfer=iec61966-2-1|color_primaries=bt709");
    assert_contains(facts, "nb_read_frames=12");
    assert_contains(facts, "duration=0.500");
    expect_orange(run("ffmpeg -v error -i a.mp4" CORNER), 4);
    assert_memory_equal(scratch_read(&folder, "a.mp4", NULL) + 36, "moov", 4);
}

TEST(a_fast_gif_drops_frames_and_lasts_as_long) {
    require_ok(encode(scratch_path(&folder, "a.gif"), 60, 60), error);
    assert_int_equal(scratch_count(&folder), 1);

    const char *facts = run(PROBE "a.gif");
    assert_contains(facts, "width=321|height=181");
    assert_contains(facts, "nb_read_frames=30");
    assert_near(atof(strstr(facts, "format|duration=") + strlen("format|duration=")), 1, 0.015);
    expect_orange(run("ffmpeg -v error -i a.gif" CORNER), 0);
}

// With `script` as the only ffmpeg on the PATH, or with none.
static bool encode_with(const char *script, int frames) {
    if (script)
        require(chmod(scratch_write(&folder, "bin/ffmpeg", script), 0700) == 0);

    setenv("PATH", scratch_path(&folder, "bin"), 1);
    bool is_encoded = encode(scratch_path(&folder, "a.mp4"), frames, 30);
    setenv("PATH", usual_path, 1);
    return is_encoded;
}

TEST(a_failing_ffmpeg_is_reported_and_harms_nothing) {
    scratch_write(&folder, "a.mp4", "earlier");
    assert_false(encode_with(NULL, 1));
    assert_contains(error.message, "not on the PATH");
    assert_false(encode_with("#!/bin/sh\nprintf '%900000s\\nno\\nencoder\\n' x >&2; exit 3", 50));
    assert_contains(error.message, "ffmpeg failed with status 3: no encoder");
    assert_false(encode_with("#!/bin/sh\nkill -9 $$", 50));
    assert_contains(error.message, "signal 9");
    assert_false(encode_with("#!/bin/sh\nexit 0", 50));
    assert_contains(error.message, "before the end");

    limit_file_size(600);
    assert_false(encode(scratch_path(&folder, "a.mp4"), 2, 30));
    assert_contains(error.message, "File too large");
    assert_string_equal(scratch_read(&folder, "a.mp4", NULL), "earlier");
    assert_int_equal(scratch_count(&folder), 2);
}

TEST(wrong_requests_and_abandoned_videos_leave_nothing) {
    const char *path = scratch_path(&folder, "a.gif");
    assert_false(encode(path, 1, NAN));
    assert_false(encode(scratch_path(&folder, "a.avi"), 1, 30));
    assert_false(encode(path, 0, 30));
    assert_contains(error.message, "no frames");

    mote_video *video = mote_video_open(recorder.context, path, 2, 1, 30, &error);
    require_ok(video, error);
    assert_true(mote_video_add(video, &(mote_image){2, 1, MOTE_PIXEL_GRAY8, "ab"}, &error));
    assert_false(mote_video_add(video, &(mote_image){1, 2, MOTE_PIXEL_GRAY8, "ab"}, &error));
    mote_video_abandon(video);
    assert_int_equal(scratch_count(&folder), 0);
}

static bool open_and_abandon(void) {
    const char *path = scratch_path(&folder, "a.gif");
    mote_video *video = mote_video_open(recorder.context, path, 2, 2, 30, &error);
    bool is_open = video != NULL;
    mote_video_abandon(video);
    return is_open;
}

TEST(every_refused_allocation_is_an_error) {
    refuse_each_allocation(open_and_abandon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(mp4_keeps_frames_and_colour_under_any_name),
        FILE_TEST(a_fast_gif_drops_frames_and_lasts_as_long),
        FILE_TEST(a_failing_ffmpeg_is_reported_and_harms_nothing),
        FILE_TEST(wrong_requests_and_abandoned_videos_leave_nothing),
        FILE_TEST(every_refused_allocation_is_an_error),
    };
    snprintf(usual_path, sizeof usual_path, "%s", getenv("PATH"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
