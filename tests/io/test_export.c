// Exports and caches refuse what is wrong, and leave no file then. tests/readers checks their
// values.
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>

static const char scene[] = ONE_SYSTEM "    emit: [{sphere: {count: 5}}]\n";

static void a_cache_takes_rising_frames_of_its_own_effect(void **state) {
    (void)state;
    running run, other;
    scratch folder;
    mote_error error;
    run_open(&run, scene, NULL);
    run_open(&other, scene, NULL);
    scratch_open(&folder);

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

    scratch_close(&folder);
    run_close(&other);
    run_close(&run);
}

static void what_fails_or_is_abandoned_leaves_no_file(void **state) {
    (void)state;
    running run;
    scratch folder;
    run_open(&run, scene, NULL);
    scratch_open(&folder);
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

    scratch_close(&folder);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_takes_rising_frames_of_its_own_effect),
        cmocka_unit_test(what_fails_or_is_abandoned_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
