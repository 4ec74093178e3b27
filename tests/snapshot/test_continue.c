// A sim that is restored goes on as one that never stopped.
#include "saved.h"

#include "sim/sim.h"
#include "solvers/crowd/operator/operator.h"
#include "support/examples.h"

#include <stdlib.h>

static void assert_same_state(const running *a, const running *b) {
    assert_same_points(a, b);
    assert_int_equal(mote_sim_hash(a->sim), mote_sim_hash(b->sim));
}

// Into a fresh sim, and into one that has run further with another seed on other threads.
static void check_continues(const char *text, run_setup setup, int before, int after) {
    running whole, others[2];
    run_open(&whole, text, &setup);
    run_open(&others[0], text, &setup);

    mote_sim_desc reseeded = mote_sim_defaults();
    reseeded.seed = 99;
    setup.sim = &reseeded;
    setup.threads = 2;
    run_open(&others[1], text, &setup);
    run_steps(&others[1], before + after / 2);

    run_steps(&whole, before);
    saved state = save(&whole);
    for (int i = 0; i < COUNT_OF(others); i++) {
        restore(&others[i], state);
        assert_same_state(&whole, &others[i]);
    }

    run_steps(&whole, after);
    for (int i = 0; i < COUNT_OF(others); i++) {
        run_steps(&others[i], after);
        assert_same_state(&whole, &others[i]);
        run_close(&others[i]);
    }
    run_close(&whole);
    free(state.bytes);
}

static void check_example(const char *path, const char *text) {
    check_continues(text, (run_setup){.path = path}, 4, 4);
}

TEST(every_example_continues_on_threads) {
    for_each_example(4, check_example);
}

TEST(a_snapshot_from_before_the_first_step_continues_on_threads) {
    check_continues(NULL, (run_setup){.path = RICH_SCENE}, 0, 30);
}

static crowd_solver *crowd_in(const running *run, int system) {
    return crowd_state_of(&run->sim->systems[system])->crowd->solver;
}

// What a game does to its sim. What happens in a frame depends on its number alone.
static void play_frame(const running *run, int frame) {
    mote_error error;
    float t = (float)frame;
    const float centre[3] = {0.02f * t, -1, 0};
    mote_quat turn = mote_quat_make(0, 0.01f * t, 0, 1);

    // So that frames end in every phase of a route's rebuild.
    crowd_in(run, 2)->desc.route_budget = 1 + frame % 7;
    require_ok(mote_sim_advance(run->sim, 0.013 + 0.011 * (frame % 4), &error), error);
    require_ok(mote_sim_set_emitting(run->sim, frame % 16 < 13, &error), error);
    if (frame % 3 == 0)
        require_ok(mote_sim_set(run->sim, "shells.collide_sphere.position", centre, 3, &error),
                   error);
    if (frame % 2 == 0)
        require_ok(mote_sim_move(run->sim, mote_vec3_make(0.01f * t, 0, 0), turn, &error), error);
}

// One sim runs ahead on wrong guesses, and is rolled back at every frame.
TEST(rolling_back_at_every_frame_changes_nothing) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    running whole, rolled;
    run_open(&whole, NULL, &(run_setup){.path = RICH_SCENE, .sim = &desc});
    run_open(&rolled, NULL,
             &(run_setup){.path = RICH_SCENE, .sim = &desc, .simd = MOTE_SIMD_SCALAR});

    int phases = 0, requests = 0, events = 0;
    for (int frame = 0; frame < 120; frame++) {
        saved state = save(&rolled);
        for (int ahead = 0; ahead < frame % 9; ahead++)
            play_frame(&rolled, 1000 - frame + ahead);
        restore(&rolled, state);
        assert_same_state(&whole, &rolled);

        saved straight = save(&whole);
        require(straight.size == state.size);
        assert_memory_equal(straight.bytes, state.bytes, state.size);
        free(straight.bytes);
        free(state.bytes);

        phases |= 1 << crowd_in(&whole, 2)->plan.phase;
        requests += whole.sim->systems[0].emitters[0].waiting;
        events += mote_sim_points(whole.sim, "shells")->event_count;
        play_frame(&whole, frame);
        play_frame(&rolled, frame);
    }

    require(phases >> ROUTE_SPREAD & phases >> ROUTE_SEARCH & phases >> ROUTE_FLOOD & 1);
    require(requests > 0 && events > 0);
    run_close(&whole);
    run_close(&rolled);
}

// A crowd this large has its rows put in order, first at once and then as it walks.
TEST(a_large_crowd_keeps_its_order_of_rows_on_threads) {
    const char *scene =
        "step_rate: 10\n" ONE_SYSTEM
        "    emit: [box: {position: [40, 40, 0], size: [78, 78, 0], count: 33000}]\n"
        "    crowd: {map: {size: [80, 80]}, goals: [position: [70, 70]], speed: 14,\n"
        "            max_density: 8, pedestrians: true}\n";
    check_continues(scene, (run_setup){0}, 2, 5);
}

TEST(either_sim_may_interpolate) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    running plain, smooth, again;
    run_open(&plain, NULL, &(run_setup){.path = RICH_SCENE});
    run_open(&smooth, NULL, &(run_setup){.path = RICH_SCENE, .sim = &desc});
    run_open(&again, NULL, &(run_setup){.path = RICH_SCENE});
    run_steps(&plain, 10);

    const running *order[] = {&plain, &smooth, &again};
    for (int i = 1; i < COUNT_OF(order); i++) {
        saved state = save(order[i - 1]);
        restore(order[i], state);
        assert_same_state(&plain, order[i]);
        free(state.bytes);
    }

    // With no earlier positions to blend from, the points stand where they are.
    require(mote_sim_advance(smooth.sim, 0.01, NULL));
    assert_memory_equal(mote_sim_points(smooth.sim, "sheet")->y,
                        mote_sim_points(plain.sim, "sheet")->y, 9 * sizeof(float));
    run_close(&plain);
    run_close(&smooth);
    run_close(&again);
}

TEST(a_sim_that_failed_is_not_saved_but_can_be_restored) {
    running run;
    run_open(&run,
             "max_iterations: 50\nparameters: {rounds: 1}\n" ONE_SYSTEM
             "    emit: [point: {count: 3}]\n"
             "    update: [kernel: {code: 'void main() { for (float i = 0.; i < rounds; i++) "
             "P.x++; }'}]\n",
             NULL);
    saved state = save(&run);
    require(mote_sim_set(run.sim, "rounds", &(float){1000}, 1, NULL));
    require(!mote_sim_step(run.sim, NULL));

    mote_error error;
    require(mote_sim_save(run.sim, state.bytes, state.size, &error) == 0);
    assert_contains(error.message, "this loop was still going");
    restore(&run, state);
    run_steps(&run, 2);
    require(run_floats(&run, "P.x")[2] == 2);
    run_close(&run);
    free(state.bytes);
}

TEST(the_hash_covers_more_than_the_points) {
    running run;
    run_open(&run, NULL, &(run_setup){.path = RICH_SCENE});
    uint64_t hashes[4] = {mote_sim_hash(run.sim)};
    require(mote_sim_set(run.sim, "gust", &(float){3}, 1, NULL));
    hashes[1] = mote_sim_hash(run.sim);
    require(mote_sim_set_emitting(run.sim, false, NULL));
    hashes[2] = mote_sim_hash(run.sim);
    require(mote_sim_move(run.sim, mote_vec3_make(1, 0, 0), mote_quat_identity(), NULL));
    hashes[3] = mote_sim_hash(run.sim);

    for (int i = 1; i < COUNT_OF(hashes); i++)
        assert_int_not_equal(hashes[i], hashes[i - 1]);
    run_close(&run);
}

// In its third step, this rate's sum rounds up to a whole birth.
TEST(a_rate_whose_sum_rounds_up_continues_on_threads) {
    const char *scene =
        "step_rate: 30\n" ONE_SYSTEM "    emit: [point: {rate: 150, start_time: 0.05, life: 1}]\n";
    running run;
    run_open(&run, scene, NULL);
    run_steps(&run, 3);
    assert_between(run.sim->systems[0].emitters[0].spawn_remainder, -1e-12, -1e-18);
    run_close(&run);
    check_continues(scene, (run_setup){0}, 3, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_continues_on_threads),
        cmocka_unit_test(a_snapshot_from_before_the_first_step_continues_on_threads),
        cmocka_unit_test(rolling_back_at_every_frame_changes_nothing),
        cmocka_unit_test(a_large_crowd_keeps_its_order_of_rows_on_threads),
        cmocka_unit_test(either_sim_may_interpolate),
        cmocka_unit_test(a_sim_that_failed_is_not_saved_but_can_be_restored),
        cmocka_unit_test(the_hash_covers_more_than_the_points),
        cmocka_unit_test(a_rate_whose_sum_rounds_up_continues_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
