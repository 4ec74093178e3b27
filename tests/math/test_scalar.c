// Interpolation, easing, angles, comparison, the clock and the integrators.
#include "math/trials.h"

#include "support/scenes.h"

#include <float.h>

TEST(lerp_remap_and_smoothstep) {
    assert_true(mote_smoothstep(0, 1, 0.25f) == 0.15625f);
    assert_true(mote_smoothstep(2, 4, 1) == 0 && mote_smoothstep(2, 4, 9) == 1);
    assert_true(mote_smoothstep(2, 2, 2) == 0 && mote_smoothstep(2, 2, 2.1f) == 1);
    assert_true(mote_lerp(1e8f, 0.1f, 1) == 0.1f && mote_lerp(2, 6, 0.25f) == 3);
    assert_true(mote_remap(0.25f, 0, 1, 100, 500) == 200 && mote_remap(3, 1, 1, 7, 9) == 7);
    assert_true(mote_clamp(NAN, 1, 2) == 1);
}

TEST(easings_match_penners_formulas) {
    static const double in_at_0_3[] = {0.3,       0.09,        0.027,    0.0081,
                                       0.00243,   0.108993,    0.046061, 0.0078125,
                                       -0.080200, -0.00390625, 0.069375};

    for (mote_easing easing = 0; easing <= MOTE_EASE_BOUNCE; easing++) {
        assert_near(mote_ease_in(easing, 0.3f), in_at_0_3[easing], 2e-6);
        assert_near(mote_ease_out(easing, 0.7f), 1 - in_at_0_3[easing], 2e-6);
        assert_near(mote_ease_in_out(easing, 0.15f), in_at_0_3[easing] / 2, 2e-6);
        assert_near(mote_ease_in_out(easing, 0.85f), 1 - in_at_0_3[easing] / 2, 2e-6);

        assert_true(mote_ease_in(easing, 0) == 0 && mote_ease_in(easing, 1) == 1);
        assert_true(mote_ease_out(easing, NAN) == 0 && mote_ease_out(easing, 5) == 1);
        assert_true(mote_ease_in_out(easing, -1) == 0 && mote_ease_in_out(easing, 1) == 1);
        for (int i = 0; i < 4096; i++)
            assert_near(mote_ease_in_out(easing, (float)(i + 1) / 4096),
                        mote_ease_in_out(easing, (float)i / 4096), 0.02);
    }
    assert_near(mote_ease_out(MOTE_EASE_BOUNCE, 2.625f / 2.75f), 0.984375, 1e-6);
}

static float follow_for_a_second(int frames, float share) {
    float position = 0;
    for (int i = 0; i < frames; i++)
        position = mote_lerp(position, 1, share);
    return position;
}

TEST(damping_is_the_same_at_every_frame_rate) {
    assert_near(follow_for_a_second(30, 0.1f), 0.958, 5e-4);
    assert_near(follow_for_a_second(60, 0.1f), 0.998, 5e-4);

    for (int rate = 1; rate <= 240; rate++)
        assert_near(follow_for_a_second(rate, mote_damping(3, 1.0f / (float)rate)), 1 - exp(-3),
                    1e-5);
    assert_near(mote_damp(10, 20, 2, 0.5f), 20 - 10 / exp(1), 1e-5);
}

TEST(angles_go_the_short_way) {
    assert_near(mote_degrees(mote_angle_difference(mote_radians(170), mote_radians(-170))), 20,
                1e-4);
    assert_near(mote_degrees(mote_angle_lerp(mote_radians(170), mote_radians(-170), 0.25f)), 175,
                1e-4);
    assert_true(mote_angle_wrap(-MOTE_PI) == MOTE_PI && mote_angle_wrap(MOTE_PI) == MOTE_PI);
    assert_near(mote_degrees(mote_atan2(1, -1)), 135, 1e-4);
    assert_near(mote_degrees(mote_atan2(-1, 1)), -45, 1e-4);

    FOR_TRIALS(1000) {
        float angle = mote_random_between(random, -100, 100);
        assert_between(mote_angle_wrap(angle), -MOTE_PI, MOTE_PI);
        assert_near(remainder(mote_angle_wrap(angle) - (double)angle, 2 * PI), 0, 1e-5);
    }
}

TEST(comparison_scales_with_the_numbers) {
    volatile double tenth = 0.1;
    assert_true(tenth + 0.2 == 0.30000000000000004);

    volatile float sum = 0;
    for (int i = 0; i < 10; i++)
        sum += 0.1f;
    assert_int_equal(mote_ulp_distance(sum, 1), 1);
    assert_true(sum != 1 && mote_nearly_equal(sum, 1, 1e-6f, 0));

    assert_true(mote_nearly_equal(1e20f, 1.0000001e20f, 1e-6f, 0));
    assert_false(mote_nearly_equal(1e-20f, 2e-20f, 1e-6f, 0));
    assert_true(mote_nearly_equal(1e-9f, 0, 1e-6f, 1e-8f));
    assert_false(mote_nearly_equal(NAN, NAN, 1, 1) || mote_nearly_equal(FLT_MAX, INFINITY, 1, 1));

    assert_int_equal(mote_ulp_distance(0, -0.0f), 0);
    assert_int_equal(mote_ulp_distance(-0x1p-149f, 0x1p-149f), 2);
    assert_int_equal(mote_ulp_distance(NAN, 1), UINT32_MAX);
}

TEST(precision_falls_with_distance) {
    assert_near(1000 * mote_ulp(1), 0.000119, 5e-7);
    assert_near(1000 * mote_ulp(1000), 0.061, 5e-4);
    assert_near(1000 * mote_ulp(-100000), 7.8, 0.05);
    assert_true(mote_ulp(16777215) == 1 && mote_ulp(16777216) == 2 && mote_ulp(0) == 0x1p-149f);
}

TEST(the_clock_carries_what_is_left) {
    mote_clock clock = mote_clock_make(0.01, 5);
    assert_int_equal(mote_clock_advance(&clock, 0.025), 2);
    assert_near(mote_clock_fraction(&clock), 0.5, 1e-6);
    assert_int_equal(mote_clock_advance(&clock, 0.004), 0);
    assert_int_equal(mote_clock_advance(&clock, 1.002), 5);
    assert_near(clock.dropped_seconds, 0.96, 1e-9);
    assert_near(mote_clock_fraction(&clock), 0.1, 1e-6);

    assert_int_equal(mote_clock_advance(&clock, -1), -1);
    assert_int_equal(mote_clock_advance(&clock, NAN), -1);
    assert_int_equal(mote_clock_advance(&clock, INFINITY), -1);
    assert_int_equal(mote_clock_advance(NULL, 1), -1);
    assert_int_equal(mote_clock_advance(&(mote_clock){0}, 1), -1);
    assert_int_equal(clock.steps, 7);
    assert_int_equal(mote_clock_advance(&clock, 1e300), 5);
}

TEST(one_steps_time_is_one_step) {
    for (int rate = 1; rate <= 500; rate++) {
        mote_clock clock = mote_clock_make(1.0 / rate, 8);
        for (int i = 0; i < 100; i++) {
            assert_int_equal(mote_clock_advance(&clock, 1.0f / (float)rate), 1);
            assert_int_equal(mote_clock_advance(&clock, 1.0 / rate), 1);
            assert_int_equal(mote_clock_advance(&clock, 0.5f / (float)rate), 0);
            assert_int_equal(mote_clock_advance(&clock, 0.5f / (float)rate), 1);
            assert_true(mote_clock_fraction(&clock) == 0);
        }
    }
}

enum {
    EXPLICIT,
    SEMI_IMPLICIT,
    VERLET,
    RK4
};

static mote_motion run(int scheme, mote_acceleration *pull, mote_motion body, int rate,
                       int seconds) {
    float dt = 1.0f / (float)rate;
    float now = 0;
    mote_vec3 last = pull(&now, body, 0);
    for (int i = 0; i < rate * seconds; i++) {
        now = (float)i * dt;
        if (scheme == EXPLICIT)
            body = mote_step_explicit(body, pull(&now, body, 0), dt);
        else if (scheme == SEMI_IMPLICIT)
            body = mote_step_semi_implicit(body, pull(&now, body, 0), dt);
        else if (scheme == VERLET)
            body = mote_step_verlet(body, &last, pull, &now, dt);
        else
            body = mote_step_rk4(body, pull, &now, dt);
    }
    return body;
}

static mote_vec3 gravity(void *now, mote_motion body, float seconds) {
    (void)now, (void)body, (void)seconds;
    return V3(0, -9.81f, 0);
}

// A spring along x, and a push along y that grows with time.
static mote_vec3 spring_and_ramp(void *now, mote_motion body, float seconds) {
    return V3(-body.position.x, 6 * (*(float *)now + seconds), 0);
}

static float fall(int scheme, int rate) {
    return -run(scheme, gravity, (mote_motion){0}, rate, 1).position.y;
}

TEST(a_second_of_falling) {
    assert_near(fall(EXPLICIT, 30), 4.741, 6e-4);
    assert_near(fall(EXPLICIT, 60), 4.823, 6e-4);
    assert_near(fall(SEMI_IMPLICIT, 30), 5.068, 6e-4);
    assert_near(fall(SEMI_IMPLICIT, 60), 4.987, 6e-4);
    assert_near(fall(VERLET, 30), 4.905, 1e-5);
    assert_near(fall(RK4, 30), 4.905, 1e-5);
}

TEST(integrators_have_their_orders_and_energies) {
    static const int orders[] = {1, 1, 2, 4};
    mote_motion start = {{1, 0, 0}, {0, 0, 0}};

    for (int scheme = EXPLICIT; scheme <= RK4; scheme++) {
        int rate = scheme == RK4 ? 3 : 20;
        double coarse = run(scheme, spring_and_ramp, start, rate, 2).position.x - cos(2);
        double fine = run(scheme, spring_and_ramp, start, 2 * rate, 2).position.x - cos(2);
        assert_near(log2(coarse / fine), orders[scheme], 0.15);

        mote_motion end = run(scheme, spring_and_ramp, start, 20, 200);
        double energy = end.position.x * end.position.x + end.velocity.x * end.velocity.x;
        assert_near(energy / (scheme == EXPLICIT ? pow(1 + 0.05 * 0.05, 4000) : 1), 1, 0.03);
    }
    assert_near(run(RK4, spring_and_ramp, start, 4, 2).position.y, 8, 1e-5);
    assert_near(run(VERLET, spring_and_ramp, start, 4, 2).velocity.y, 12, 1e-5);
}

static mote_vec3 damped_spring(void *now, mote_motion body, float seconds) {
    (void)now, (void)seconds;
    return mote_vec3_add_scaled(mote_vec3_scale(body.position, -4), body.velocity, -0.5f);
}

// The steps are long, so that no scheme could pass for another.
TEST(the_engine_runs_the_same_schemes) {
    static const char *const names[] = {"explicit", "semi_implicit", "verlet", "rk4"};

    for (int scheme = EXPLICIT; scheme <= RK4; scheme++) {
        running engine;
        run_open(&engine,
                 scene_text(ONE_SYSTEM
                            "    integrator: %s\n"
                            "    emit: [point: {count: 1, position: [1, 0, 0]}]\n"
                            "    forces: [gravity: {acceleration: \"-4.0 * P - 0.5 * vel\"}]\n"
                            "step_rate: 5\n",
                            names[scheme]),
                 NULL);
        run_steps(&engine, 10);

        mote_motion ours = run(scheme, damped_spring, (mote_motion){{1, 0, 0}, {0, 0, 0}}, 5, 2);
        assert_near(*run_floats(&engine, "P.x"), ours.position.x, 1e-5);
        assert_near(*run_floats(&engine, "vel.x"), ours.velocity.x, 1e-5);
        run_close(&engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lerp_remap_and_smoothstep),
        cmocka_unit_test(easings_match_penners_formulas),
        cmocka_unit_test(damping_is_the_same_at_every_frame_rate),
        cmocka_unit_test(angles_go_the_short_way),
        cmocka_unit_test(comparison_scales_with_the_numbers),
        cmocka_unit_test(precision_falls_with_distance),
        cmocka_unit_test(the_clock_carries_what_is_left),
        cmocka_unit_test(one_steps_time_is_one_step),
        cmocka_unit_test(a_second_of_falling),
        cmocka_unit_test(integrators_have_their_orders_and_energies),
        cmocka_unit_test(the_engine_runs_the_same_schemes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
