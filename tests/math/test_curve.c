// Curves, against their textbook formulas.
#include "math/trials.h"

#include <cglm/cglm.h>

#define POINTS 7

static mote_curve any_curve(mote_random *random, mote_curve_kind kind, bool closed,
                            mote_vec3 *points) {
    for (int i = 0; i < POINTS; i++)
        points[i] = any_vec3(random, 2);
    return (mote_curve){kind, points, closed ? POINTS - 1 : POINTS, closed};
}

TEST(bezier_curves_follow_the_bernstein_form) {
    FOR_TRIALS(500) {
        mote_vec3 p[POINTS];
        mote_curve curve = any_curve(random, MOTE_CURVE_CUBIC_BEZIER, false, p);
        float t = mote_random_float(random);
        assert_near(mote_curve_point(curve, (1 + t) / 2).y,
                    glm_bezier(t, p[3].y, p[4].y, p[5].y, p[6].y), 1e-5);

        curve.kind = MOTE_CURVE_QUADRATIC_BEZIER;
        assert_near(mote_curve_point(curve, (1 + t) / 3).z,
                    (1 - t) * (1 - t) * p[2].z + 2 * t * (1 - t) * p[3].z + t * t * p[4].z, 1e-5);
    }
}

// Barry and Goldman's pyramid, between p[1] and p[2].
static mote_vec3 pyramid(const mote_vec3 *p, float exponent, float t) {
    float knots[4] = {0};
    for (int i = 1; i < 4; i++)
        knots[i] = knots[i - 1] + powf(mote_vec3_distance(p[i], p[i - 1]), exponent);
    t = mote_lerp(knots[1], knots[2], t);

    mote_vec3 a[3];
    for (int i = 0; i < 3; i++)
        a[i] = mote_vec3_lerp(p[i], p[i + 1], mote_unlerp(knots[i], knots[i + 1], t));
    for (int i = 0; i < 2; i++)
        a[i] = mote_vec3_lerp(a[i], a[i + 1], mote_unlerp(knots[i], knots[i + 2], t));
    return mote_vec3_lerp(a[0], a[1], mote_unlerp(knots[1], knots[2], t));
}

TEST(splines_follow_the_pyramid_through_every_point) {
    FOR_TRIALS(500) {
        mote_vec3 p[POINTS];
        mote_curve curve = any_curve(
            random, trial % 2 ? MOTE_CURVE_CENTRIPETAL : MOTE_CURVE_CATMULL_ROM, trial & 2, p);
        float t = mote_random_float(random);
        assert_vec3(mote_curve_point(curve, (2 + t) / 6), pyramid(p + 1, trial % 2 ? 0.5f : 0, t),
                    2e-5);

        for (int i = 0; i < POINTS; i++)
            assert_vec3(mote_curve_point(curve, (float)i / 6), p[i % curve.count], 1e-5);
        if (curve.closed) {
            mote_vec3 seam[] = {p[5], p[0], p[1], p[2]};
            assert_vec3(mote_curve_point(curve, t / 6 - 1), pyramid(seam, trial % 2 ? 0.5f : 0, t),
                        2e-5);
        }
    }
}

TEST(tangents_are_derivatives) {
    FOR_TRIALS(400) {
        mote_vec3 points[POINTS];
        mote_curve curve = any_curve(random, trial % 4, trial & 4, points);
        float t = ((float)(trial % 6) + mote_random_between(random, 0.1f, 0.9f)) / 6;
        mote_vec3 change = mote_vec3_sub(mote_curve_point(curve, t + 0x1p-10f),
                                         mote_curve_point(curve, t - 0x1p-10f));
        assert_vec3(mote_curve_tangent(curve, t), mote_vec3_scale(change, 0x1p9f), 0.01);
    }
}

TEST(a_table_of_lengths_gives_a_steady_speed) {
    // y = x^2 from 0 to 3, whose length has a closed form.
    mote_curve parabola = {MOTE_CURVE_QUADRATIC_BEZIER,
                           (mote_vec3[]){{0, 0, 0}, {1.5f, 0, 0}, {3, 9, 0}}, 3, false};
    double length = (6 * sqrt(37) + asinh(6)) / 4;

    float lengths[65];
    mote_error error;
    require_ok(mote_curve_measure(parabola, lengths, 2, &error), error);
    assert_near(lengths[1], length, 1e-4);
    require_ok(mote_curve_measure(parabola, lengths, 65, &error), error);

    for (int i = 0; i <= 200; i++) {
        double x =
            mote_curve_point(parabola, mote_curve_t_at(lengths, 65, (float)(length * i / 200))).x;
        assert_near((2 * x * sqrt(1 + 4 * x * x) + asinh(2 * x)) / 4, length * i / 200, 1e-3);
    }
    assert_true(mote_curve_t_at(lengths, 65, -1) == 0 && mote_curve_t_at(lengths, 65, 99) == 1);
}

TEST(degenerate_curves_are_defined_or_refused) {
    mote_vec3 same[] = {{1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {1, 2, 3}, {NAN, 0, 0}};
    mote_curve curve = {MOTE_CURVE_CENTRIPETAL, same, 4, false};
    float lengths[4];
    mote_error error;
    require_ok(mote_curve_measure(curve, lengths, 4, &error), error);
    assert_vec3(mote_curve_point(curve, mote_curve_t_at(lengths, 4, 0)), same[0], 1e-6);
    assert_vec3(mote_curve_point(curve, NAN), same[0], 1e-6);
    assert_false(mote_curve_measure(curve, lengths, 1, &error));

    curve.count = 5;
    assert_false(mote_curve_measure(curve, lengths, 4, &error));
    assert_contains(error.message, "not finite");

    curve.kind = MOTE_CURVE_CUBIC_BEZIER;
    assert_int_equal(mote_curve_pieces(curve, &error), 0);
    assert_contains(error.message, "3 n + 1 points, not 5");
    assert_vec3(mote_curve_point(curve, 0.5f), V3(0, 0, 0), 0);
    assert_vec3(mote_curve_tangent((mote_curve){0}, 0.5f), V3(0, 0, 0), 0);
    assert_true(mote_curve_t_at(NULL, 0, 1) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bezier_curves_follow_the_bernstein_form),
        cmocka_unit_test(splines_follow_the_pyramid_through_every_point),
        cmocka_unit_test(tangents_are_derivatives),
        cmocka_unit_test(a_table_of_lengths_gives_a_steady_speed),
        cmocka_unit_test(degenerate_curves_are_defined_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
