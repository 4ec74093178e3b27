// Quaternions, by worked examples and against cglm.
#include "math/trials.h"

#include <cglm/cglm.h>

static mote_quat about_z(float degrees) {
    return mote_quat_from_axis_angle(V3(0, 0, 1), mote_radians(degrees));
}

TEST(from_0_to_160_degrees) {
    mote_quat a = about_z(0);
    mote_quat b = about_z(160);
    assert_near(mote_degrees(mote_acos(mote_quat_dot(a, b))), 80, 1e-4);

    mote_vec4 chord =
        mote_vec4_lerp((mote_vec4){a.x, a.y, a.z, a.w}, (mote_vec4){b.x, b.y, b.z, b.w}, 0.5f);
    assert_near(mote_vec4_length(chord), 0.77, 0.005);

    assert_quat(mote_quat_slerp(a, b, 0.25f), about_z(40), 1e-6);
    assert_quat(mote_quat_nlerp(a, b, 0.5f), about_z(80), 1e-6);
    assert_near(mote_degrees(mote_quat_angle(mote_quat_nlerp(a, b, 0.25f))), 34.48, 0.01);
}

TEST(blends_go_the_short_way) {
    assert_same_rotation(mote_quat_slerp(about_z(170), about_z(-170), 0.25f), about_z(175), 1e-6);
    assert_same_rotation(mote_quat_nlerp(about_z(170), about_z(-170), 0.5f), about_z(180), 1e-6);
    assert_same_rotation(mote_quat_slerp(about_z(30), about_z(390), 0.5f), about_z(30), 1e-6);
    assert_quat(mote_quat_slerp(about_z(30), about_z(30), 0.3f), about_z(30), 1e-6);
}

TEST(quaternions_agree_with_cglm) {
    FOR_TRIALS(2000) {
        mote_quat a = mote_random_rotation(random);
        mote_quat b = mote_random_rotation(random);
        mote_vec3 p = any_vec3(random, 3);
        versor u = {a.x, a.y, a.z, a.w};
        versor v = {b.x, b.y, b.z, b.w};
        versor out;
        mat3 matrix;

        mote_quat q = mote_quat_mul(a, b);
        glm_quat_mul(u, v, out);
        assert_array(q, out, 1e-6);

        q = mote_quat_from_axis_angle(p, p.x);
        glm_quatv(out, p.x, (vec3){p.x, p.y, p.z});
        assert_array(q, out, 1e-6);

        glm_quat_slerp(u, v, 0.3f, out);
        assert_same_rotation(mote_quat_slerp(a, b, 0.3f),
                             mote_quat_make(out[0], out[1], out[2], out[3]), 1e-5);

        mote_vec3 turned = mote_quat_rotate(a, p);
        glm_quat_rotatev(u, (vec3){p.x, p.y, p.z}, out);
        assert_array(turned, out, 1e-5);

        mote_mat3 m = mote_mat3_from_quat(a);
        glm_quat_mat3(u, matrix);
        assert_array(m, matrix, 2e-6);
        assert_same_rotation(mote_quat_from_mat3(m), a, 2e-6);
        assert_same_rotation(mote_quat_from_axis_angle(mote_quat_axis(a), mote_quat_angle(a)), a,
                             2e-6);
    }
}

TEST(euler_angles_agree_with_cglm_and_round_trip) {
    FOR_TRIALS(2000) {
        mote_vec3 v = mote_random_in_box(random, V3(-1.5f, -3.1f, -3.1f), V3(1.5f, 3.1f, 3.1f));
        mote_euler angles = {.yaw = v.y, .pitch = v.x, .roll = v.z};

        mat4 out;
        glm_euler_yxz((vec3){v.x, v.y, v.z}, out);
        mote_mat4 m = mote_mat4_rotation(mote_quat_from_euler(angles));
        assert_array(m, out, 2e-6);
        mote_euler back = mote_euler_from_quat(mote_quat_from_euler(angles));
        assert_vec3(V3(back.pitch, back.yaw, back.roll), v, 1e-5);
    }
}

TEST(euler_angles_hold_at_gimbal_lock_and_near_it) {
    FOR_TRIALS(3000) {
        float side = trial % 2 ? 1 : -1;
        float gap = trial % 3 ? mote_exp2(mote_random_between(random, -24, -4)) : 0;
        mote_vec2 v = any_vec2(random, 3);
        mote_quat q = mote_quat_from_euler((mote_euler){v.x, side * (MOTE_PI / 2 - gap), v.y});

        mote_euler back = mote_euler_from_quat(q);
        assert_same_rotation(mote_quat_from_euler(back), q, 1e-5);
        if (gap == 0) {
            assert_true(back.roll == 0);
            assert_near(mote_angle_difference(back.yaw, v.x - side * v.y), 0, 1e-5);
        }
    }
}

TEST(from_to_holds_for_opposite_vectors_and_near_them) {
    FOR_TRIALS(6000) {
        mote_vec3 from = mote_random_on_sphere(random);
        float gap = trial % 4 ? mote_exp2(mote_random_between(random, -26, 2)) : 0;
        mote_vec3 to = mote_vec3_scale(from, trial % 3 ? -3 : 3);
        to = mote_vec3_add_scaled(to, mote_random_on_sphere(random), gap);

        mote_quat q = mote_quat_from_to(from, to);
        assert_vec3(mote_quat_rotate(q, from), mote_vec3_normalize(to), 3e-6);
        assert_near(mote_quat_angle(q), mote_vec3_angle_between(from, to), 2e-6);
    }
}

TEST(zeros_give_the_identity) {
    mote_quat none = mote_quat_identity();
    assert_quat(mote_quat_normalize(mote_quat_make(0, 0, 0, 0)), none, 0);
    assert_quat(mote_quat_from_axis_angle(V3(0, 0, 0), 1), none, 0);
    assert_quat(mote_quat_from_to(V3(0, 0, 0), V3(-1, -1, -1)), none, 0);
    assert_quat(mote_quat_from_to(V3(1, 0, 0), V3(0, 0, 0)), none, 0);
    assert_quat(mote_quat_from_mat3(mote_mat3_from_mat4(mote_mat4_scaling(V3(0, 0, 0)))), none, 0);
    assert_vec3(mote_quat_axis(none), V3(1, 0, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_0_to_160_degrees),
        cmocka_unit_test(blends_go_the_short_way),
        cmocka_unit_test(quaternions_agree_with_cglm),
        cmocka_unit_test(euler_angles_agree_with_cglm_and_round_trip),
        cmocka_unit_test(euler_angles_hold_at_gimbal_lock_and_near_it),
        cmocka_unit_test(from_to_holds_for_opposite_vectors_and_near_them),
        cmocka_unit_test(zeros_give_the_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
