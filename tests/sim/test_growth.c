// Systems with no capacity grow. Each must do just what it would with ample room from the start.
#include "mote/live.h"
#include "mote/render.h"
#include "mote/snapshot.h"
#include "support/growing.h"

#include <stdlib.h>

static const mote_sim_desc *interpolating(void) {
    static mote_sim_desc desc;
    desc = mote_sim_defaults();
    desc.interpolate = true;
    return &desc;
}

static bool grows(const running *run) {
    return mote_effect_system(run->effect, mote_effect_find_system(run->effect, "s", NULL))->grows;
}

static void open_growing(running *run, int scene) {
    run_open(run, growing_scenes[scene], &(run_setup){.sim = interpolating()});
    require(grows(run));
}

static void open_roomy(running *run, int scene) {
    run_open(run, growing_scenes[scene],
             &(run_setup){.sim = interpolating(), .settings = {AMPLE_ROOM}});
    require(!grows(run));
}

static const mote_points *grower(const running *run) {
    return mote_sim_points(run->sim, "s");
}

TEST(growing_changes_no_result_and_drops_no_birth) {
    for (int scene = 0; scene < COUNT_OF(growing_scenes); scene++) {
        running run, roomy;
        open_growing(&run, scene);
        open_roomy(&roomy, scene);
        require(grower(&run)->count < 200);

        long allocations = roomy.recorder.allocations;
        for (int step = 0; step < GROWING_STEPS; step++) {
            run_seek(&run, (step + 0.5) / 60);
            run_seek(&roomy, (step + 0.5) / 60);
            assert_int_equal(mote_sim_hash(run.sim), mote_sim_hash(roomy.sim));
            assert_memory_equal(grower(&run)->x, grower(&roomy)->x,
                                4 * (size_t)grower(&run)->count);
        }

        assert_between(grower(&run)->count, 600, 20000);
        assert_int_equal(grower(&run)->dropped, 0);
        assert_int_equal(run.recorder.warnings, roomy.recorder.warnings);
        if (!mote_effect_system(roomy.effect, 0)->grows)
            assert_int_equal(roomy.recorder.allocations, allocations);
        run_close(&run);
        run_close(&roomy);
    }
}

TEST(a_new_sim_grows_to_take_a_snapshot) {
    for (int scene = 0; scene < COUNT_OF(growing_scenes); scene++) {
        running run, restored;
        open_growing(&run, scene);
        open_growing(&restored, scene);
        size_t limit = mote_sim_snapshot_limit(run.sim);
        run_steps(&run, GROWING_STEPS - 2);

        mote_error error;
        size_t size = mote_sim_snapshot_size(run.sim);
        void *bytes = malloc(size);
        require(size <= limit && mote_sim_save(run.sim, bytes, size, NULL) == size);

        uint64_t before = mote_sim_hash(restored.sim);
        restored.recorder.refuse_at = restored.recorder.allocations + 1;
        require(!mote_sim_restore(restored.sim, bytes, size, &error));
        assert_int_equal(error.status, MOTE_ERROR_MEMORY);
        assert_int_equal(mote_sim_hash(restored.sim), before);

        require_ok(mote_sim_restore(restored.sim, bytes, size, &error), error);
        assert_int_equal(grower(&restored)->event_count, grower(&run)->event_count);
        run_steps(&run, 2);
        run_steps(&restored, 2);
        assert_int_equal(mote_sim_hash(restored.sim), mote_sim_hash(run.sim));
        free(bytes);
        run_close(&run);
        run_close(&restored);
    }
}

// Returns whether the nth allocation was reached.
static bool survives_refusal(int scene, int nth) {
    running run;
    mote_error error;
    open_growing(&run, scene);
    run.recorder.refuse_at = run.recorder.allocations + nth;

    bool is_refused = !mote_sim_seek(run.sim, 4 / 60.0, &error);
    assert_int_equal(is_refused, run.recorder.allocations >= run.recorder.refuse_at);
    if (is_refused) {
        assert_int_equal(error.status, MOTE_ERROR_MEMORY);
        assert_contains(error.message, "of \"s\"");
        const mote_points *points = grower(&run);
        uint64_t dropped = points->dropped;
        uint64_t births = points->births;
        assert_int_equal(points->count, births);

        run_steps(&run, 1);
        require(points->births > births && points->dropped == dropped);
    }
    run_close(&run);
    return is_refused;
}

TEST(a_failed_allocation_is_an_error_and_the_sim_goes_on) {
    static const int scenes[] = {GROWS_BY_TRAIL, GROWS_WITH_GRAINS, GROWS_AS_CROWD};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        int nth = 1;
        while (survives_refusal(scenes[i], nth))
            nth++;
        require(nth > 2);
    }
}

TEST(a_host_may_spawn_from_the_columns_that_move) {
    running run;
    mote_error error;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 0, position: [\"float(id)\", 0, 0]}]\n",
             NULL);
    require_ok(mote_sim_spawn(run.sim, NULL, 200, NULL, 0, &error), error);

    mote_spawn_column copy = {"P.y", run_floats(&run, "P.x"), sizeof(float)};
    run.recorder.refuse_at = run.recorder.allocations + 1;
    require(!mote_sim_spawn(run.sim, NULL, 200, &copy, 1, &error));
    require(error.status == MOTE_ERROR_MEMORY && run_points(&run)->dropped == 0);

    require_ok(mote_sim_spawn(run.sim, NULL, 200, &copy, 1, &error), error);
    assert_int_equal(run_count(&run), 400);
    for (int i = 0; i < 200; i++)
        assert_near(run_points(&run)->y[200 + i], i, 0);
    run_close(&run);
}

TEST(events_grow_too_unless_the_scene_limits_them) {
    static const char scene[] =
        ONE_SYSTEM "    emit: [point: {rate: 600000}]\n    events: [birth]\n";
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        running run;
        run_open(&run, scene, &(run_setup){.settings = {is_limited ? "s.max_events=5000" : NULL}});
        run_steps(&run, 1);
        assert_int_equal(run_points(&run)->event_count, is_limited ? 5000 : 10000);
        assert_int_equal(run_points(&run)->events[4999].id, 4999);
        run_close(&run);
    }
}

TEST(all_points_may_report_an_event_with_no_allocation) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 9000, life: 0.01}]\n    events: [death]\n"
                        "    capacity: 9000\n",
             NULL);
    long allocations = run.recorder.allocations;
    run_steps(&run, 1);
    assert_int_equal(run_points(&run)->event_count, 9000);
    assert_int_equal(run.recorder.allocations, allocations);
    run_close(&run);
}

TEST(a_long_call_loses_no_event_of_a_derived_capacity) {
    running run, fresh;
    const char *scene =
        ONE_SYSTEM "    emit: [point: {rate: 6000, life: 0.1}]\n    events: [birth]\n";
    run_open(&run, scene, NULL);
    run_seek(&run, 2);

    size_t size = mote_sim_snapshot_size(run.sim);
    void *saved = malloc(size);
    size = mote_sim_save(run.sim, saved, size, NULL);
    run_open(&fresh, scene, NULL);
    require(mote_sim_restore(fresh.sim, saved, size, NULL));
    assert_int_equal(run_points(&fresh)->event_count, 12000);
    assert_int_equal(run_points(&fresh)->events[11999].id, 11999);
    free(saved);
    run_close(&fresh);
    run_close(&run);
}

TEST(births_past_the_limit_are_refused_at_once) {
    static const char *const scenes[] = {ONE_SYSTEM "    emit: [point: {rate: \"1e13 + time\"}]\n",
                                         ONE_SYSTEM
                                         "    emit: [point: {source: p, rate: \"1e13 + time\"}]\n"
                                         "  - {name: p, emit: [point: {count: 2}]}\n"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        running run;
        mote_error error;
        run_open(&run, scenes[i], NULL);
        require(!mote_sim_seek(run.sim, 1000, &error));
        assert_int_equal(error.status, MOTE_ERROR_LIMIT);
        assert_contains(error.message, "\"s\" would hold");
        assert_near(mote_sim_time(run.sim), 1 / 60.0, 1e-9);
        run_close(&run);
    }
}

TEST(a_reloaded_scene_takes_all_the_points) {
    running run, next;
    open_growing(&run, GROWS_BY_RATE);
    open_growing(&next, GROWS_BY_RATE);
    run_steps(&run, GROWING_STEPS);
    assert_int_equal(mote_sim_inherit(next.sim, run.sim, NULL), 1);
    assert_int_equal(run_points_hash(&next), run_points_hash(&run));
    run_close(&run);
    run_close(&next);
}

TEST(many_small_sims_grow_on_their_threads) {
    running run;
    mote_error error;
    mote_sim *sims[12];
    run_open(&run, growing_scenes[GROWS_BY_TRAIL], &(run_setup){.threads = 3});
    for (int i = 0; i < COUNT_OF(sims); i++)
        sims[i] = mote_sim_create(run.effect, NULL, NULL);

    require_ok(mote_sims_advance(sims, COUNT_OF(sims), 4.5 / 60, &error), error);
    run_steps(&run, 4);
    for (int i = 0; i < COUNT_OF(sims); i++)
        assert_int_equal(mote_sim_hash(sims[i]), mote_sim_hash(run.sim));

    run.recorder.refuse_at = run.recorder.allocations + 1;
    require(!mote_sims_advance(sims, COUNT_OF(sims), 0.2, &error));
    assert_int_equal(error.status, MOTE_ERROR_MEMORY);
    for (int i = 0; i < COUNT_OF(sims); i++)
        mote_sim_destroy(sims[i]);
    run_close(&run);
}

TEST(a_renderer_grows_with_its_sim) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 48;
    desc.seconds = 0.1f;
    for (int style = 0; style < COUNT_OF(growing_styles); style++) {
        running runs[2];
        mote_renderer *renderers[2];
        const mote_image *images[2];
        for (int i = 0; i < 2; i++) {
            mote_error error;
            run_open(&runs[i], growing_scenes[GROWS_BY_TRAIL],
                     &(run_setup){.settings = {growing_styles[style], i ? AMPLE_ROOM : NULL}});
            require_ok(renderers[i] = mote_renderer_create(runs[i].sim, &desc, &error), error);
            run_steps(&runs[i], GROWING_STEPS);

            runs[i].recorder.refuse_at = runs[i].recorder.allocations + 1 + style;
            assert_int_equal(mote_render(renderers[i], runs[i].sim, NULL) != NULL, i);
            require_ok(images[i] = mote_render(renderers[i], runs[i].sim, &error), error);
        }

        assert_memory_equal(images[0]->pixels, images[1]->pixels, 48 * 48 * 3);
        for (int i = 0; i < 2; i++) {
            mote_renderer_destroy(renderers[i]);
            run_close(&runs[i]);
        }
    }
}

TEST(a_derived_capacity_grows_once_the_host_has_raised_a_rate) {
    running run, fresh;
    run_open(&run, DERIVED_CAPACITIES, NULL);
    check_raised_rate(&run);

    // The points outlast the high rate, and a snapshot brings them to a sim that never saw it.
    require(mote_sim_set(run.sim, "s.point.rate", &(float){60}, 1, NULL));
    size_t size = mote_sim_snapshot_size(run.sim);
    void *saved = malloc(size);
    size = mote_sim_save(run.sim, saved, size, NULL);
    run_open(&fresh, DERIVED_CAPACITIES, NULL);
    require(mote_sim_restore(fresh.sim, saved, size, NULL));
    run_steps(&fresh, 10);
    assert_int_equal(mote_sim_points(fresh.sim, "t")->count, 424);
    free(saved);
    run_close(&fresh);
    run_close(&run);
}

TEST(a_raised_life_makes_a_derived_capacity_grow_but_not_a_stated_one) {
    for (int is_stated = 0; is_stated < 2; is_stated++) {
        running run;
        run_open(&run, DERIVED_CAPACITIES,
                 &(run_setup){.settings = {is_stated ? "s.capacity=8" : NULL}});
        require(mote_sim_set(run.sim, "s.point.life", &(float){9}, 1, NULL));
        run_steps(&run, 30);
        assert_int_equal(grower(&run)->count, is_stated ? 8 : 30);
        run_close(&run);
    }
}

TEST(a_derived_capacity_takes_all_that_the_host_spawns) {
    running run;
    run_open(&run, DERIVED_CAPACITIES, NULL);
    size_t limit = mote_sim_snapshot_limit(run.sim);
    require(mote_sim_spawn(run.sim, "s", 1, NULL, 0, NULL));
    assert_int_equal(mote_sim_snapshot_limit(run.sim), limit);
    require(mote_sim_restart(run.sim, NULL, NULL));
    check_host_spawns(&run);
    run_close(&run);

    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 10, life: 1}]\n", NULL);
    for (int hit = 0; hit < 30; hit++)
        require(mote_sim_burst(run.sim, mote_vec3_make(1, 0, 0), mote_quat_identity(), NULL));
    assert_int_equal(grower(&run)->count, 310);
    run_close(&run);
}

TEST(a_derived_capacity_follows_lives_that_the_host_writes) {
    running run;
    run_open(&run, DERIVED_CAPACITIES, NULL);
    for (int step = 0; step < 30; step++) {
        run_steps(&run, 1);
        float *life = mote_sim_edit_column(run.sim, "s", "life", NULL);
        life[grower(&run)->count - 1] = 9;
    }
    assert_int_equal(grower(&run)->count, 30);
    run_close(&run);
}

TEST(a_reload_with_a_shorter_life_loses_no_point) {
    running earlier, later;
    run_open(&earlier, DERIVED_CAPACITIES, &(run_setup){.settings = {"s.point.life=9"}});
    run_steps(&earlier, 30);
    run_open(&later, DERIVED_CAPACITIES, NULL);
    assert_int_equal(mote_sim_inherit(later.sim, earlier.sim, NULL), 2);
    run_steps(&later, 2);
    assert_int_equal(grower(&later)->count, 32);
    run_close(&earlier);
    run_close(&later);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_derived_capacity_takes_all_that_the_host_spawns),
        cmocka_unit_test(a_derived_capacity_follows_lives_that_the_host_writes),
        cmocka_unit_test(a_reload_with_a_shorter_life_loses_no_point),
        cmocka_unit_test(a_derived_capacity_grows_once_the_host_has_raised_a_rate),
        cmocka_unit_test(a_raised_life_makes_a_derived_capacity_grow_but_not_a_stated_one),
        cmocka_unit_test(growing_changes_no_result_and_drops_no_birth),
        cmocka_unit_test(a_new_sim_grows_to_take_a_snapshot),
        cmocka_unit_test(a_failed_allocation_is_an_error_and_the_sim_goes_on),
        cmocka_unit_test(a_host_may_spawn_from_the_columns_that_move),
        cmocka_unit_test(events_grow_too_unless_the_scene_limits_them),
        cmocka_unit_test(all_points_may_report_an_event_with_no_allocation),
        cmocka_unit_test(a_long_call_loses_no_event_of_a_derived_capacity),
        cmocka_unit_test(births_past_the_limit_are_refused_at_once),
        cmocka_unit_test(a_reloaded_scene_takes_all_the_points),
        cmocka_unit_test(many_small_sims_grow_on_their_threads),
        cmocka_unit_test(a_renderer_grows_with_its_sim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
