// Vectors, by worked examples and against cglm.
#include "math/trials.h"

#include <cglm/cglm.h>

TEST(diagonal_movement_is_no_faster) {
    mote_vec2 stick = {1, 1};
    assert_near(mote_vec2_length(mote_vec2_scale(stick, 5)), 7.07, 0.005);
    assert_near(mote_vec2_length(stick) - 1, 0.41, 0.005);
    assert_near(mote_vec2_length(mote_vec2_scale(mote_vec2_normalize(stick), 5)), 5, 1e-6);
    assert_near(mote_vec2_length(mote_vec2_clamp_length(stick, 1)), 1, 1e-6);
    assert_vec2(mote_vec2_clamp_length(V2(0.3f, 0.4f), 1), V2(0.3f, 0.4f), 0);
    assert_vec3(mote_vec3_clamp_length(V3(0, 6, 8), 5), V3(0, 3, 4), 0);
}

TEST(zero_vectors_give_no_nan) {
    mote_vec3 zero = {0, 0, 0};
    assert_vec2(mote_vec2_normalize(V2(0, 0)), V2(0, 0), 0);
    assert_vec3(mote_vec3_normalize(zero), zero, 0);
    assert_vec3(mote_vec3_normalize(V3(1e-30f, 0, 0)), zero, 0);
    assert_vec3(mote_vec3_normalize(V3(NAN, 1, 0)), zero, 0);
    assert_vec4(mote_vec4_normalize(mote_vec4_from_vec3(zero, 0)), mote_vec4_from_vec3(zero, 0), 0);
    assert_vec3(mote_vec3_clamp_length(zero, 0), zero, 0);
    assert_vec3(mote_vec3_project(V3(1, 2, 3), zero), zero, 0);
    assert_vec3(mote_vec3_perpendicular(zero), V3(1, 0, 0), 0);
    assert_vec3(mote_triangle_normal(zero, V3(1, 1, 1), V3(2, 2, 2)), zero, 0);
    assert_true(mote_vec3_angle_between(zero, V3(-1, -1, -1)) == 0);
    assert_true(mote_vec2_angle_between(V2(0, 0), V2(-1, -1)) == 0);
}

TEST(a_view_of_90_degrees_ends_at_45) {
    float threshold = mote_cos(mote_radians(45));
    assert_near(threshold, 0.707, 5e-4);
    assert_true(mote_vec2_in_cone(V2(1, 0), V2(10, 9.9f), threshold));
    assert_false(mote_vec2_in_cone(V2(1, 0), V2(10, -10.1f), threshold));
    assert_false(mote_vec3_in_cone(V3(0, 0, 1), V3(0, 0, -5), threshold));
    assert_true(mote_vec3_in_cone(V3(0, 0, 1), V3(0, 0, 0), threshold));
    assert_true(mote_vec3_in_cone(V3(0, 0, 1), V3(2, 0, -1), mote_cos(mote_radians(135))));
}

TEST(walls_and_sides) {
    assert_vec2(mote_vec2_slide(V2(3, -4), V2(0, 1)), V2(3, 0), 0);
    assert_vec2(mote_vec2_reflect(V2(3, -4), V2(0, 1)), V2(3, 4), 0);
    assert_vec2(mote_vec2_project(V2(3, -4), V2(0, 8)), V2(0, -4), 0);
    assert_vec3(mote_vec3_slide(V3(1, -2, 3), V3(0, 1, 0)), V3(1, 0, 3), 0);
    assert_vec3(mote_vec3_reflect(V3(1, -2, 3), V3(0, 1, 0)), V3(1, 2, 3), 0);

    assert_true(mote_vec2_cross(V2(1, 0), V2(1, 1)) > 0 &&
                mote_vec2_cross(V2(1, 0), V2(1, -1)) < 0);
    assert_vec3(mote_triangle_normal(V3(0, 0, 0), V3(2, 0, 0), V3(0, 2, 0)), V3(0, 0, 1), 0);
    assert_vec3(mote_triangle_normal(V3(0, 0, 0), V3(0, 2, 0), V3(2, 0, 0)), V3(0, 0, -1), 0);
}

#define AGREES(type, ours, cglm_call)    \
    do {                                 \
        type result = ours;              \
        cglm_call;                       \
        assert_array(result, out, 2e-5); \
    } while (0)

TEST(vec2_agrees_with_cglm) {
    FOR_TRIALS(1000) {
        mote_vec2 a = any_vec2(random, 3);
        mote_vec2 b = any_vec2(random, 3);
        vec2 u = {a.x, a.y};
        vec2 v = {b.x, b.y};
        vec2 out;

        AGREES(mote_vec2, mote_vec2_add(a, b), glm_vec2_add(u, v, out));
        AGREES(mote_vec2, mote_vec2_mul(a, b), glm_vec2_mul(u, v, out));
        AGREES(mote_vec2, mote_vec2_min(a, b), glm_vec2_minv(u, v, out));
        AGREES(mote_vec2, mote_vec2_max(a, b), glm_vec2_maxv(u, v, out));
        AGREES(mote_vec2, mote_vec2_lerp(a, b, 0.3f), glm_vec2_lerp(u, v, 0.3f, out));
        AGREES(mote_vec2, mote_vec2_rotate(a, b.x), glm_vec2_rotate(u, b.x, out));
        assert_near(mote_vec2_distance(a, b), glm_vec2_distance(u, v), 1e-5);
        assert_near(mote_vec2_angle_between(a, mote_vec2_rotate(a, b.x)), b.x, 1e-5);
    }
}

TEST(vec3_agrees_with_cglm) {
    FOR_TRIALS(1000) {
        mote_vec3 a = any_vec3(random, 3);
        mote_vec3 b = any_vec3(random, 3);
        vec3 u = {a.x, a.y, a.z};
        vec3 v = {b.x, b.y, b.z};
        vec3 out;

        AGREES(mote_vec3, mote_vec3_sub(a, b), glm_vec3_sub(u, v, out));
        AGREES(mote_vec3, mote_vec3_mul(a, b), glm_vec3_mul(u, v, out));
        AGREES(mote_vec3, mote_vec3_min(a, b), glm_vec3_minv(u, v, out));
        AGREES(mote_vec3, mote_vec3_max(a, b), glm_vec3_maxv(u, v, out));
        AGREES(mote_vec3, mote_vec3_cross(a, b), glm_vec3_cross(u, v, out));
        AGREES(mote_vec3, mote_vec3_normalize(a), glm_vec3_normalize_to(u, out));
        AGREES(mote_vec3, mote_vec3_project(a, b), glm_vec3_proj(u, v, out));
        AGREES(mote_vec3, mote_vec3_lerp(a, b, 0.3f), glm_vec3_lerp(u, v, 0.3f, out));
        assert_near(mote_vec3_angle_between(a, b), glm_vec3_angle(u, v), 1e-4);
        assert_near(mote_vec3_dot(a, mote_vec3_perpendicular(a)), 0, 1e-6);
        assert_near(mote_vec3_length(mote_vec3_perpendicular(a)), 1, 1e-6);
    }
}

TEST(vec4_agrees_with_cglm) {
    FOR_TRIALS(1000) {
        mote_vec4 a = mote_vec4_from_vec3(any_vec3(random, 3), (float)(trial % 5));
        mote_vec4 b = mote_vec4_from_vec3(any_vec3(random, 3), (float)(trial % 3));
        vec4 u = {a.x, a.y, a.z, a.w};
        vec4 v = {b.x, b.y, b.z, b.w};
        vec4 out;

        AGREES(mote_vec4, mote_vec4_mul(a, b), glm_vec4_mul(u, v, out));
        AGREES(mote_vec4, mote_vec4_negate(a), glm_vec4_negate_to(u, out));
        AGREES(mote_vec4, mote_vec4_normalize(a), glm_vec4_normalize_to(u, out));
        AGREES(mote_vec4, mote_vec4_lerp(a, b, 0.3f), glm_vec4_lerp(u, v, 0.3f, out));
        assert_near(mote_vec4_distance(a, b), glm_vec4_distance(u, v), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagonal_movement_is_no_faster),
        cmocka_unit_test(zero_vectors_give_no_nan),
        cmocka_unit_test(a_view_of_90_degrees_ends_at_45),
        cmocka_unit_test(walls_and_sides),
        cmocka_unit_test(vec2_agrees_with_cglm),
        cmocka_unit_test(vec3_agrees_with_cglm),
        cmocka_unit_test(vec4_agrees_with_cglm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
