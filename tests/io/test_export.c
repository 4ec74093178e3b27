// Whatever stops a writer leaves no half of a file, and names stay text. tests/readers checks the
// values of exports.
#include "fixture.h"
#include "mote/baked.h"
#include "mote/image_io.h"
#include "mote/snapshot.h"
#include "support/scenes.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char scene[] = ONE_SYSTEM "    emit: [{sphere: {count: 5}}]\n";

TEST(a_cache_takes_rising_frames_of_its_own_effect) {
    running run, other;
    run_open(&run, scene, NULL);
    run_open(&other, scene, NULL);

    mote_cache *cache = mote_cache_open(run.effect, NULL, scratch_path(&folder, "a.usda"), &error);
    require_ok(cache && mote_cache_add(cache, run.sim, -3, &error), error);
    assert_false(mote_cache_add(cache, run.sim, -3, &error));
    assert_non_null(strstr(error.message, "must rise"));
    assert_false(mote_cache_add(cache, other.sim, 9, &error));
    assert_false(mote_cache_add(cache, NULL, 9, &error));
    assert_null(scratch_read(&folder, "a.usda", NULL));

    require_ok(mote_cache_add(cache, run.sim, 7, &error) && mote_cache_finish(cache, &error),
               error);
    assert_non_null(
        strstr(scratch_read(&folder, "a.usda", NULL), "startTimeCode = -3\n    endTimeCode = 7\n"));
    assert_int_equal(scratch_count(&folder), 1);

    run_close(&other);
    run_close(&run);
}

TEST(what_fails_or_is_abandoned_leaves_no_file) {
    running run;
    run_open(&run, scene, NULL);
    const char *usd = scratch_path(&folder, "a.usda");
    const char *geo = scratch_path(&folder, "a.geo");

    mote_export_desc wrong[] = {mote_export_defaults(), mote_export_defaults(),
                                mote_export_defaults()};
    wrong[0].system = "t";
    wrong[1].tool = (mote_tool)5;
    wrong[2].fps = NAN;
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(mote_sim_export(run.sim, &wrong[i], geo, NULL));
        assert_null(mote_cache_open(run.effect, &wrong[i], usd, NULL));
    }
    assert_false(mote_sim_export(run.sim, NULL, usd, NULL));
    assert_null(mote_cache_open(run.effect, NULL, geo, NULL));
    assert_false(mote_cache_finish(mote_cache_open(run.effect, NULL, usd, NULL), NULL));

    mote_cache *cache = mote_cache_open(run.effect, NULL, usd, NULL);
    assert_true(mote_cache_add(cache, run.sim, 1, NULL));
    mote_cache_abandon(cache);
    assert_int_equal(scratch_count(&folder), 0);

    run_close(&run);
}

// Every writer

static const char *const extensions[] = {".csv", ".ply",  ".geo", ".pcache", ".usda",
                                         ".png", ".snap", ".c",   ".mp4",    ".gif"};

static bool is_video(const char *path) {
    return strstr(path, ".mp4") || strstr(path, ".gif");
}

static bool write_any(const running *run, const char *path) {
    const mote_image image = {4, 2, MOTE_PIXEL_GRAY8, "pictures"};
    if (strstr(path, ".png"))
        return mote_image_save(run->recorder.context, &image, path, &error);
    if (strstr(path, ".snap"))
        return mote_sim_save_file(run->sim, path, &error);
    if (same_text(strrchr(path, '.'), ".c"))
        return mote_effect_bake(run->effect, path, "baked", &error);

    if (is_video(path)) {
        mote_video *video = mote_video_open(run->recorder.context, path, 4, 2, 30, &error);
        mote_video_add(video, &image, NULL);
        return mote_video_finish(video, &error);
    }
    if (strstr(path, ".usda")) {
        mote_cache *cache = mote_cache_open(run->effect, NULL, path, &error);
        mote_cache_add(cache, run->sim, 1, NULL);
        return mote_cache_finish(cache, &error);
    }
    return mote_sim_export(run->sim, NULL, path, &error);
}

// The system ends the writer as it reaches byte `size`, with no chance to tidy up.
static void kill_while_writing(const running *run, const char *path, size_t size) {
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        limit_file_size(size);
        signal(SIGXFSZ, SIG_DFL);
        _exit(write_any(run, path));
    }

    int status;
    require(waitpid(child, &status, 0) == child);
    assert_true(is_video(path) ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
}

TEST(a_full_disk_or_a_kill_harms_no_earlier_file) {
    const char *earlier = "// An effect, baked by mote 0.1.0";
    running run;
    run_open(&run, scene, NULL);
    require(chdir(folder.path) == 0);

    for (int i = 0; i < COUNT_OF(extensions); i++) {
        char name[64];
        snprintf(name, sizeof name, "-y %%s%%n%%d 'a\"; $(b) `c` concat:|*%s", extensions[i]);
        int files = scratch_count(&folder) + 1;
        size_t size;
        require_ok(write_any(&run, name), error);
        require(scratch_read(&folder, name, &size));
        scratch_write(&folder, name, earlier);

        limit_file_size(size - 1);
        assert_false(write_any(&run, name));
        limit_file_size(SIZE_MAX);
        assert_contains(error.message, name);
        assert_contains(error.message, "File too large");
        assert_int_equal(scratch_count(&folder), files);

        kill_while_writing(&run, name, size / 2);
        assert_string_equal(scratch_read(&folder, name, NULL), earlier);
    }

    require(chdir("/") == 0);
    run_close(&run);
}

TEST(names_are_escaped_in_every_format) {
    scratch_write(&folder, "a.csv", "x,y,=cmd|calc!A1,\"b\"\"]}\nend_header\"\n1,2,3,4\n");
    running run;
    run_open(&run, "mote: 1\nsystems: [{name: \"a\\\"*/\\n@b@\", emit: [points: {file: a.csv}]}]",
             &(run_setup){.path = scratch_path(&folder, "s.yaml")});

    static const char *const expected[][2] = {
        {"out.csv", ",cmd_calc_A1,b_end_header\n"},
        {"out.ply", "float cmd_calc_A1\nproperty float b_end_header\nend_header\n"},
        {"out.pcache", "float cmd_calc_A1\nproperty float b_end_header\n"},
        {"out.geo", "\"name\",\"b_end_header\",\"options\""},
        {"out.usda", "\"_0\" (customData = {string system = \"a\\042*/\\012@b@\"})"},
    };
    for (int i = 0; i < COUNT_OF(expected); i++) {
        require_ok(write_any(&run, scratch_path(&folder, expected[i][0])), error);
        assert_contains(scratch_read(&folder, expected[i][0], NULL), expected[i][1]);
    }

    const char *baked = scratch_path(&folder, "out.c");
    assert_false(mote_effect_bake(run.effect, baked, "a; int b", &error));
    require_ok(write_any(&run, baked), error);
    assert_null(strstr(scratch_read(&folder, "out.c", NULL), "@b@"));
    run_close(&run);

    error = scene_error(ONE_SYSTEM "    attributes: {'a\"b': float}\n    emit: [point: {count: 1}]",
                        NULL);
    assert_int_equal(error.line, 4);
}

TEST(a_local_system_is_exported_in_the_world) {
    running run;
    run_open(&run,
             "mote: 1\nstep_rate: 1\nsystems:\n  - name: s\n    space: local\n"
             "    emit: [point: {count: 1, velocity: [2, 0, 0], N: [0, 1, 0]}]\n",
             NULL);

    // Half a turn about z, and then a second's ride of 5 m along z.
    const mote_quat turn = {0, 0, 1, 0};
    require(mote_sim_teleport(run.sim, (mote_vec3){0, 0, 0}, turn, NULL));
    require(mote_sim_move(run.sim, (mote_vec3){0, 0, 5}, turn, NULL));
    run_steps(&run, 1);

    require_ok(write_any(&run, scratch_path(&folder, "a.csv")), error);
    assert_string_equal(scratch_read(&folder, "a.csv", NULL),
                        "id,P.x,P.y,P.z,vel.x,vel.y,vel.z,N.x,N.y,N.z\n0,-2,0,5,-2,0,5,0,-1,0\n");
    assert_near(run_floats(&run, "vel.x")[0], 2, 0);
    run_close(&run);
}

#define SOLVERS                                                                         \
    "    crowd: {map: {size: [9, 9]}, goals: [{position: [1, 1]}], groups: [{}, {}]}\n" \
    "    update: [neighbours: {count: 2}]\n"

TEST(a_crowd_that_finds_neighbours_reads_its_own_export) {
    running first;
    run_open(&first,
             ONE_SYSTEM "    emit: [point: {count: 2, position: [1, 1, 0], group: 1}]\n" SOLVERS,
             NULL);
    run_steps(&first, 1);
    require(mote_sim_export(first.sim, NULL, scratch_path(&folder, "agents.csv"), NULL));
    run_close(&first);

    running second;
    run_open(&second, ONE_SYSTEM "    emit: [points: {file: agents.csv}]\n" SOLVERS,
             &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    run_steps(&second, 1);
    static const char *const ones[] = {"group", "arrived", "NumNebrs", "Nebr_0"};
    for (int i = 0; i < COUNT_OF(ones); i++)
        assert_int_equal(*(const int32_t *)mote_sim_column(second.sim, NULL, ones[i]), 1);
    run_close(&second);
}

TEST(a_ply_keeps_colours_that_are_brighter_than_white) {
    running first, second;
    run_open(&first, ONE_SYSTEM "    emit: [point: {count: 1, color: [6, 2, 0.25, 0.5]}]\n", NULL);
    require_ok(mote_sim_export(first.sim, NULL, scratch_path(&folder, "hot.ply"), &error), error);
    assert_contains(scratch_read(&folder, "hot.ply", NULL), "property uint8 red\n");

    run_open(&second, ONE_SYSTEM "    emit: [points: {file: hot.ply}]\n",
             &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    assert_int_equal(run_points_hash(&second), run_points_hash(&first));
    assert_near(run_floats(&second, "Cd.r")[0], 6, 0);
    assert_null(mote_sim_column(second.sim, NULL, "red"));
    run_close(&first);
    run_close(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_cache_takes_rising_frames_of_its_own_effect),
        FILE_TEST(what_fails_or_is_abandoned_leaves_no_file),
        FILE_TEST(a_full_disk_or_a_kill_harms_no_earlier_file),
        FILE_TEST(names_are_escaped_in_every_format),
        FILE_TEST(a_local_system_is_exported_in_the_world),
        FILE_TEST(a_crowd_that_finds_neighbours_reads_its_own_export),
        FILE_TEST(a_ply_keeps_colours_that_are_brighter_than_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
