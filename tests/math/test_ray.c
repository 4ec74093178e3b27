// Ray casts, by worked examples and against cglm.
#include "math/trials.h"

#include <cglm/cglm.h>

static const mote_sphere ball = {{0, 0, 0}, 1};
static const mote_aabb3 cube = {{-1, -1, -1}, {1, 1, 1}};

static void check_hit(mote_ray_hit hit, float t, mote_vec3 point, mote_vec3 normal) {
    assert_near(hit.t, t, 1e-6 * (1 + t));
    assert_vec3(hit.point, point, 1e-6 * (1 + t));
    assert_vec3(hit.normal, normal, 1e-6);
}

TEST(rays_meet_the_nearer_surface) {
    mote_ray ray = {{-5, 0.6f, 0}, {2, 0, 0}};
    mote_ray_hit hit;
    assert_true(mote_ray_sphere(ray, ball, &hit));
    check_hit(hit, 2.1f, V3(-0.8f, 0.6f, 0), V3(-0.8f, 0.6f, 0));
    assert_true(mote_ray_aabb3(ray, cube, &hit));
    check_hit(hit, 2, V3(-1, 0.6f, 0), V3(-1, 0, 0));
    assert_true(mote_ray_plane(ray, V3(3, 9, 9), V3(4, 0, 0), &hit));
    check_hit(hit, 4, V3(3, 0.6f, 0), V3(-1, 0, 0));

    ray.origin.x = 0;
    assert_true(mote_ray_sphere(ray, ball, &hit));
    check_hit(hit, 0.4f, V3(0.8f, 0.6f, 0), V3(0.8f, 0.6f, 0));
    assert_true(mote_ray_aabb3(ray, cube, &hit));
    check_hit(hit, 0.5f, V3(1, 0.6f, 0), V3(1, 0, 0));

    ray.origin.x = -1e5f;
    assert_true(mote_ray_sphere(ray, ball, &hit));
    assert_vec3(hit.normal, V3(-0.8f, 0.6f, 0), 0.01);
}

TEST(parallel_backward_and_empty_rays_miss) {
    mote_ray rays[] = {{{-5, 2, 0}, {1, 0, 0}},
                       {{0, 2, 0}, {0, 1, 0}},
                       {{0, 0, 0}, {0, 0, 0}},
                       {{0, 2, 0}, {NAN, -1, 0}},
                       {{NAN, 2, 0}, {0, -1, 0}}};
    mote_vec3 a = {-9, 0, -9};
    mote_vec3 b = {9, 0, -9};
    mote_vec3 c = {0, 0, 9};

    for (int i = 0; i < COUNT_OF(rays); i++) {
        mote_ray_hit hit = {.t = 1};
        assert_false(mote_ray_plane(rays[i], a, V3(0, 1, 0), &hit));
        assert_false(mote_ray_sphere(rays[i], ball, &hit));
        assert_false(mote_ray_aabb3(rays[i], cube, &hit));
        assert_false(mote_ray_triangle(rays[i], a, b, c, &hit));
        check_hit(hit, 0, V3(0, 0, 0), V3(0, 0, 0));
    }

    mote_ray within = {{-20, 0, 0}, {1, 0, 0}};
    assert_false(mote_ray_plane(within, a, V3(0, 1, 0), NULL));
    assert_false(mote_ray_triangle(within, a, b, c, NULL));
    assert_false(mote_ray_triangle((mote_ray){{0, 1, -9}, {0, -1, 0}}, a, b, b, NULL));
    assert_true(mote_ray_aabb3((mote_ray){{-5, 1, 1}, {1, 0, 0}}, cube, NULL));
}

TEST(triangles_agree_with_cglm) {
    int hits = 0;
    FOR_TRIALS(3000) {
        mote_vec3 p[5];
        vec3 v[5];
        for (int i = 0; i < 5; i++)
            p[i] = any_vec3(random, 2);
        p[4] = mote_vec3_sub(mote_vec3_scale(p[4], 0.2f), p[3]);
        memcpy(v, p, sizeof v);

        float t = 0;
        mote_ray_hit hit;
        bool found = mote_ray_triangle((mote_ray){p[3], p[4]}, p[0], p[1], p[2], &hit);
        assert_int_equal(found, glm_ray_triangle(v[3], v[4], v[0], v[1], v[2], &t));
        if (found) {
            hits++;
            assert_near(hit.t, t, 1e-4);
            assert_true(mote_vec3_dot(hit.normal, p[4]) < 0);
        }
    }
    assert_between(hits, 300, 2700);
}

TEST(no_ray_slips_between_triangles) {
    mote_vec3 p[] = {{-1, 1, 0.1f}, {-0.7f, -0.9f, 0}, {0.9f, 1.1f, 0.2f}, {1, -1, 0}};
    FOR_TRIALS(5000) {
        mote_vec3 origin = mote_vec3_add(any_vec3(random, 3), V3(0, 0, 9));
        mote_vec3 target = mote_vec3_lerp(p[1], p[2], mote_random_between(random, 0.1f, 0.9f));
        mote_ray ray = {origin, mote_vec3_sub(target, origin)};
        assert_true(mote_ray_triangle(ray, p[0], p[1], p[2], NULL) ||
                    mote_ray_triangle(ray, p[2], p[1], p[3], NULL));
    }
}

TEST(a_turned_box_is_hit_where_its_face_is) {
    FOR_TRIALS(500) {
        mote_transform t = any_transform(random);
        mote_mat4 place = mote_mat4_from_transform(t);
        mote_vec2 on_face = any_vec2(random, 0.99f);
        mote_vec3 target = mote_mat4_point(place, V3(on_face.x, -1, on_face.y));
        mote_vec3 normal = mote_mat4_normal(place, V3(0, -1, 0));
        mote_vec3 away = mote_random_in_cone(random, normal, 1);

        mote_ray_hit hit;
        mote_ray ray = {mote_vec3_add_scaled(target, away, 7), mote_vec3_negate(away)};
        assert_true(mote_ray_obb3(ray, (mote_obb3){t.translation, t.scale, t.rotation}, &hit));
        assert_vec3(hit.point, target, 5e-5);
        assert_vec3(hit.normal, normal, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_the_nearer_surface),
        cmocka_unit_test(parallel_backward_and_empty_rays_miss),
        cmocka_unit_test(triangles_agree_with_cglm),
        cmocka_unit_test(no_ray_slips_between_triangles),
        cmocka_unit_test(a_turned_box_is_hit_where_its_face_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
