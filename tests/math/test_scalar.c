// Functions of one number: interpolation, easing, angles and comparison.
#include "math/trials.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lerp_remap_and_smoothstep),
        cmocka_unit_test(easings_match_penners_formulas),
        cmocka_unit_test(damping_is_the_same_at_every_frame_rate),
        cmocka_unit_test(angles_go_the_short_way),
        cmocka_unit_test(comparison_scales_with_the_numbers),
        cmocka_unit_test(precision_falls_with_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
