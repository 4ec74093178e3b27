// Random numbers: against published sequences, and the moments of their distributions.
#include "math/trials.h"

#define DRAWS 100000

// Within five standard errors, for a quantity with a deviation of `spread`.
#define assert_mean(sum, expected, spread) \
    assert_near((sum) / (double)DRAWS, expected, 5 * (spread) / sqrt(DRAWS))

TEST(mulberry32_matches_javascript) {
    static const double from_42[] = {0.60110375, 0.44829056, 0.85246579};
    static const double from_43[] = {1.000, 0.276, 0.529};

    mote_random a = mote_random_mulberry32(42);
    mote_random b = mote_random_mulberry32(43);
    for (int i = 0; i < 3; i++) {
        assert_near(mote_random_double(&a), from_42[i], 5e-9);
        assert_near(mote_random_float(&b), from_43[i], 5e-4);
    }
}

// The state is what the reference's pcg32_srandom_r(42, 54) leaves.
TEST(the_default_is_pcg32) {
    static const uint32_t published[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                         0x83d2f293, 0xbfa4784b, 0xcbed606e};

    mote_random random = {(109 + 42) * UINT64_C(6364136223846793005) + 109, 109};
    for (int i = 0; i < COUNT_OF(published); i++)
        assert_int_equal(mote_random_bits(&random), published[i]);
}

TEST(neighbouring_seeds_and_streams_are_unrelated) {
    double products[4] = {0};
    for (int i = 0; i < DRAWS; i++) {
        mote_random others[] = {mote_random_make(i + 1, 7), mote_random_make(i, 8),
                                mote_random_make(7, i + 1), mote_random_make(i + 1, 6)};
        mote_random first = mote_random_make(i, 7);
        double drawn = mote_random_double(&first) - 0.5;
        for (int k = 0; k < 4; k++)
            products[k] += drawn * (mote_random_double(&others[k]) - 0.5);
    }
    for (int k = 0; k < 4; k++)
        assert_mean(products[k], 0, 1.0 / 12);
}

TEST(ranges_have_no_bias) {
    int low = 0;
    int thirds = 0;
    int faces[6] = {0};
    FOR_TRIALS(DRAWS) {
        // A plain remainder would double the first count, and a plain product the second.
        uint32_t drawn = mote_random_below(random, 3u << 30);
        low += drawn < 1u << 30;
        thirds += drawn % 3 == 0;

        int32_t face = mote_random_int(random, 3, -2);
        require(face >= -2 && face <= 3);
        faces[face + 2]++;
        assert_true(mote_random_between(random, 0x1p24f, 0x1p24f + 2) == 0x1p24f);
    }

    assert_mean(low, 1.0 / 3, 0.48);
    assert_mean(thirds, 1.0 / 3, 0.48);
    for (int i = 0; i < 6; i++)
        assert_mean(faces[i], 1.0 / 6, 0.38);

    mote_random random = mote_random_make(1, 0);
    assert_int_equal(mote_random_below(&random, 0), 0);
    assert_int_not_equal(mote_random_int(&random, INT32_MIN, INT32_MAX), INT32_MIN);
}

TEST(normal_numbers_have_a_bell_curve) {
    double sum = 0;
    double squares = 0;
    int tails = 0;
    FOR_TRIALS(DRAWS) {
        double z = (mote_random_normal(random, 10, 3) - 10) / 3;
        sum += z;
        squares += z * z;
        tails += fabs(z) > 2;
    }
    assert_mean(sum, 0, 1);
    assert_mean(squares, 1, 1.42);
    assert_mean(tails, erfc(2 / sqrt(2)), 0.21);
}

TEST(shapes_are_filled_evenly) {
    int counts[8] = {0};
    mote_vec3 axis = mote_vec3_normalize(V3(1, 2, -3));
    FOR_TRIALS(DRAWS) {
        mote_vec3 on_sphere = mote_random_on_sphere(random);
        float from_axis = mote_vec3_dot(mote_random_in_cone(random, axis, MOTE_PI / 3), axis);
        mote_vec3 in_triangle =
            mote_random_in_triangle(random, V3(0, 0, 0), V3(1, 0, 0), V3(0, 1, 0));
        assert_near(mote_vec3_length(on_sphere), 1, 1e-6);
        assert_between(from_axis, 0.49999, 1.00001);
        assert_between(in_triangle.x + in_triangle.y, 0, 1.00001);

        // Each of these regions is a quarter of its shape.
        counts[0] += mote_vec2_length(mote_random_in_disc(random)) < 0.5f;
        counts[1] += mote_random_on_circle(random).y > sqrt(0.5);
        counts[2] += mote_vec3_dot(on_sphere, axis) > 0.5f;
        counts[3] += mote_vec3_length(mote_random_in_sphere(random)) < cbrt(0.25);
        counts[4] += from_axis > 0.875f;
        counts[5] += in_triangle.x > 0.5f;
        counts[6] += mote_quat_rotate(mote_random_rotation(random), axis).z > 0.5f;
        counts[7] += mote_random_in_box(random, V3(0, 0, -4), V3(1, 1, 4)).z > 2;
    }
    for (int i = 0; i < COUNT_OF(counts); i++)
        assert_mean(counts[i], 0.25, 0.44);
}

TEST(every_order_is_as_likely) {
    int orders[9] = {0};
    FOR_TRIALS(DRAWS) {
        int cards[] = {0, 1, 2};
        mote_random_shuffle(random, cards, 3, sizeof *cards);
        orders[3 * cards[0] + cards[1]]++;
    }
    for (int i = 0; i < 9; i++)
        assert_mean(orders[i], i % 4 ? 1.0 / 6 : 0, 0.38);
}

TEST(tables_follow_their_weights) {
    static const float weights[] = {0, 70, 0, 25, 5, 0};
    float table[6];
    mote_error error;
    require_ok(mote_weighted_table(weights, 6, table, &error), error);

    int picks[6] = {0};
    FOR_TRIALS(DRAWS) {
        picks[mote_random_pick(random, table, 6)]++;
    }
    for (int i = 0; i < 6; i++)
        assert_mean(picks[i], weights[i] / 100, weights[i] > 0 ? 0.46 : 0);
}

TEST(bad_tables_are_refused) {
    float table[2] = {0, 0};
    mote_error error;
    assert_false(mote_weighted_table(table, 0, table, &error));
    assert_contains(error.message, "empty");
    assert_false(mote_weighted_table(table, 2, table, &error));
    assert_contains(error.message, "every weight is 0");
    assert_false(mote_weighted_table((float[]){1, -1}, 2, table, &error));
    assert_contains(error.message, "weight 1 is -1");
    assert_false(mote_weighted_table((float[]){NAN, 1}, 2, table, &error));

    mote_random random = mote_random_make(1, 0);
    assert_int_equal(mote_random_pick(&random, table, 2), -1);
    assert_int_equal(mote_random_pick(&random, NULL, 0), -1);
}

TEST(twenty_draws_at_five_percent) {
    assert_near(mote_chance_within(0.05f, 20), 0.642, 5e-4);

    int lucky = 0;
    FOR_TRIALS(DRAWS) {
        bool any = false;
        for (int i = 0; i < 20; i++)
            any |= mote_random_chance(random, 0.05f);
        lucky += any;
    }
    assert_mean(lucky, 1 - pow(0.95, 20), 0.48);
}

TEST(pity_cuts_bad_luck_short) {
    mote_pity ramp = {.chance = 0.05f, .ramp_after = 10, .ramp = 0.1f, .misses = 9};
    assert_near(mote_pity_chance(&ramp), 0.05, 1e-7);
    ramp.misses = 11;
    assert_near(mote_pity_chance(&ramp), 0.25, 1e-7);

    mote_pity pity = {.chance = 0.05f, .certain_at = 20};
    int total = 0;
    int longest = 0;
    FOR_TRIALS(DRAWS) {
        int draws = 1;
        while (!mote_pity_draw(&pity, random))
            draws++;
        total += draws;
        longest = MAX(longest, draws);
    }
    assert_int_equal(longest, 20);
    assert_mean(total, (1 - pow(0.95, 20)) / 0.05, 7.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mulberry32_matches_javascript),
        cmocka_unit_test(the_default_is_pcg32),
        cmocka_unit_test(neighbouring_seeds_and_streams_are_unrelated),
        cmocka_unit_test(ranges_have_no_bias),
        cmocka_unit_test(normal_numbers_have_a_bell_curve),
        cmocka_unit_test(shapes_are_filled_evenly),
        cmocka_unit_test(every_order_is_as_likely),
        cmocka_unit_test(tables_follow_their_weights),
        cmocka_unit_test(bad_tables_are_refused),
        cmocka_unit_test(twenty_draws_at_five_percent),
        cmocka_unit_test(pity_cuts_bad_luck_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
