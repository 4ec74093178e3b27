// The clock that turns frames of any length into fixed steps.
#include "mote/math.h"
#include "support/check.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_carries_what_is_left),
        cmocka_unit_test(one_steps_time_is_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
