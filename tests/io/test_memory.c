// A scene is refused if it needs more memory than the machine or its container has left.
#include "effect/effect.h"
#include "io/os/system.h"
#include "support/scenes.h"
#include "support/scratch.h"

static uint64_t left_under(scratch *root) {
    return mote_os_memory_left_under(root->path);
}

TEST(what_is_left_is_the_least_that_any_limit_leaves) {
    scratch root;
    scratch_open(&root);
    assert_int_equal(left_under(&root), UINT64_MAX);
    scratch_write(&root, "proc/meminfo",
                  "MemTotal: 9000 kB\nMemAvailable:   700 kB\nSwapFree: 300 kB\n");
    assert_int_equal(left_under(&root), 1024000);

    scratch_write(&root, "proc/self/cgroup", "4:memory:/unseen\n0::/a/b\n");
    scratch_write(&root, "sys/fs/cgroup/a/b/memory.max", "max\n");
    scratch_write(&root, "sys/fs/cgroup/a/memory.max", "9000\n");
    scratch_write(&root, "sys/fs/cgroup/a/memory.stat", "file 5000\nanon_thp 7\nanon 1000\n");
    assert_int_equal(left_under(&root), 8000);

    scratch_write(&root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    scratch_write(&root, "sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\n");
    assert_int_equal(left_under(&root), 3000);
    scratch_close(&root);
}

static uint64_t fifty_megabytes(void) {
    return 50000000;
}

// Each system of a million rows takes 28 to 40 MB.
static bool fits(const char *systems, mote_error *error) {
    mote_context_desc one_thread = mote_context_defaults();
    one_thread.threads = 1;
    mote_context *context = mote_context_create(&one_thread, NULL);
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = scene_text("mote: 1\nsystems: [%s]\n", systems);
    mote_effect *effect = mote_effect_load(context, "scene.yaml", &desc, error);
    require_ok(effect, *error);
    require(effect->memory_left == mote_os_memory_left);

    effect->memory_left = fifty_megabytes;
    mote_sim *sim = mote_sim_create(effect, NULL, error);
    bool has_run = sim && mote_sim_step(sim, error);
    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_context_destroy(context);
    return has_run;
}

#define GRID(name) "{name: " name ", grid: {cells: [1000, 1000]}, attributes: {ink: float}}"

TEST(systems_that_fit_only_apart_are_refused_together) {
    mote_error error;
    assert_true(
        fits(GRID("a") ", {name: p, capacity: 9000000, emit: [point: {count: 9}]}", &error));
    assert_false(fits(GRID("a") ", " GRID("b"), &error));
    assert_int_equal(error.status, MOTE_ERROR_MEMORY);
    assert_contains(error.message,
                    "needs 64 MB, and 50 MB are left; the cells of \"a\" take 32 MB");

    assert_false(fits(GRID("a") ", {name: p, emit: [point: {count: 1000000}]}", &error));
    assert_false(fits(GRID("a") ", {name: p, emit: [point: {count: 1}], update: [deposit: {grid: "
                                "a, attribute: vel}]}",
                      &error));
    assert_false(fits("{name: p, emit: [point: {rate: '3e8 * min(1e3 * time, 1.0)'}]}", &error));
    assert_int_equal(error.status, MOTE_ERROR_MEMORY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_is_the_least_that_any_limit_leaves),
        cmocka_unit_test(systems_that_fit_only_apart_are_refused_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
