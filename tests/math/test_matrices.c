// Matrices, transforms, the screen and other engines' axes, by worked examples and against cglm.
#include "math/trials.h"

#include <cglm/cglm.h>

static mote_mat4 any_matrix(mote_random *random) {
    return mote_mat4_from_transform(any_transform(random));
}

TEST(order_matters) {
    mote_mat3 move = mote_mat3_translation(V2(3, 0));
    mote_mat3 turn = mote_mat3_rotation(mote_radians(90));
    assert_vec2(mote_mat3_point(mote_mat3_mul(move, turn), V2(1, 0)), V2(3, 1), 1e-6);
    assert_vec2(mote_mat3_point(mote_mat3_mul(turn, move), V2(1, 0)), V2(0, 4), 1e-6);

    mote_mat3 all = mote_mat3_mul(move, mote_mat3_mul(turn, mote_mat3_scaling(V2(2, 5))));
    assert_mat3(mote_mat3_trs(V2(3, 0), mote_radians(90), V2(2, 5)), all, 1e-6);
    assert_near(mote_mat3_determinant(all), 10, 1e-5);
}

TEST(points_move_and_directions_do_not) {
    assert_vec2(mote_mat3_point(mote_mat3_translation(V2(3, 0)), V2(1, 0)), V2(4, 0), 0);
    assert_vec2(mote_mat3_direction(mote_mat3_translation(V2(3, 0)), V2(1, 0)), V2(1, 0), 0);
    assert_vec3(mote_mat4_point(mote_mat4_translation(V3(3, 0, 0)), V3(1, 0, 0)), V3(4, 0, 0), 0);
    assert_vec3(mote_mat4_direction(mote_mat4_translation(V3(3, 0, 0)), V3(1, 0, 0)), V3(1, 0, 0),
                0);
}

TEST(normals_stay_on_their_surfaces) {
    FOR_TRIALS(500) {
        mote_mat4 m = any_matrix(random);
        mote_vec3 a = mote_random_on_sphere(random);
        mote_vec3 b = mote_vec3_perpendicular(a);
        mote_vec3 moved =
            mote_triangle_normal(V3(0, 0, 0), mote_mat4_direction(m, a), mote_mat4_direction(m, b));
        assert_vec3(mote_mat4_normal(m, mote_vec3_cross(a, b)), moved, 1e-5);
    }
    assert_vec3(mote_mat4_normal(mote_mat4_scaling(V3(-2, 1, 1)), V3(1, 0, 0)), V3(-1, 0, 0), 0);
    assert_vec2(mote_mat3_normal(mote_mat3_trs(V2(9, 9), 0, V2(4, 3)), V2(1, 1)), V2(0.6f, 0.8f),
                1e-6);
}

TEST(products_and_inverses_agree_with_cglm) {
    FOR_TRIALS(1000) {
        mote_mat4 a = any_matrix(random);
        mote_mat4 b = mote_mat4_mul(mote_mat4_transpose(any_matrix(random)), a);
        mat4 u, v, out;
        memcpy(u, &a, sizeof a);
        memcpy(v, &b, sizeof b);

        mote_mat4 result = mote_mat4_mul(a, b);
        glm_mat4_mul(u, v, out);
        assert_array(result, out, 1e-3);

        assert_true(mote_mat4_inverse(a, &result));
        glm_mat4_inv(u, out);
        assert_array(result, out, 1e-4);

        assert_true(mote_mat4_inverse(b, &result));
        assert_mat4(mote_mat4_mul(b, result), mote_mat4_identity(), 2e-3);
        assert_near(mote_mat4_determinant(b) / glm_mat4_det(v), 1, 1e-3);

        mote_mat3 part = mote_mat3_from_mat4(a);
        mote_mat3 inverse;
        assert_true(mote_mat3_inverse(part, &inverse));
        assert_mat3(mote_mat3_mul(part, inverse), mote_mat3_identity(), 1e-5);
    }
}

TEST(singular_matrices_have_no_inverse) {
    mote_mat4 inverse;
    FOR_TRIALS(1200) {
        mote_mat4 m = mote_mat4_mul(mote_mat4_transpose(any_matrix(random)), any_matrix(random));
        m.columns[trial % 4] = mote_vec4_scale(m.columns[(trial + 1 + trial / 4 % 3) % 4], 2);
        assert_false(mote_mat4_inverse(m, &inverse) ||
                     mote_mat4_inverse(mote_mat4_transpose(m), &inverse));
        assert_mat4(inverse, mote_mat4_identity(), 0);
    }

    mote_mat3 small;
    assert_false(mote_mat3_inverse((mote_mat3){{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}}, &small));
    assert_mat3(small, mote_mat3_identity(), 0);
    assert_false(mote_mat4_inverse(mote_mat4_scaling(V3(1, NAN, 1)), &inverse));
    assert_false(mote_mat4_inverse(mote_mat4_identity(), NULL));
    assert_true(mote_mat4_inverse(mote_mat4_scaling(V3(1e-20f, 1e-20f, 1e-20f)), &inverse));
}

TEST(transforms_agree_with_cglm_and_decompose_again) {
    FOR_TRIALS(1000) {
        mote_transform t = any_transform(random);
        t.scale.x *= trial % 2 ? -1 : 1;

        mat4 out;
        glm_translate_make(out, (vec3){t.translation.x, t.translation.y, t.translation.z});
        glm_quat_rotate(out, (versor){t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}, out);
        glm_scale(out, (vec3){t.scale.x, t.scale.y, t.scale.z});
        mote_mat4 m = mote_mat4_from_transform(t);
        assert_array(m, out, 1e-5);

        mote_transform back = mote_transform_from_mat4(m);
        assert_vec3(back.scale, t.scale, 1e-5);
        assert_same_rotation(back.rotation, t.rotation, 1e-5);

        // With each choice of axes scaled to nothing.
        t.scale =
            mote_vec3_mul(t.scale, V3(trial & 2 ? 0 : 1, trial & 4 ? 0 : 1, trial & 8 ? 0 : 1));
        m = mote_mat4_from_transform(t);
        assert_mat4(mote_mat4_from_transform(mote_transform_from_mat4(m)), m, 1e-5);
    }
}

TEST(a_sword_follows_the_hand) {
    mote_mat4 nodes[] = {
        mote_mat4_translation(V3(10, 0, 0)),
        mote_mat4_rotation(mote_quat_from_axis_angle(V3(0, 0, 1), MOTE_PI / 2)),
        mote_mat4_translation(V3(2, 0, 0)),
    };

    mote_error error;
    assert_false(mote_hierarchy_to_world(nodes, (int[]){-1, 2, 0}, 3, nodes, &error));
    assert_contains(error.message, "the parent of node 1 is 2");
    assert_false(mote_hierarchy_to_world(nodes, NULL, 3, nodes, &error));

    require_ok(mote_hierarchy_to_world(nodes, (int[]){-1, 0, 1}, 3, nodes, &error), error);
    assert_vec3(mote_mat4_point(nodes[2], V3(1, 0, 0)), V3(10, 3, 0), 1e-6);
}

TEST(views_and_projections_agree_with_cglm) {
    FOR_TRIALS(500) {
        mote_vec3 eye = any_vec3(random, 5);
        mote_vec3 s = mote_random_in_box(random, V3(0.3f, 0.5f, 0.1f), V3(2.5f, 2, 1));
        mat4 out;

        mote_mat4 m = mote_mat4_look_at(eye, s, V3(0, 1, 0));
        glm_lookat((vec3){eye.x, eye.y, eye.z}, (vec3){s.x, s.y, s.z}, (vec3){0, 1, 0}, out);
        assert_array(m, out, 1e-5);

        m = mote_mat4_perspective(s.x, s.y, s.z, 50);
        glm_perspective(s.x, s.y, s.z, 50, out);
        assert_array(m, out, 1e-5);

        mote_vec4 nearest =
            mote_mat4_mul_vec4(mote_mat4_depth_zero_to_one(m), (mote_vec4){0, 0, -s.z, 1});
        mote_vec4 farthest =
            mote_mat4_mul_vec4(mote_mat4_depth_zero_to_one(m), (mote_vec4){0, 0, -50, 1});
        assert_vec2(V2(nearest.z / nearest.w, farthest.z / farthest.w), V2(0, 1), 1e-5);

        m = mote_mat4_orthographic(-s.x, 3, -s.y, 4, s.z, 50);
        glm_ortho(-s.x, 3, -s.y, 4, s.z, 50, out);
        assert_array(m, out, 1e-6);
    }
}

TEST(degenerate_views_stay_finite) {
    mote_vec3 zero = {0, 0, 0};
    assert_mat4(mote_mat4_look_at(zero, zero, zero), mote_mat4_identity(), 0);
    assert_mat4(mote_mat4_perspective(0, 1, 1, 2), mote_mat4_identity(), 0);
    assert_mat4(mote_mat4_perspective(1, 1, 2, 2), mote_mat4_identity(), 0);
    assert_mat4(mote_mat4_orthographic(1, 1, 0, 1, 0, 1), mote_mat4_identity(), 0);

    FOR_TRIALS(200) {
        mote_vec3 up = trial ? mote_random_on_sphere(random) : V3(0, 1, 0);
        mote_mat4 view = mote_mat4_look_at(mote_vec3_scale(up, 3), zero, up);
        assert_near(mote_mat4_determinant(view), 1, 1e-5);
        assert_vec3(mote_mat4_point(view, zero), V3(0, 0, -3), 1e-5);
    }
}

TEST(screen_y_runs_down) {
    mote_vec2 size = {800, 400};
    mote_mat4 lens = mote_mat4_perspective(mote_radians(90), 2, 1, 100);
    mote_vec3 pixel;
    assert_true(mote_world_to_screen(lens, size, V3(-2, 1, -1), &pixel));
    assert_vec3(pixel, V3(0, 0, 0), 1e-4);
    assert_vec2(mote_mat3_point(mote_mat3_world_to_screen(V2(5, 5), 10, size), V2(6, 7)),
                V2(410, 180), 0);

    mote_ray ray;
    assert_false(mote_world_to_screen(lens, size, V3(0, 0, 1), &pixel));
    assert_false(mote_world_to_screen(lens, size, V3(0, 0, 0), &pixel));
    assert_false(mote_screen_to_world(lens, V2(0, 0), V3(0, 0, 0), &pixel));
    assert_false(mote_picking_ray((mote_mat4){0}, size, V2(1, 1), &ray));
    assert_vec3(mote_vec3_add(pixel, mote_vec3_add(ray.origin, ray.direction)), V3(0, 0, 0), 0);
}

TEST(picking_finds_what_was_drawn) {
    mote_mat4 lenses[] = {mote_mat4_perspective(1, 2, 0.5f, 100),
                          mote_mat4_perspective(1, 2, 0.5f, INFINITY),
                          mote_mat4_orthographic(-8, 8, -4, 4, 0.5f, 100)};
    mote_vec2 size = {800, 400};

    FOR_TRIALS(600) {
        mote_vec3 eye = mote_vec3_scale(mote_random_on_sphere(random), 10);
        mote_mat4 camera =
            mote_mat4_mul(lenses[trial % 3], mote_mat4_look_at(eye, V3(0, 0, 0), V3(0, 1, 0)));
        mote_vec3 thing = any_vec3(random, 3);

        mote_vec3 pixel;
        mote_vec3 back;
        assert_true(mote_world_to_screen(camera, size, thing, &pixel));
        assert_true(mote_screen_to_world(camera, size, pixel, &back));
        assert_vec3(back, thing, 1e-3);

        mote_ray ray;
        assert_true(mote_picking_ray(camera, size, V2(pixel.x, pixel.y), &ray));
        assert_vec3(ray.direction, mote_vec3_normalize(mote_vec3_sub(thing, ray.origin)), 1e-5);
    }
}

TEST(right_up_and_forward_keep_their_meaning) {
    mote_vec3 v = {1, 2, -3}; // 1 right, 2 up, 3 forward
    assert_vec3(mote_axes_convert_vec3(MOTE_AXES_GODOT, MOTE_AXES_UNITY, v), V3(1, 2, 3), 0);
    assert_vec3(mote_axes_convert_vec3(MOTE_AXES_OPENGL, MOTE_AXES_UNREAL, v), V3(3, 1, 2), 0);
    assert_vec3(mote_axes_convert_vec3(MOTE_AXES_OPENGL, MOTE_AXES_BLENDER, v), V3(1, 3, 2), 0);
    assert_vec3(mote_axes_convert_vec3(MOTE_AXES_UNREAL, MOTE_AXES_UNITY, V3(3, 1, 2)), V3(1, 2, 3),
                0);
    assert_true(mote_axes_mirror(MOTE_AXES_BLENDER, MOTE_AXES_UNITY));
    assert_false(mote_axes_mirror(MOTE_AXES_UNREAL, MOTE_AXES_UNITY));
}

#define CONVERT(v) mote_axes_convert_vec3(from, to, v)

TEST(converted_rotations_and_meshes_act_as_before) {
    FOR_TRIALS(320) {
        mote_axes from = trial % 4;
        mote_axes to = trial / 4 % 4;
        mote_quat q = mote_random_rotation(random);
        mote_mat4 m = any_matrix(random);
        mote_vec3 a = any_vec3(random, 1);
        assert_vec3(mote_quat_rotate(mote_axes_convert_quat(from, to, q), CONVERT(a)),
                    CONVERT(mote_quat_rotate(q, a)), 1e-5);
        assert_vec3(mote_mat4_point(mote_axes_convert_mat4(from, to, m), CONVERT(a)),
                    CONVERT(mote_mat4_point(m, a)), 1e-5);

        mote_vec3 b = {5, 0, 0};
        mote_vec3 c = {0, 5, 1};
        mote_vec3 corners[] = {CONVERT(a), CONVERT(b), CONVERT(c)};
        uint32_t indices[] = {0, 0, 0, 0, 1, 2};
        mote_axes_convert_winding(from, to, indices, 2);
        assert_vec3(
            mote_triangle_normal(corners[indices[3]], corners[indices[4]], corners[indices[5]]),
            CONVERT(mote_triangle_normal(a, b, c)), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_matters),
        cmocka_unit_test(points_move_and_directions_do_not),
        cmocka_unit_test(normals_stay_on_their_surfaces),
        cmocka_unit_test(products_and_inverses_agree_with_cglm),
        cmocka_unit_test(singular_matrices_have_no_inverse),
        cmocka_unit_test(transforms_agree_with_cglm_and_decompose_again),
        cmocka_unit_test(a_sword_follows_the_hand),
        cmocka_unit_test(views_and_projections_agree_with_cglm),
        cmocka_unit_test(degenerate_views_stay_finite),
        cmocka_unit_test(screen_y_runs_down),
        cmocka_unit_test(picking_finds_what_was_drawn),
        cmocka_unit_test(right_up_and_forward_keep_their_meaning),
        cmocka_unit_test(converted_rotations_and_meshes_act_as_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
