// The cache of native code: what it keeps, what it trusts, and what it says when it cannot work.
#include "cache.h"
#include "support/scenes.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE                                                            \
    "mote: 1\nsystems:\n  - name: telltale_system\n"                     \
    "    attributes: {telltale_attribute: float}\n"                      \
    "    emit: [point: {name: telltale_emitter, count: 50, speed: 2}]\n" \
    "    update: [kernel: {code: 'void main() { telltale_attribute += P.y; }'}]\n"

// The scalar lanes compile quickest.
static const run_setup native = {.native = true, .simd = MOTE_SIMD_SCALAR};

static scratch cache;

static void run_scene(void) {
    assert_int_equal(hash_after(SCENE, &native, 3), hash_after(SCENE, NULL, 3));
}

// With a compiler that notes each of its runs.
static int set_up(void **state) {
    (void)state;
    open_cache(&cache);
    char command[1024];
    snprintf(command, sizeof command, " sh\t%s -O0",
             scratch_write(&cache, "compiler", "printf . >> \"$0.runs\"\nexec cc \"$@\"\n"));
    return setenv("CC", command, 1);
}

static int tear_down(void **state) {
    (void)state;
    scratch_close(&cache);
    return 0;
}

static int compiler_runs(void) {
    const char *runs = scratch_read(&cache, "compiler.runs", NULL);
    return runs ? (int)strlen(runs) : 0;
}

// Returns how many files match, and the last one's name in the scratch folder.
static size_t find(const char *pattern, char name[64]) {
    glob_t found = {0};
    glob(scratch_path(&cache, pattern), 0, NULL, &found);
    size_t count = found.gl_pathc;
    if (count > 0)
        snprintf(name, 64, "%s", found.gl_pathv[count - 1] + strlen(cache.path) + 1);
    globfree(&found);
    return count;
}

TEST(a_scene_is_compiled_once_into_a_private_folder_without_its_names) {
    run_scene();
    run_scene();
    assert_int_equal(compiler_runs(), 1);

    struct stat status;
    require(stat(scratch_path(&cache, "mote"), &status) == 0);
    assert_int_equal(status.st_mode & 0777, 0700);

    char name[64];
    assert_int_equal(find("mote/*.c", name), 1);
    assert_contains(scratch_read(&cache, name, NULL), "compute_ADD");
    assert_null(strstr(scratch_read(&cache, name, NULL), "telltale"));
}

TEST(a_damaged_entry_is_compiled_again) {
    run_scene();
    const char *const patterns[] = {"mote/*.so", "mote/*.c"};
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        char name[64];
        size_t size;
        assert_int_equal(find(patterns[i], name), 1);
        const char *whole = scratch_read(&cache, name, &size);
        scratch_write_bytes(&cache, name, whole, size / 2);

        run_scene();
        assert_int_equal(compiler_runs(), i + 2);
    }
}

TEST(concurrent_runs_all_succeed_and_leave_one_entry) {
    pid_t children[4];
    for (int i = 0; i < COUNT_OF(children); i++) {
        children[i] = fork();
        if (children[i] == 0)
            _exit(hash_after(SCENE, &native, 3) != hash_after(SCENE, NULL, 3));
    }
    for (int i = 0; i < COUNT_OF(children); i++) {
        int status = -1;
        waitpid(children[i], &status, 0);
        assert_int_equal(status, 0);
    }

    char name[64];
    assert_int_equal(find("mote/*", name), 2);
    run_scene();
}

TEST(a_missing_or_failing_compiler_is_named_and_leaves_nothing) {
    setenv("CC", "no-such-compiler", 1);
    assert_contains(scene_error(SCENE, &native).message,
                    "needs a C compiler, and there is no \"no-such-compiler\"");

    setenv("CC", "cc --no-such-option", 1);
    assert_contains(scene_error(SCENE, &native).message, "cc failed with status 1");

    char name[64];
    assert_int_equal(find("mote/*", name), 0);
}

TEST(a_folder_that_others_can_write_to_is_refused) {
    require(mkdir(scratch_path(&cache, "mote"), 0700) == 0);
    require(chmod(scratch_path(&cache, "mote"), 0777) == 0);
    assert_contains(scene_error(SCENE, &native).message, "nobody else can write to");
    assert_int_equal(compiler_runs(), 0);
}

#define WITH_CACHE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CACHE(a_scene_is_compiled_once_into_a_private_folder_without_its_names),
        WITH_CACHE(a_damaged_entry_is_compiled_again),
        WITH_CACHE(concurrent_runs_all_succeed_and_leave_one_entry),
        WITH_CACHE(a_missing_or_failing_compiler_is_named_and_leaves_nothing),
        WITH_CACHE(a_folder_that_others_can_write_to_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
