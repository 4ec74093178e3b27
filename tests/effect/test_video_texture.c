// A video as a kernel's texture.
#include "support/scenes.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

static scratch folder;
static run_setup setup;

// Three frames of 16 x 16 at 2 a second. The top half is black, and the bottom's red rises by 0.2.
#define CLIP                                                             \
    "ffmpeg -v error -f lavfi -i \"color=s=16x16:r=2:d=1.5,format=gbrp," \
    "geq=r='gte(Y,8)*51*(N+1)':g=0:b=0\" "

static void shell(const char *command) {
    char line[1024];
    snprintf(line, sizeof line, "cd '%s' && %s", folder.path, command);
    require(system(line) == 0);
}

static const char *scene(const char *clip) {
    return scene_text(
        "mote: 1\nstep_rate: 4\nparameters: {clip: %s}\nsystems:\n"
        "  - {name: s, attributes: {red: float, width: float}, emit: [point: {count: 1}],\n"
        "     update: [kernel: {code: 'void main() { red = texelFetch(clip, ivec2(1), 0).r;\n"
        "                                            width = float(textureSize(clip, 0).x); "
        "}'}]}\n",
        clip);
}

static float seen(const char *clip, double time, const char *attribute) {
    running run;
    run_open(&run, scene(clip), &setup);
    run_seek(&run, time);
    float value = run_floats(&run, attribute)[0];
    run_close(&run);
    return value;
}

static void expect_error(const char *clip, const char *words) {
    assert_contains(scene_error(scene(clip), &setup).message, words);
}

TEST(a_video_plays_at_its_own_rate_under_any_name) {
    shell(CLIP "-c:v png a.mov && cp a.mov './-i %d $HOME.MOV'");
    assert_near(seen("a.mov", 0.25, "red"), 0.2, 1e-6);
    assert_near(seen("{file: '-i %d $HOME.MOV'}", 0.5, "red"), 0.4, 1e-6);
    assert_near(seen("a.mov", 2, "red"), 0.6, 1e-6);
    assert_near(seen("{file: a.mov, loop: true}", 2, "red"), 0.4, 1e-6);
    assert_near(seen("{file: a.mov, fps: 4}", 0.5, "red"), 0.6, 1e-6);
    assert_near(seen("{file: a.mov, width: 8}", 0.25, "width"), 8, 0);
}

TEST(the_usual_formats_give_the_same_frame) {
    shell(CLIP "-pix_fmt yuv420p a.mp4 -pix_fmt yuv420p a.webm "
               "-vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' a.gif");
    assert_near(seen("a.mp4", 0.75, "red"), 0.4, 0.03);
    assert_near(seen("a.webm", 0.75, "red"), 0.4, 0.03);
    assert_near(seen("a.gif", 0.75, "red"), 0.4, 0.03);
}

TEST(a_file_that_names_other_files_is_refused) {
    shell(CLIP "-pix_fmt yuv420p inner.ts");
    scratch_write(&folder, "concat.mp4", "ffconcat version 1.0\nfile inner.ts\n");
    expect_error("concat.mp4", "not on whitelist");

    char playlist[1024];
    snprintf(playlist, sizeof playlist,
             "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n%s/inner.ts\n#EXT-X-ENDLIST\n",
             folder.path);
    scratch_write(&folder, "playlist.mp4", playlist);
    expect_error("playlist.mp4", "as an MP4");
    expect_error("{file: ../a.mp4}", "outside the scene's folder");
}

TEST(a_video_that_cannot_be_read_says_why_and_leaves_nothing) {
    shell("ffmpeg -v error -f lavfi -i color=s=2x2:r=100 -frames:v 10001 -c:v rawvideo long.avi");
    expect_error("long.avi", "at most 10000 frames");
    expect_error("{file: long.avi, frames: [1, 2]}", "no `frames`");
    expect_error("{file: a.png, width: 2}", "only a video");
    expect_error("none.mp4", "none.mp4");

    char usual_path[8192];
    snprintf(usual_path, sizeof usual_path, "%s", getenv("PATH"));
    setenv("PATH", folder.path, 1);
    mote_error error = scene_error(scene("long.avi"), &setup);
    setenv("PATH", usual_path, 1);
    assert_contains(error.message, "needs ffmpeg");
    shell("test -d mote && test -z \"$(find mote -name '*.part')\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_video_plays_at_its_own_rate_under_any_name),
        cmocka_unit_test(the_usual_formats_give_the_same_frame),
        cmocka_unit_test(a_file_that_names_other_files_is_refused),
        cmocka_unit_test(a_video_that_cannot_be_read_says_why_and_leaves_nothing),
    };
    char path[1024];
    scratch_open(&folder);
    snprintf(path, sizeof path, "%s/scene.yaml", folder.path);
    setup.path = path;
    setenv("XDG_CACHE_HOME", folder.path, 1);

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&folder);
    return failures;
}
