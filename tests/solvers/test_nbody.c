// The N-body solver alone, against sums in double precision.
#include "mote/nbody.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

#define SAMPLES 300

typedef enum distribution {
    BALL,
    PLUMMER,
    DISC,
    FLAT_DISC,
    RING,
    EVEN_RING,
    CRYSTAL,
    DISTRIBUTIONS
} distribution;

typedef struct body_set {
    host recorder;
    mote_nbody *solver;
    mote_nbody_desc desc;
    float *position[3];
    float *strength;
} body_set;

static double random_unit(uint64_t *state) {
    return ((double)(next_random(state) >> 11) + 0.5) * 0x1p-53;
}

static void scatter(body_set *s, distribution kind) {
    uint64_t state = 7;
    for (int i = 0; i < s->desc.count; i++) {
        double radius = cbrt(random_unit(&state));
        double height = 2 * random_unit(&state) - 1;
        double angle = 2 * PI * random_unit(&state);
        if (kind == PLUMMER)
            radius /= sqrt(1 - radius * radius);
        if (kind == DISC) {
            radius = -log(random_unit(&state) * random_unit(&state));
            height *= 0.05;
        }
        if (kind >= FLAT_DISC) {
            radius = kind == FLAT_DISC ? sqrt(random_unit(&state)) : kind == RING ? 1 : 10;
            angle = kind == EVEN_RING ? 2 * PI * i / s->desc.count : angle;
            height = 0;
        }

        s->position[0][i] = (float)(radius * sqrt(1 - height * height) * cos(angle));
        s->position[1][i] = (float)(radius * sqrt(1 - height * height) * sin(angle));
        s->position[2][i] = (float)(radius * height);
        s->strength[i] = (float)(0.5 + random_unit(&state)) / (float)s->desc.count;

        for (int k = 0, site = i; k < 3 && kind == CRYSTAL; k++, site /= 27)
            s->position[k][i] = (float)(site % 27 + 0.1 * random_unit(&state));
        if (kind >= EVEN_RING)
            s->strength[i] = 1;
    }
}

static void body_set_open(body_set *s, int count, distribution kind, int threads, mote_simd simd) {
    float *arrays = calloc(7 * (size_t)count, sizeof *arrays);
    host_open(&s->recorder, threads, simd);
    s->solver = mote_nbody_create(s->recorder.context, count, 1000, NULL);
    require(arrays && s->solver);

    s->desc = mote_nbody_defaults();
    s->desc.count = count;
    s->desc.strength = s->strength = arrays + 3 * (size_t)count;
    for (size_t k = 0; k < 3; k++) {
        s->desc.position[k] = s->position[k] = arrays + k * count;
        s->desc.field[k] = arrays + (4 + k) * count;
    }
    scatter(s, kind);
}

static void body_set_close(body_set *s) {
    free(s->position[0]);
    mote_nbody_destroy(s->solver);
    host_close(&s->recorder);
}

static void solve(body_set *s) {
    mote_error error;
    long allocations = s->recorder.allocations;
    require_ok(mote_nbody_solve(s->solver, &s->desc, &error), error);
    assert_int_equal(s->recorder.allocations, allocations);
}

static void exact_field(const mote_nbody_desc *desc, int row, double field[3]) {
    const float *const *at = desc->probe[0] ? desc->probe : desc->position;
    for (int j = 0; j < desc->count; j++) {
        double d[3];
        for (int k = 0; k < 3; k++)
            d[k] = (double)desc->position[k][j] - at[k][row];

        double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        double softened = squared + (double)desc->softening * desc->softening;
        double pull = (double)desc->constant * desc->strength[j] / (softened * sqrt(softened));
        for (int k = 0; k < 3 && squared > 0 && isfinite(squared + pull); k++)
            field[k] += d[k] * pull;
    }
}

// Solves, and returns the root mean square of the relative errors of some of the rows.
static double error_of(body_set *s) {
    int rows = s->desc.probe[0] ? s->desc.probe_count : s->desc.count;
    int samples = MIN(rows, SAMPLES);
    double sum = 0;
    solve(s);

    for (int i = 0; i < samples; i++) {
        int row = rows - 1 - i * (rows / samples);
        double exact[3] = {0};
        exact_field(&s->desc, row, exact);
        double size = exact[0] * exact[0] + exact[1] * exact[1] + exact[2] * exact[2];
        for (int k = 0; k < 3; k++)
            sum += pow(s->desc.field[k][row] - exact[k], 2) / size;
    }
    return sqrt(sum / samples);
}

TEST(the_direct_sum_is_exact_at_any_count) {
    static const int counts[] = {2, 7, 9, 128, 129, 1025, 2500};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        body_set s;
        body_set_open(&s, counts[i], BALL, 1, MOTE_SIMD_BEST);
        s.desc.method = MOTE_NBODY_DIRECT;
        s.desc.constant = -3;
        s.desc.softening = i % 2 ? 0 : 0.1f;
        assert_between(error_of(&s), 0, 2e-6);

        s.desc.method = MOTE_NBODY_TREE;
        s.desc.theta = 0;
        assert_between(error_of(&s), 0, 2e-6);
        body_set_close(&s);
    }
}

// The field of neutral charges is what is left when two large ones cancel.
TEST(slow_the_default_tree_is_within_two_percent_of_any_shape_on_threads) {
    static const char *const names[] = {"ball", "Plummer sphere", "thin disc", "flat disc",
                                        "ring", "even ring",      "crystal"};
    for (distribution kind = BALL; kind < DISTRIBUTIONS; kind++) {
        body_set s;
        body_set_open(&s, 27 * 27 * 27, kind, 2, MOTE_SIMD_BEST);
        double masses = error_of(&s);
        assert_between(masses, 1e-4, 0.006);

        // Along an even ring they would cancel to less than the rounding error.
        for (int i = 0; i < s.desc.count; i += kind == EVEN_RING ? 3 : 2)
            s.strength[i] *= -1;
        double charges = error_of(&s);
        assert_between(charges, 1e-5, 0.02);
        print_message("%s: %.2f%%, and %.2f%% with opposite charges\n", names[kind], 100 * masses,
                      100 * charges);
        body_set_close(&s);
    }
}

// In the middle of an even line the field is 0, so the errors are set against the typical field.
TEST(slow_the_default_tree_is_within_half_a_percent_of_a_line) {
    for (int is_soft = 0; is_soft < 2; is_soft++) {
        body_set s;
        body_set_open(&s, 20000, EVEN_RING, 1, MOTE_SIMD_BEST);
        s.desc.softening *= (float)is_soft;
        for (int i = 0; i < s.desc.count; i++)
            for (int k = 0; k < 3; k++)
                s.position[k][i] = (float)(i * (k + 1)) / 20000;
        solve(&s);

        double errors = 0;
        double fields = 0;
        for (int row = 30; row < s.desc.count; row += s.desc.count / SAMPLES) {
            double exact[3] = {0};
            exact_field(&s.desc, row, exact);
            for (int k = 0; k < 3; k++) {
                errors += pow(s.desc.field[k][row] - exact[k], 2);
                fields += exact[k] * exact[k];
            }
        }
        print_message("line: %.2f%% of the typical field\n", 100 * sqrt(errors / fields));
        assert_between(sqrt(errors / fields), 1e-5, 0.005);
        body_set_close(&s);
    }
}

TEST(si_units_work_from_a_nucleus_to_a_cluster_of_galaxies) {
    const struct {
        float radius, strength, constant, softening;
    } cases[] = {{1e-14f, 1.6e-19f, 9e9f, 0},
                 {1e-9f, 1.6e-19f, 9e9f, 0.01f},
                 {1e13f, 1e24f, 6.674e-11f, 0},
                 {3e16f, 2e30f, 6.674e-11f, 0.01f},
                 {1e23f, 1e38f, 6.674e-11f, 1e20f}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        body_set s;
        body_set_open(&s, 1000, BALL, 1, MOTE_SIMD_BEST);
        s.desc.constant = cases[i].constant;
        s.desc.softening = cases[i].softening;
        for (int row = 0; row < s.desc.count; row++) {
            s.strength[row] = cases[i].strength;
            for (int k = 0; k < 3; k++)
                s.position[k][row] *= cases[i].radius;
        }
        assert_between(error_of(&s), 0, 0.006);
        s.desc.method = MOTE_NBODY_DIRECT;
        assert_between(error_of(&s), 0, 2e-6);

        // One body, at the origin but for rounding, pulls distant probes.
        const float almost_zero = 1e-30f;
        s.desc.count = 1;
        s.desc.probe_count = 1000;
        for (int k = 0; k < 3; k++) {
            s.desc.probe[k] = s.position[k];
            s.desc.position[k] = &almost_zero;
        }
        assert_between(error_of(&s), 0, 2e-6);
        body_set_close(&s);
    }
}

TEST(the_tree_copes_with_outliers_and_probes) {
    body_set s;
    body_set_open(&s, 20000, BALL, 1, MOTE_SIMD_BEST);
    s.position[0][19999] = 1e6f;
    s.position[1][5] = -3e38f;
    assert_between(error_of(&s), 1e-4, 0.006);

    scatter(&s, BALL);
    s.desc.probe_count = 1000;
    for (int k = 0; k < 3; k++)
        s.desc.probe[k] = s.position[(k + 1) % 3];
    assert_between(error_of(&s), 1e-4, 0.006);
    body_set_close(&s);
}

TEST(a_million_bodies_in_one_spot_feel_nothing_on_threads) {
    body_set s;
    body_set_open(&s, 1000000, BALL, 2, MOTE_SIMD_BEST);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < s.desc.count; i++)
            s.position[k][i] = 0.3f;
    s.desc.softening = 0;
    s.desc.strength = NULL;
    s.position[0][0] = 2.3f;

    solve(&s);
    assert_near(s.desc.field[0][0], -999999.0 / 4, 1);
    for (int i = 1; i < s.desc.count; i += 999) {
        assert_near(s.desc.field[0][i], 0.25, 1e-6);
        assert_near(s.desc.field[1][i], 0, 0);
    }
    body_set_close(&s);
}

TEST(a_non_finite_body_is_left_out) {
    for (mote_nbody_method method = MOTE_NBODY_TREE; method <= MOTE_NBODY_DIRECT; method++) {
        body_set s;
        body_set_open(&s, 3000, BALL, 1, MOTE_SIMD_BEST);
        s.desc.method = method;
        solve(&s);

        s.position[0][0] = NAN;
        s.position[2][1] = INFINITY;
        s.strength[2] = NAN;
        assert_between(error_of(&s), 0, 0.006);
        for (int i = 0; i < 3; i++)
            assert_near(s.desc.field[1][i], 0, 0);
        body_set_close(&s);
    }
}

static uint64_t hash_of_field(mote_nbody_method method, int threads, mote_simd simd) {
    body_set s;
    body_set_open(&s, 3001, PLUMMER, threads, simd);
    s.desc.method = method;
    solve(&s);

    uint64_t hash = 0;
    for (int i = 0; i < 3 * s.desc.count; i++)
        hash = mix_hash(hash, bits_of_float(s.desc.field[0][i]));
    body_set_close(&s);
    return hash;
}

TEST(all_threads_and_instruction_sets_give_the_same_bits) {
    for (mote_nbody_method method = MOTE_NBODY_TREE; method <= MOTE_NBODY_DIRECT; method++) {
        uint64_t expected = hash_of_field(method, 1, MOTE_SIMD_BEST);
        FOR_EACH_SIMD(simd) {
            assert_int_equal(hash_of_field(method, (int)simd + 1, simd), expected);
        }
    }
}

TEST(bad_arguments_are_errors) {
    body_set s;
    body_set_open(&s, 10, BALL, 1, MOTE_SIMD_BEST);
    mote_nbody_desc bad[7];
    for (int i = 0; i < COUNT_OF(bad); i++)
        bad[i] = s.desc;
    bad[0].count = 11;
    bad[1].theta = NAN;
    bad[2].softening = -1;
    bad[3].constant = INFINITY;
    bad[4].field[2] = NULL;
    bad[5].probe_count = 1;
    bad[6].method = (mote_nbody_method)2;

    mote_error error;
    for (int i = 0; i < COUNT_OF(bad); i++)
        require(!mote_nbody_solve(s.solver, &bad[i], &error) &&
                error.status == MOTE_ERROR_ARGUMENT);
    require(!mote_nbody_solve(s.solver, NULL, NULL) && !mote_nbody_solve(NULL, &s.desc, NULL));
    require(!mote_nbody_create(NULL, 1, 0, NULL) &&
            !mote_nbody_create(s.recorder.context, -1, 0, NULL));
    body_set_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_direct_sum_is_exact_at_any_count),
        cmocka_unit_test(slow_the_default_tree_is_within_two_percent_of_any_shape_on_threads),
        cmocka_unit_test(slow_the_default_tree_is_within_half_a_percent_of_a_line),
        cmocka_unit_test(si_units_work_from_a_nucleus_to_a_cluster_of_galaxies),
        cmocka_unit_test(the_tree_copes_with_outliers_and_probes),
        cmocka_unit_test(a_million_bodies_in_one_spot_feel_nothing_on_threads),
        cmocka_unit_test(a_non_finite_body_is_left_out),
        cmocka_unit_test(all_threads_and_instruction_sets_give_the_same_bits),
        cmocka_unit_test(bad_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
