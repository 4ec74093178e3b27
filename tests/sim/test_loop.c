// A scene's `loop`: each lap has the points of the last, and what cannot repeat is named.
#include "support/loops.h"

#include "mote/math/vec2.h"

TEST(each_lap_ends_with_the_points_that_the_first_began_with) {
    for (int i = 0; loop_scenes[i]; i++) {
        running run;
        run_open(&run, loop_scenes[i], NULL);
        expect_laps_alike(run.sim, run.effect);
        assert_int_equal(run.recorder.warnings, 0);
        run_close(&run);
    }
}

TEST(a_burst_comes_once_a_lap_and_scenery_only_once) {
    running run;
    run_open(&run,
             "loop: 1\nstep_rate: 10\n" ONE_SYSTEM "    emit:\n      - point: {count: 1000}\n"
             "      - point: {name: a, count: 100, life: 0.25}\n"
             "      - point: {name: b, count: 10, start_time: 0.5, life: 0.15}\n"
             "      - point: {name: c, count: 1, every: 0.45, life: 0.05}\n",
             NULL);

    static const int counts[] = {1101, 1100, 1100, 1000, 1000, 1011, 1010, 1000, 1000, 1000};
    for (int step = 0; step < 30; step++, run_steps(&run, 1))
        assert_int_equal(run_count(&run), counts[step % 10]);
    assert_int_equal(run_points(&run)->dropped, 0);
    assert_false(mote_sim_is_over(run.sim));
    assert_near(mote_effect_describe(run.effect)->seconds, 1, 0);
    run_close(&run);
}

TEST(events_keep_the_sims_own_time) {
    running run;
    run_open(&run,
             "loop: 1\nstep_rate: 10\n" ONE_SYSTEM
             "    events: [birth]\n    emit: [point: {count: 1, start_time: 0.25, life: 0.1}]\n",
             NULL);
    run_steps(&run, 23);
    assert_int_equal(run_points(&run)->event_count, 1);
    assert_near(run_points(&run)->events[0].time, 2.25, 1e-6);
    run_close(&run);
}

#define PULLED 4000

// The root mean square of curl's force after a step, and of its change in that step.
static mote_vec2 step_curl(running *run, float before[3 * PULLED]) {
    run_steps(run, 1);
    const float *pulls[] = {run_floats(run, "pull.x"), run_floats(run, "pull.y"),
                            run_floats(run, "pull.z")};
    mote_vec2 sums = {0};
    for (int i = 0; i < 3 * PULLED; i++) {
        float pull = pulls[i % 3][i / 3];
        sums.x += pull * pull;
        sums.y += (pull - before[i]) * (pull - before[i]);
        before[i] = pull;
    }
    return mote_vec2_make(sqrtf(sums.x / PULLED), sqrtf(sums.y / PULLED));
}

// Unlike a cross-fade between two patterns, which is weaker in its middle.
TEST(curl_has_its_usual_strength_and_pace_all_round_the_lap) {
    static float before[3 * PULLED];
    mote_vec2 usual = {0};
    for (int loops = 0; loops <= 1; loops++) {
        running run;
        run_open(&run,
                 scene_text("loop: %s\nstep_rate: 10\n" ONE_SYSTEM
                            "    emit: [box: {count: %d, size: [30, 30, 30]}]\n"
                            "    attributes: {pull: vec3}\n    forces: [curl: {drift: 2}]\n"
                            "    update: [kernel: {code: 'void main() { pull = vel / dt;"
                            " P = previousP; vel = vec3(0); }'}]\n",
                            loops ? "2" : "false", PULLED),
                 NULL);
        step_curl(&run, before);
        usual = loops ? usual : step_curl(&run, before);
        for (int step = 0; loops && step < 22; step++) {
            mote_vec2 found = step_curl(&run, before);
            assert_near(found.x / usual.x, 1, 0.06);
            assert_near(found.y / usual.y, 1, 0.06);
        }
        run_close(&run);
    }
}

static void expect_warning(const char *system, const char *part) {
    running run;
    run_open(&run, scene_text("loop: 0.1\n" ONE_SYSTEM "%s", system), NULL);
    assert_int_equal(run.recorder.warnings, part != NULL);
    if (part)
        assert_contains(run.recorder.last_warning.message, part);
    run_close(&run);
}

TEST(what_cannot_repeat_is_named) {
    expect_warning("    emit: [point: {rate: 9}]\n", "pile up");
    expect_warning("    emit: [point: {count: 9, life: 1, respawn: true}]\n", "pool");
    expect_warning("    emit: [box: {rate: 9, life: 0.1}]\n    forces: [flock]\n", "solver");
    expect_warning("    emit: [point: {rate: 9, life: 'random()'}]\n", "`prewarm`");
    expect_warning("    emit: [point: {count: 9}]\n    forces: [gravity]\n", "builds on their P");
    expect_warning("    emit: [point: {rate: 9, life: 1}]\n  - name: t\n"
                   "    emit: [point: {source: s, rate: 9, life: 1, speed: 'float(parent)'}]\n",
                   "`parent`");
    expect_warning("    emit: [point: {count: 9}]\n"
                   "    update: [kernel: {code: 'void main() { pscale *= 0.9; }'}]\n",
                   "builds on their pscale");
    expect_warning("    emit: [point: {count: 9}]\n"
                   "    update: [kernel: {code: 'void main() { P = vec3(id) * phase(1.0); }'}]\n",
                   NULL);

    assert_contains(scene_error("loop: 0\n" ONE_SYSTEM, NULL).message, "from one step");
    assert_contains(
        scene_error("loop: 1\n" ONE_SYSTEM "    emit: [point: {rate: 1, start_time: 1}]\n", NULL)
            .message,
        "after the loop's 1 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lap_ends_with_the_points_that_the_first_began_with),
        cmocka_unit_test(a_burst_comes_once_a_lap_and_scenery_only_once),
        cmocka_unit_test(events_keep_the_sims_own_time),
        cmocka_unit_test(curl_has_its_usual_strength_and_pace_all_round_the_lap),
        cmocka_unit_test(what_cannot_repeat_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
