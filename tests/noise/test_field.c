// What a noise must be as a function: bounded, smooth, seeded, and the same in every direction.
#include "noise/samples.h"

#define COUNT 40000

static bool is_smooth(const mote_noise_desc *desc) {
    return desc->kind <= MOTE_NOISE_SIMPLEX || desc->kind == MOTE_NOISE_CURL;
}

static double mean_product(const float *a, const float *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum / count;
}

static double covariance(const float *a, const float *b, int count) {
    double sum_a = 0;
    double sum_b = 0;
    for (int i = 0; i < count; i++) {
        sum_a += a[i];
        sum_b += b[i];
    }
    return mean_product(a, b, count) - sum_a * sum_b / count / count;
}

static double correlation(const float *a, const float *b, int count) {
    return covariance(a, b, count) / sqrt(covariance(a, a, count) * covariance(b, b, count));
}

// `to` becomes `from`, moved along one axis.
static void shift(samples *to, const samples *from, int axis, float distance) {
    memcpy(to->point[0], from->point[0], sizeof(float) * MAX_AXES * from->count);
    for (int i = 0; i < from->count; i++)
        to->point[axis][i] += distance;
}

// Coordinates in 1024ths, so that small steps and whole periods can be added exactly.
static samples scatter_exactly(int count, float reach) {
    samples set = scatter(count, reach);
    for (int i = 0; i < MAX_AXES * count; i++)
        set.point[0][i] = floorf(set.point[0][i] * 1024) / 1024;
    return set;
}

TEST(slow_values_fill_most_of_their_range_and_never_leave_it) {
    samples set = scatter(10 * COUNT, 3000);
    add_hostile_points(&set);

    FOR_EACH_NOISE(desc) {
        if (desc.kind == MOTE_NOISE_CURL)
            continue;

        evaluate(&desc, &set);
        float low = 0;
        float high = 0;
        for (int i = 0; i < set.count; i++) {
            require(fabsf(set.out[0][i]) <= 1);
            low = MIN(low, set.out[0][i]);
            high = MAX(high, set.out[0][i]);
        }
        assert_between(low, -1, -0.75);
        assert_between(high, 0.75, 1);
    }
    release_samples(&set);
}

TEST(every_form_is_finite_and_in_range_at_any_point) {
    samples set = scatter(1000, 100);
    add_hostile_points(&set);

    FOR_EACH_NOISE(desc) {
        for (int form = 0; form < 16; form++) {
            bool flow = desc.kind == MOTE_NOISE_CURL;
            desc.octaves = form & 1 ? 5 : 1;
            desc.gradient = !flow;
            desc.ridged = !flow && form & 2;
            desc.zero_to_one = !flow && form & 4;
            desc.warp = !flow && form & 8 ? 2 : 0;

            int outputs = evaluate(&desc, &set);
            for (int i = 0; i < outputs * set.count; i++)
                require(isfinite(set.out[0][i]));
            for (int i = 0; i < set.count && !flow; i++)
                assert_between(set.out[0][i], desc.zero_to_one ? 0 : -1, 1);
        }
    }
    release_samples(&set);
}

TEST(perlin_noise_is_0_on_the_lattice) {
    samples set = scatter(1000, 500);
    for (int i = 0; i < MAX_AXES * set.count; i++)
        set.point[0][i] = floorf(set.point[0][i]);

    for (int dimensions = 1; dimensions <= 4; dimensions++) {
        mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_PERLIN, dimensions);
        evaluate(&desc, &set);
        for (int i = 0; i < set.count; i++)
            require(set.out[0][i] == 0);
    }
    release_samples(&set);
}

// Between two lattice points, value noise traces the fade itself.
TEST(the_fade_is_quintic) {
    double from = mote_value_noise1(3, 1);
    double to = mote_value_noise1(4, 1);
    for (int i = 0; i <= 16; i++) {
        double t = i / 16.0;
        double fade = 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3);
        assert_near(mote_value_noise1((float)(3 + t), 1), from + (to - from) * fade, 2e-6);
    }
}

// A slanting line through the origin crosses hundreds of cell walls, in steps so short that any
// seam in the value or the gradient stands out.
TEST(slow_nothing_jumps_from_cell_to_cell) {
    static const float heading[] = {0.71f, -0.43f, 0.29f, 0.47f};

    samples line = scatter(10 * COUNT, 1);
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int i = 0; i < line.count; i++)
            line.point[axis][i] = (float)(i - 5 * COUNT) * 0x1p-12f * heading[axis];

    FOR_EACH_NOISE(desc) {
        if (desc.kind == MOTE_NOISE_CELL_VALUE)
            continue;

        desc.gradient = desc.kind <= MOTE_NOISE_SIMPLEX;
        int outputs = evaluate(&desc, &line);
        for (int k = 0; k < outputs; k++) {
            float limit = (k > 0 || desc.kind == MOTE_NOISE_CURL ? 40.0f : 7.0f) * 0x1p-12f;
            for (int i = 1; i < line.count; i++)
                require(fabsf(line.out[k][i] - line.out[k][i - 1]) < limit);
        }
    }
    release_samples(&line);
}

// Of the points, the share at which the gradient is not the central difference, nor the difference
// on one side, which is what holds beside a crease.
static double share_of_wrong_gradients(mote_noise_desc desc) {
    samples at = scatter_exactly(2000, 4);
    samples ahead = scatter(at.count, 1);
    samples behind = scatter(at.count, 1);
    desc.gradient = true;
    evaluate(&desc, &at);

    int wrong = 0;
    desc.gradient = false;
    for (int axis = 0; axis < desc.dimensions; axis++) {
        shift(&ahead, &at, axis, 0x1p-10f);
        shift(&behind, &at, axis, -0x1p-10f);
        evaluate(&desc, &ahead);
        evaluate(&desc, &behind);
        for (int i = 0; i < at.count; i++) {
            float forward = (ahead.out[0][i] - at.out[0][i]) * 0x1p10f - at.out[1 + axis][i];
            float backward = (at.out[0][i] - behind.out[0][i]) * 0x1p10f - at.out[1 + axis][i];
            wrong += !(fabsf(forward + backward) < 0.02f ||
                       MIN(fabsf(forward), fabsf(backward)) < 0.01f);
        }
    }

    release_samples(&at);
    release_samples(&ahead);
    release_samples(&behind);
    return wrong / (2000.0 * desc.dimensions);
}

// Ridges and cells have creases, and a few points have one on each side.
TEST(gradients_are_derivatives) {
    FOR_EACH_NOISE(desc) {
        if (desc.kind == MOTE_NOISE_CURL)
            continue;

        double creases = is_smooth(&desc) ? 0 : 0.005;
        assert_between(share_of_wrong_gradients(desc), 0, creases);

        desc.frequency = 0.5f;
        desc.octaves = 3;
        desc.lacunarity = 1.5f;
        desc.zero_to_one = true;
        desc.warp = 0.3f;
        assert_between(share_of_wrong_gradients(desc), 0, creases);

        desc.ridged = true;
        assert_between(share_of_wrong_gradients(desc), 0, 0.005);
    }
}

TEST(slow_seeds_mirror_images_and_far_cells_are_unrelated) {
    static const uint32_t seeds[] = {1, 2, 256, 65536, 0x80000000, 0xffffffff};

    samples first = scatter(COUNT, 30000);
    samples second = scatter(COUNT, 30000);
    FOR_EACH_NOISE(desc) {
        // With one point a cell, edges lie along cell walls a little more often, whatever the seed.
        double shared = desc.kind == MOTE_NOISE_CELL_EDGE && desc.dimensions == 2 ? 0.03 : 0;

        evaluate(&desc, &first);
        for (int axis = 0; axis < desc.dimensions; axis++) {
            shift(&second, &first, axis, 256);
            evaluate(&desc, &second);
            assert_near(correlation(first.out[0], second.out[0], COUNT), shared, 0.03);
        }

        for (int i = 0; i < MAX_AXES * COUNT; i++)
            second.point[0][i] = -first.point[0][i];
        evaluate(&desc, &second);
        assert_near(correlation(first.out[0], second.out[0], COUNT), shared, 0.03);

        shift(&second, &first, 0, 0);
        for (int i = 0; i < COUNT_OF(seeds); i++) {
            desc.seed = seeds[i];
            evaluate(&desc, &second);
            assert_near(correlation(first.out[0], second.out[0], COUNT), shared, 0.03);
        }
    }
    release_samples(&first);
    release_samples(&second);
}

// The correlation at a distance is the transform of the spectrum, so if it is round, so is that.
TEST(simplex_noise_has_a_round_spectrum) {
    samples first = scatter(4 * COUNT, 1000);
    samples second = scatter(4 * COUNT, 1000);
    for (int dimensions = 2; dimensions <= 4; dimensions++) {
        mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_SIMPLEX, dimensions);
        evaluate(&desc, &first);

        double along_x = 0;
        for (int turn = 0; turn < 12; turn++) {
            float angle = (float)turn * (MOTE_PI / 12);
            shift(&second, &first, 0, 0.3f * mote_cos(angle));
            for (int i = 0; i < second.count; i++)
                second.point[dimensions - 1][i] += 0.3f * mote_sin(angle);
            evaluate(&desc, &second);

            double found = correlation(first.out[0], second.out[0], first.count);
            along_x = turn ? along_x : found;
            assert_near(found, along_x, 0.02);
        }
    }
    release_samples(&first);
    release_samples(&second);
}

TEST(tiles_repeat_to_the_bit_and_join_smoothly) {
    samples first = scatter_exactly(4000, 8);
    samples second = scatter(first.count, 1);
    FOR_EACH_NOISE(desc) {
        if (!can_tile(desc.kind))
            continue;

        desc.octaves = 3;
        for (int axis = 0; axis < desc.dimensions; axis++)
            desc.period[axis] = 5 - axis;
        evaluate(&desc, &first);

        for (int axis = 0; axis < desc.dimensions; axis++) {
            shift(&second, &first, axis, (float)(-3 * desc.period[axis]));
            evaluate(&desc, &second);
            require_same_bits(&desc, second.out[0], first.out[0], first.count);

            shift(&second, &first, axis, 1);
            evaluate(&desc, &second);
            assert_between(correlation(first.out[0], second.out[0], first.count), -1, 0.9);
        }
        if (is_smooth(&desc))
            assert_true(share_of_wrong_gradients(desc) == 0);
    }
    release_samples(&first);
    release_samples(&second);
}

TEST(octaves_are_a_weighted_mean_of_unrelated_layers) {
    samples set = scatter(COUNT, 1000);
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_SIMPLEX, 3);
    desc.gradient = true;
    evaluate(&desc, &set);
    double power = mean_product(set.out[0], set.out[0], COUNT);
    double slope_power = mean_product(set.out[1], set.out[1], COUNT);

    // Weights of 1, 1/2 and 1/4, at frequencies of 1, 3 and 9.
    desc.octaves = 3;
    desc.lacunarity = 3;
    evaluate(&desc, &set);
    assert_near(mean_product(set.out[0], set.out[0], COUNT) / power, 1.3125 / (1.75 * 1.75), 0.02);
    assert_near(mean_product(set.out[1], set.out[1], COUNT) / slope_power, 8.3125 / (1.75 * 1.75),
                0.1);
    release_samples(&set);
}

TEST(curl_has_no_divergence) {
    samples at = scatter_exactly(4000, 8);
    samples moved = scatter(at.count, 1);
    for (int form = 0; form < 4; form++) {
        mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_CURL, 2 + form % 2);
        desc.octaves = 1 + form / 2;

        float *divergence = memset(at.out[0], 0, at.count * sizeof(float));
        for (int probe = 0; probe < 2 * desc.dimensions; probe++) {
            float step = probe % 2 ? 0x1p-10f : -0x1p-10f;
            shift(&moved, &at, probe / 2, step);
            evaluate(&desc, &moved);
            for (int i = 0; i < at.count; i++)
                divergence[i] += moved.out[probe / 2][i] / (2 * step);
        }

        // Each of its terms is about 2.
        assert_between(sqrt(mean_product(divergence, divergence, at.count)), 0, 0.003);
    }
    release_samples(&at);
    release_samples(&moved);
}

TEST(curl_has_unit_strength_and_favours_no_direction) {
    samples set = scatter(4 * COUNT, 1000);
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_CURL, dimensions);
        evaluate(&desc, &set);
        for (int a = 0; a < dimensions; a++)
            for (int b = 0; b < dimensions; b++)
                assert_near(mean_product(set.out[a], set.out[b], set.count),
                            a == b ? 1.0 / dimensions : 0, 0.006);
    }

    // Over a sphere, the mean of x^4 + y^4 + z^4 is 3/5. Axes give 1, and diagonals 1/3.
    double sum = 0;
    for (int i = 0; i < set.count; i++) {
        mote_vec3 unit =
            mote_vec3_normalize((mote_vec3){set.out[0][i], set.out[1][i], set.out[2][i]});
        sum += mote_vec3_length_squared(mote_vec3_mul(unit, unit));
    }
    assert_near(sum / set.count, 0.6, 0.006);
    release_samples(&set);
}

// Over many seeds, the flow is about as strong at one position in a cell as at any other.
TEST(curl_hides_its_lattice) {
    samples places = scatter(60, 1);
    places.point[0][0] = places.point[1][0] = places.point[2][0] = 0;
    for (int i = 0; i < places.count; i++) {
        mote_vec3 p = {places.point[0][i], places.point[1][i], places.point[2][i]};
        double power = 0;
        for (uint32_t seed = 0; seed < 1000; seed++)
            power += mote_vec3_length_squared(mote_curl_noise3(p, seed)) / 1000;
        assert_between(sqrt(power), 0.75, 1.25);
    }
    release_samples(&places);
}

TEST(curl_repeats_along_y_without_a_seam) {
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_CURL, 3);
    samples first = scatter_exactly(4000, 500);
    samples second = scatter(first.count, 1);
    evaluate(&desc, &first);
    for (int laps = -2; laps <= 3; laps++) {
        shift(&second, &first, 1, (float)(laps * MOTE_CURL_PERIOD));
        evaluate(&desc, &second);
        require_same_bits(&desc, second.out[0], first.out[0], 3 * first.count);
    }

    for (int i = 0; i < first.count; i++) {
        mote_vec3 below = {first.point[0][i], MOTE_CURL_PERIOD / 2.0f - 0x1p-11f,
                           first.point[2][i]};
        mote_vec3 above = {below.x, MOTE_CURL_PERIOD / 2.0f + 0x1p-11f, below.z};
        assert_between(mote_vec3_distance(mote_curl_noise3(below, 5), mote_curl_noise3(above, 5)),
                       0, 0.02);
    }
    release_samples(&first);
    release_samples(&second);
}

TEST(the_0_to_1_form_wanders_smoothly_over_most_of_it) {
    float low = 1;
    float high = 0;
    float last = mote_noise01((mote_vec3){10000, 0, 0}, 1, 4, 0.5f);
    for (int i = 1; i < 20000; i++) {
        float next = mote_noise01((mote_vec3){10000 + 0.01f * (float)i, 0, 0}, 1, 4, 0.5f);
        assert_near(next, last, 0.04);
        low = MIN(low, next);
        high = MAX(high, next);
        last = next;
    }
    assert_between(low, 0, 0.2);
    assert_between(high, 0.8, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_values_fill_most_of_their_range_and_never_leave_it),
        cmocka_unit_test(every_form_is_finite_and_in_range_at_any_point),
        cmocka_unit_test(perlin_noise_is_0_on_the_lattice),
        cmocka_unit_test(the_fade_is_quintic),
        cmocka_unit_test(slow_nothing_jumps_from_cell_to_cell),
        cmocka_unit_test(gradients_are_derivatives),
        cmocka_unit_test(slow_seeds_mirror_images_and_far_cells_are_unrelated),
        cmocka_unit_test(simplex_noise_has_a_round_spectrum),
        cmocka_unit_test(tiles_repeat_to_the_bit_and_join_smoothly),
        cmocka_unit_test(octaves_are_a_weighted_mean_of_unrelated_layers),
        cmocka_unit_test(curl_has_no_divergence),
        cmocka_unit_test(curl_has_unit_strength_and_favours_no_direction),
        cmocka_unit_test(curl_hides_its_lattice),
        cmocka_unit_test(curl_repeats_along_y_without_a_seam),
        cmocka_unit_test(the_0_to_1_form_wanders_smoothly_over_most_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
