// The keys that shape cards: axes and pivots, fades, bokeh, flat and tiled ribbons, a plexus, and
// the blur of points that a kernel moves.
#include "scene_fixture.h"

#include <math.h>

#define POINT(keys, draw)                                                    \
    ONE_SYSTEM "    attributes: {k: vec2}\n    emit: [point: {count: 1" keys \
               "}]\n    draw: [" draw "]\n"
#define PERSPECTIVE "camera: {position: [0, 0, 10], target: [0, 0, 0], fov: 53.130102"

// A spot of radius r has a variance of r^2 / 4.
TEST(a_sprite_is_scaled_by_axis_and_turns_about_its_pivot) {
    static const char *const scenes[] = {
        FRONT_UNEXPOSED POINT(
            ", angle: 90", "sprites: {size: 1, color: [1, 1, 1], scale: [1, 3], pivot: [0, -0.5]}"),
        FRONT_UNEXPOSED POINT(", angle: 90, k: [-1, 3]",
                              "sprites: {size: 1, color: [1, 1, 1], scale: k, pivot: [0, -0.5]}")};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        moments found = measure_scene(scenes[i], NULL);
        assert_near(found.total, PI * 5 * 15, 0.5);
        assert_near(found.x, -15, 0.01);
        assert_near(found.y, 0, 0.01);
        assert_near(found.x_variance, 15 * 15 / 4.0, 0.1);
        assert_near(found.y_variance, 5 * 5 / 4.0, 0.1);
    }
}

TEST(a_mesh_is_scaled_by_axis_about_its_pivot) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT_UNEXPOSED POINT("", "meshes: {size: 2, scale: [0.5, 2, 1], pivot: [0, -0.5, 0]}"),
        NULL);
    for (int x = -20; x < 20; x++)
        for (int y = -10; y < 50; y++)
            assert_near(scene_fixture_light(&fixture, x, y, 3),
                        x >= -5 && x < 5 && y >= 0 && y < 40, 1e-4);
    scene_fixture_close(&fixture);
}

#define BEHIND_A_WALL(keys)                                                                  \
    FRONT_UNEXPOSED POINT(", position: [0, 0, -1]",                                          \
                          "sprites: {size: 1, color: [1, 1, 1]" keys                         \
                          "}") "  - {name: wall, emit: [point: {count: 1, position: [0, 0, " \
                               "-10]}], draw: [meshes: {size: 20, gain: 0}]}\n"

TEST(softness_and_near_fade_are_in_metres) {
    double wall = measure_scene(BEHIND_A_WALL(""), NULL).total;
    assert_near(measure_scene(BEHIND_A_WALL(", softness: 4"), NULL).total - wall, 0.75 * PI * 25,
                0.5);

    static const double distances[] = {0, 10, 16, 40}, shares[] = {1, 1, 0.5, 0};
    for (int i = 0; i < COUNT_OF(distances); i++) {
        const char *text = scene_text(
            PERSPECTIVE "}\n" UNEXPOSED
                        "}\n" POINT("", "sprites: {size: 1, color: [1, 1, 1], near_fade: %g}"),
            distances[i]);
        assert_near(measure_scene(text, NULL).total, shares[i] * PI * 25, 0.2);
    }
}

// The lens makes a disc with a radius of 20 pixels.
TEST(bokeh_is_flat_has_an_edge_and_keeps_the_light) {
    static const char *const shapes[] = {"disc", "pentagon", "hexagon", "octagon"};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture,
                           scene_text(PERSPECTIVE
                                      ", aperture: 4, focus: 5, bokeh: %s}\n" UNEXPOSED
                                      "}\n" POINT("", "sprites: {size: 0.1, color: [1600, 0, 0]}"),
                                      shapes[i]),
                           NULL);
        assert_near(sprite_fixture_measure(&fixture.base).total / (PI * 400), 1, 0.02);
        assert_near(scene_fixture_light(&fixture, 13, 0, 0) /
                        scene_fixture_light(&fixture, 0, 0, 0),
                    1, 0.01);
        assert_near(scene_fixture_light(&fixture, 22, 0, 0), 0, 1e-3);
        if (i == 0)
            assert_near(scene_fixture_light(&fixture, 17, 0, 0), 1, 0.1);
        scene_fixture_close(&fixture);
    }
}

#define BAND(keys, draw)                                                                   \
    FRONT_UNEXPOSED ONE_SYSTEM                                                             \
        "    emit: [point: {count: 5, position: [1.5 * float(id) - 3.0, 0, 0]" keys "}]\n" \
        "    draw: [ribbons: {width: 1, color: [1, 1, 1], taper: 0" draw "}]\n"

TEST(a_flat_ribbon_is_foreshortened_and_keeps_its_light_edge_on) {
    double facing = measure_scene(BAND("", ""), NULL).total;
    static const double cosines[] = {1, -0.5, 0.02};
    for (int i = 0; i < COUNT_OF(cosines); i++) {
        const char *text = scene_text(BAND("", ", facing: [0, %g, %g]"),
                                      sqrt(1 - cosines[i] * cosines[i]), cosines[i]);
        assert_near(measure_scene(text, NULL).total / facing / fabs(cosines[i]), 1, 0.02);
    }
}

TEST(tiles_repeat_by_the_metre_from_the_tail_or_from_the_head_if_that_dies) {
    static const char *const scenes[] = {BAND("", ", shape: disc, tile: 1.1"),
                                         BAND(", life: 9", ", shape: disc, tile: 1.1")};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture, scenes[i], NULL);
        for (int x = 0; x < 55; x += 11) {
            assert_near(scene_fixture_light(&fixture, i ? 24 - x : x - 25, 2, 0), 1, 0.05);
            assert_between(scene_fixture_light(&fixture, i ? 29 - x : x - 30, 3, 0), 0, 0.1);
        }
        scene_fixture_close(&fixture);
    }
}

// Points at 0, 1, 3 and 7, each with one line to spare. They reach 3, 2, 3 and 5 metres.
TEST(a_plexus_draws_each_line_once_and_fades_it_toward_the_next_neighbour) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT_UNEXPOSED ONE_SYSTEM
        "    emit: [point: {count: 4, position: ['exp2(float(id)) - 1.0', 0, 0]}]\n"
        "    draw: [plexus: {radius: 5, count: 1, width: 0.5, blend: alpha, color: [1, 1, 1]}]\n",
        NULL);
    assert_int_equal(fixture.frame->card_count, 3);
    static const double lengths[] = {1, 2, 4}, reaches[] = {3, 3, 5};
    for (int i = 0; i < 3; i++) {
        const mote_card_end *ends = fixture.frame->cards[i].ends;
        assert_near(mote_vec3_distance(ends[0].middle, ends[1].middle), lengths[i], 1e-5);
        assert_near(ends[0].color.w, 1 - pow(lengths[i] / reaches[i], 2), 1e-5);
    }
    scene_fixture_close(&fixture);
}

// A line of length l has a variance of l^2 / 12. The point wraps round in its 31st step.
TEST(blur_follows_a_point_that_a_kernel_moves_and_leaves_out_its_jumps) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT "}\n" UNEXPOSED ", motion_blur: 0.3}\n" POINT(
            "", "sprites: {size: 0.4}") "    update: [kernel: {code: 'void main() { P.y += 4.0 * "
                                        "dt; if (P.y > 2.01) P.y -= 4.0; }'}]\n",
        NULL);
    for (int step = 29; step < 34; step++) {
        scene_fixture_seek(&fixture, step / 60.0);
        moments found = sprite_fixture_measure(&fixture.base);
        assert_near(found.y_variance - found.x_variance, 12, 0.05);
    }
    scene_fixture_close(&fixture);
}

// A streak of no length is the same card, but one whose ends differ is set up in full.
TEST(round_spots_look_as_any_other_card_would) {
    scene_fixture quick, full;
#define CLOUD(layer)                                                                            \
    PERSPECTIVE "}\n" UNEXPOSED "}\n" ONE_SYSTEM "    emit: [sphere: {count: 9000, radius: 7, " \
                "pscale: {between: [0.1, 3]}, speed: 1, color: {between: ['#ff000080', "        \
                "'#00ffff']}}]\n    draw: [" layer "]\n"
    scene_fixture_open(&quick, CLOUD("sprites: {size: 0.2, blend: alpha}"), NULL);
    scene_fixture_open(&full, CLOUD("streaks: {width: 0.2, blend: alpha, seconds: 1e-6}"), NULL);
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        int x = i / 4 % SIDE - SIDE / 2, y = i / 4 / SIDE - SIDE / 2;
        assert_near(scene_fixture_light(&quick, x, y, i % 4),
                    scene_fixture_light(&full, x, y, i % 4), 2e-3);
    }

    const mote_card *cards = quick.frame->cards;
    for (int i = 1; i < quick.frame->card_count; i++)
        require(cards[i - 1].ends[0].middle.z <= cards[i].ends[0].middle.z + 1e-5f);
    scene_fixture_close(&full);
    scene_fixture_close(&quick);
}

TEST(hosts_get_the_cards_that_multiply_first) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       FRONT_UNEXPOSED ONE_SYSTEM
                       "    emit: [sphere: {count: 7}]\n"
                       "    draw: [sprites: {size: 1, blend: alpha}, sprites: {size: 1, shape: "
                       "disc, blend: multiply}]\n",
                       NULL);
    assert_int_equal(fixture.frame->multiplying_card_count, 7);
    for (int i = 0; i < 14; i++)
        assert_int_equal(fixture.frame->cards[i].texture, i < 7 ? 0 : MOTE_NO_TEXTURE);
    scene_fixture_close(&fixture);
}

TEST(keys_that_cannot_work_are_refused) {
    static const char *const cases[][2] = {
        {POINT("", "plexus"), "needs a `radius`"},
        {POINT("", "ribbons: {tile: 1}"), "`tile` needs a `texture`"},
        {POINT("", "ribbons: {facing: random}"), "not `random`"},
        {POINT("", "sprites: {scale: vel}"), "must be a vec2"},
        {POINT("", "meshes: {scale: [1, 0, 1]}"), "above 0"},
        {POINT("", "sprites") "camera: {bokeh: disc}\n", "bokeh needs an `aperture`"},
        {POINT("", "sprites") "render: {background: {gradient: ['#00000080']}}\n", "opaque"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(scene_error(cases[i][0], NULL).message, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sprite_is_scaled_by_axis_and_turns_about_its_pivot),
        cmocka_unit_test(a_mesh_is_scaled_by_axis_about_its_pivot),
        cmocka_unit_test(softness_and_near_fade_are_in_metres),
        cmocka_unit_test(bokeh_is_flat_has_an_edge_and_keeps_the_light),
        cmocka_unit_test(a_flat_ribbon_is_foreshortened_and_keeps_its_light_edge_on),
        cmocka_unit_test(tiles_repeat_by_the_metre_from_the_tail_or_from_the_head_if_that_dies),
        cmocka_unit_test(a_plexus_draws_each_line_once_and_fades_it_toward_the_next_neighbour),
        cmocka_unit_test(blur_follows_a_point_that_a_kernel_moves_and_leaves_out_its_jumps),
        cmocka_unit_test(round_spots_look_as_any_other_card_would),
        cmocka_unit_test(hosts_get_the_cards_that_multiply_first),
        cmocka_unit_test(keys_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
