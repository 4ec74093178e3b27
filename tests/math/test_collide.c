// Collisions: by worked examples, and by what a contact promises.
#include "math/trials.h"

#define SQRT_HALF 0.70710678f

static void check_flat(mote_contact2 contact, float x, float y, float depth) {
    assert_vec3(V3(contact.normal.x, contact.normal.y, contact.depth), V3(x, y, depth), 1e-6);
}

TEST(flat_shapes_separate_along_the_least_overlap) {
    mote_aabb2 box = {{0, 0}, {4, 4}};
    mote_contact2 contact;
    assert_true(mote_collide_aabb2(box, (mote_aabb2){{1, -2}, {3, 0.5f}}, &contact));
    check_flat(contact, 0, -1, 0.5f);
    assert_true(mote_collide_aabb2(box, (mote_aabb2){{2.5f, 1.5f}, {3, 2.5f}}, &contact));
    check_flat(contact, 1, 0, 1.5f);
    assert_true(mote_collide_circles((mote_circle){{1, 1}, 2}, (mote_circle){{4, 5}, 4}, &contact));
    check_flat(contact, 0.6f, 0.8f, 1);
    assert_true(mote_collide_aabb2_circle(box, (mote_circle){{7, 8}, 6}, &contact));
    check_flat(contact, 0.6f, 0.8f, 1);
    assert_true(mote_collide_obb2((mote_obb2){{0, 0}, {1, 1}, 0},
                                  (mote_obb2){{2, 0}, {1, 1}, MOTE_PI / 4}, &contact));
    check_flat(contact, 1, 0, 2 * SQRT_HALF - 1);

    assert_false(mote_collide_aabb2(box, (mote_aabb2){{4, 0}, {5, 4}}, &contact));
    check_flat(contact, 0, 0, 0);
    assert_false(mote_collide_aabb2_circle(box, (mote_circle){{5, 5}, 1.4f}, NULL));
}

TEST(crossed_beams_meet_edge_to_edge) {
    mote_obb3 a = {{0, 0, 0}, {5, 1, 1}, mote_quat_from_axis_angle(V3(1, 0, 0), MOTE_PI / 4)};
    mote_obb3 b = {{0, 2.5f, 0}, {1, 1, 5}, mote_quat_from_axis_angle(V3(0, 0, 1), MOTE_PI / 4)};
    mote_contact3 contact;
    assert_true(mote_collide_obb3(a, b, &contact));
    assert_vec3(contact.normal, V3(0, 1, 0), 1e-6);
    assert_near(contact.depth, 4 * SQRT_HALF - 2.5, 1e-5);
}

static mote_obb3 any_box(mote_random *random) {
    mote_transform t = any_transform(random);
    return (mote_obb3){mote_vec3_scale(t.translation, 0.5f), t.scale, t.rotation};
}

// Two boxes overlap if an edge of one pierces the other, or one holds the other's corner.
static bool an_edge_enters(mote_obb3 a, mote_obb3 b) {
    mote_mat4 place = mote_mat4_from_transform((mote_transform){a.centre, a.rotation, a.half_size});
    for (int i = 0; i < 24; i++) {
        mote_vec3 corner = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        mote_vec3 edge = mote_vec3_mul(
            corner, V3(i / 8 == 0 ? -2 : 0, i / 8 == 1 ? -2 : 0, i / 8 == 2 ? -2 : 0));
        mote_ray ray = {mote_mat4_point(place, corner), mote_mat4_direction(place, edge)};

        mote_ray_hit hit;
        if (mote_ray_obb3(ray, b, &hit) &&
            (hit.t < 1 || mote_vec3_dot(hit.normal, ray.direction) > 0))
            return true;
    }
    return false;
}

static bool boxes_overlap(mote_obb3 a, mote_obb3 b, mote_vec3 push, float length) {
    b.centre = mote_vec3_add_scaled(b.centre, push, length);
    return an_edge_enters(a, b) || an_edge_enters(b, a);
}

TEST(oriented_boxes_separate_by_the_shortest_push) {
    int hits = 0;
    FOR_TRIALS(2000) {
        mote_obb3 a = any_box(random);
        mote_obb3 b = any_box(random);
        if (trial % 8 == 0)
            b.rotation = a.rotation;

        mote_contact3 contact;
        bool hit = mote_collide_obb3(a, b, &contact);
        assert_int_equal(hit, boxes_overlap(a, b, contact.normal, 0));
        if (!hit || contact.depth < 1e-3f)
            continue;

        hits++;
        assert_false(boxes_overlap(a, b, contact.normal, contact.depth + 1e-3f));
        assert_true(boxes_overlap(a, b, contact.normal, contact.depth - 1e-3f));
        for (int i = 0; i < 8; i++)
            assert_true(boxes_overlap(a, b, mote_random_on_sphere(random), contact.depth - 1e-3f));
    }
    assert_between(hits, 500, 1500);
}

static mote_aabb3 bounds_of(mote_obb3 box) {
    return (mote_aabb3){mote_vec3_sub(box.centre, box.half_size),
                        mote_vec3_add(box.centre, box.half_size)};
}

// The signed distance from a box, by Inigo Quilez's formula.
static float distance_from(mote_obb3 box, mote_vec3 point) {
    mote_vec3 p =
        mote_quat_rotate(mote_quat_inverse(box.rotation), mote_vec3_sub(point, box.centre));
    mote_vec3 q = mote_vec3_sub(V3(fabsf(p.x), fabsf(p.y), fabsf(p.z)), box.half_size);
    return mote_vec3_length(mote_vec3_max(q, V3(0, 0, 0))) + fminf(fmaxf(q.x, fmaxf(q.y, q.z)), 0);
}

TEST(spheres_leave_boxes_by_the_signed_distance) {
    FOR_TRIALS(2000) {
        mote_obb3 box = any_box(random);
        mote_sphere ball = {mote_vec3_add(box.centre, any_vec3(random, 2.5f)), 0.8f};

        mote_contact3 contact;
        if (trial % 2)
            box.rotation = mote_quat_identity();
        bool hit = trial % 2 ? mote_collide_aabb3_sphere(bounds_of(box), ball, &contact)
                             : mote_collide_obb3_sphere(box, ball, &contact);

        assert_near(contact.depth, fmaxf(0.8f - distance_from(box, ball.centre), 0), 1e-5);
        if (hit)
            assert_near(distance_from(
                            box, mote_vec3_add_scaled(ball.centre, contact.normal, contact.depth)),
                        0.8, 1e-5);
    }
}

static mote_obb2 flatten(mote_obb3 *box, float angle) {
    box->centre.z = 0;
    box->half_size.z = 100;
    box->rotation = mote_quat_from_axis_angle(V3(0, 0, 1), angle);
    return (mote_obb2){{box->centre.x, box->centre.y}, {box->half_size.x, box->half_size.y}, angle};
}

static void check_same_contact(mote_contact2 flat, mote_contact3 solid) {
    assert_vec3(V3(flat.normal.x, flat.normal.y, 0), solid.normal, 1e-4);
    assert_near(flat.depth, solid.depth, 1e-5);
}

TEST(simpler_shapes_agree_with_oriented_boxes) {
    FOR_TRIALS(1000) {
        mote_obb3 a = any_box(random);
        mote_obb3 b = any_box(random);
        mote_contact3 solid;
        mote_contact3 aligned;
        a.rotation = b.rotation = mote_quat_identity();
        assert_int_equal(mote_collide_aabb3(bounds_of(a), bounds_of(b), &aligned),
                         mote_collide_obb3(a, b, &solid));
        ASSERT_FLOATS(mote_contact3, aligned, solid, 1e-5);

        mote_obb2 flat_a = flatten(&a, (float)trial);
        mote_obb2 flat_b = flatten(&b, 0.37f * (float)trial);
        mote_contact2 flat;
        assert_int_equal(mote_collide_obb2(flat_a, flat_b, &flat), mote_collide_obb3(a, b, &solid));
        check_same_contact(flat, solid);

        mote_vec2 corners[4];
        mote_collide_polygon_circle(mote_polygon_from_obb2(flat_a, corners),
                                    (mote_circle){flat_b.centre, 1}, &flat);
        mote_collide_obb3_sphere(a, (mote_sphere){b.centre, 1}, &solid);
        check_same_contact(flat, solid);
    }
}

TEST(polygons_may_run_either_way_and_repeat_corners) {
    mote_polygon triangle = {(mote_vec2[]){{0, 0}, {0, 2}, {0, 2}, {2, 0}}, 4};
    mote_polygon square = {(mote_vec2[]){{0.9f, 0.9f}, {3, 0.9f}, {3, 3}, {0.9f, 3}}, 4};
    mote_contact2 contact;
    assert_true(mote_collide_polygons(triangle, square, &contact));
    check_flat(contact, SQRT_HALF, SQRT_HALF, 0.2f * SQRT_HALF);
    assert_true(mote_collide_polygons(square, triangle, &contact));
    check_flat(contact, -SQRT_HALF, -SQRT_HALF, 0.2f * SQRT_HALF);

    assert_false(mote_collide_polygons(triangle, (mote_polygon){NULL, 0}, &contact));
    assert_false(
        mote_collide_polygon_circle((mote_polygon){NULL, 3}, (mote_circle){{0, 0}, 1}, &contact));
    assert_false(mote_collide_polygons(
        triangle, (mote_polygon){(mote_vec2[]){{0, 0}, {1, 1}, {NAN, 0}}, 3}, &contact));
    check_flat(contact, 0, 0, 0);
}

TEST(coincident_and_broken_shapes_give_no_nan) {
    mote_sphere ball = {{1, 2, 3}, 1};
    mote_contact3 contact;
    assert_true(mote_collide_spheres(ball, ball, &contact));
    assert_true(mote_vec3_length(contact.normal) == 1 && contact.depth == 2);

    mote_sphere broken = {{1, 2, NAN}, 1};
    assert_false(mote_collide_spheres(ball, broken, &contact));
    assert_false(mote_collide_aabb3_sphere((mote_aabb3){{0, 0, 0}, {5, 5, 5}}, broken, &contact));
    assert_true(mote_vec3_length(contact.normal) == 0 && contact.depth == 0);
}

TEST(points_in_polygons) {
    mote_polygon cup = {
        (mote_vec2[]){{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 8};
    assert_true(mote_polygon_contains(cup, V2(0.5f, 2)) && mote_polygon_contains(cup, V2(0.5f, 1)));
    assert_false(mote_polygon_contains(cup, V2(1.5f, 2)) || mote_polygon_contains(cup, V2(-1, 1)));
    assert_false(mote_polygon_contains((mote_polygon){NULL, 0}, V2(0, 0)));

    mote_vec2 corners[] = {{-5, 5}, {0.1f, 0.3f}, {3.7f, 2.9f}, {5, -5}};
    FOR_TRIALS(500) {
        mote_vec2 on_edge =
            mote_vec2_lerp(corners[1], corners[2], mote_random_between(random, 0.1f, 0.9f));
        assert_true(mote_polygon_contains((mote_polygon){corners, 3}, on_edge) !=
                    mote_polygon_contains((mote_polygon){corners + 1, 3}, on_edge));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_shapes_separate_along_the_least_overlap),
        cmocka_unit_test(crossed_beams_meet_edge_to_edge),
        cmocka_unit_test(oriented_boxes_separate_by_the_shortest_push),
        cmocka_unit_test(spheres_leave_boxes_by_the_signed_distance),
        cmocka_unit_test(simpler_shapes_agree_with_oriented_boxes),
        cmocka_unit_test(polygons_may_run_either_way_and_repeat_corners),
        cmocka_unit_test(coincident_and_broken_shapes_give_no_nan),
        cmocka_unit_test(points_in_polygons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
