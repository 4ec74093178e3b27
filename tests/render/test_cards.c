// Sprites, streaks and volumes, against the formulas of their light.
#include "scene_fixture.h"
#include "support/scratch.h"

#include <stdio.h>

// One white point, with more keys for its emitter and then its `draw`.
#define ONE_POINT \
    ONE_SYSTEM "    emit: [point: {count: 1, color: \"#ffffff\", %s}]\n    draw: [%s]\n"

static moments measure_one_point(const char *keys, const char *draw) {
    return measure_scene(scene_text(FRONT_UNEXPOSED ONE_POINT, keys, draw), NULL);
}

TEST(a_soft_spot_has_the_light_and_spread_of_a_disc) {
    moments spot = measure_one_point("position: [1.23, -0.5, 0]", "sprites: {size: 2}");
    assert_near(spot.total / (PI * 100), 1, 1e-3);
    assert_near(spot.x, 12.3, 1e-3);
    assert_near(spot.y, -5, 1e-3);
    assert_near(spot.x_variance, 100.0 / 4, 0.05);
}

TEST(a_shape_keeps_its_light_at_any_size_and_position) {
    for (int step = 0; step < 24; step++) {
        char keys[64], draw[64];
        double size = 4 * pow(0.75, step);
        snprintf(keys, sizeof keys, "position: [%g, %g, 0], angle: %d", 0.037 * step, 0.011 * step,
                 17 * step);
        snprintf(draw, sizeof draw, "sprites: {size: %.9g, shape: square}", size);
        assert_near(measure_one_point(keys, draw).total / (100 * size * size), 1, 0.04);
    }
}

TEST(a_streak_is_an_ellipse_that_trails_its_point) {
    // It is 0.4 m wide and 0.4 + 3 m long, and its light leans toward its head by 0.8 * 15 / 17.
    moments streak =
        measure_one_point("velocity: [0, 6, 0]", "streaks: {width: 0.4, seconds: 0.5}");
    assert_near(streak.total / (PI * 17 * 2), 1, 0.01);
    assert_near(streak.x_variance, 4.0 / 4, 0.02);
    assert_near(streak.y, -15 + 0.8 * 15 / 17 * (17 * sqrt(3)) / 12, 0.02);

    moments resting = measure_one_point("velocity: [0, 0, 6]", "streaks: {width: 2}");
    assert_near(resting.x_variance, 25, 0.05);
    assert_near(resting.y_variance, 25, 0.05);
}

TEST(a_sprite_can_face_a_direction) {
    moments tilted = measure_one_point("N: [0, 1.7320508, 1]", "sprites: {size: 4, facing: N}");
    assert_near(tilted.total / (PI * 400), 0.5, 1e-3);
    assert_near(tilted.x_variance, 100, 0.2);
    assert_near(tilted.y_variance, 25, 0.1);
}

// From 1 m up with a fov of 90 degrees, the floor d metres ahead is 50 / d pixels below the centre.
TEST(a_sprite_on_the_floor_is_in_perspective_and_may_pass_the_camera) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        scene_text("camera: {position: [0, 1, 0], target: [0, 1, -1], fov: 90}\n" UNEXPOSED
                   "}\n" ONE_POINT,
                   "position: [0, 0, -4]", "sprites: {size: 6, facing: [0, 1, 0]}"),
        NULL);
    double fade = 4 / (1.5 * 6) - 1.0 / 3;
    for (int below = 7; below < 50; below += 6) {
        double ahead = 50 / (below - 0.5);
        double aside = 0.5 * ahead / 50;
        double falloff = 1 - (pow(ahead - 4, 2) + aside * aside) / 27;
        assert_near(scene_fixture_light(&fixture, 0, -below, 0), fade * 5 / 3 * pow(falloff, 4),
                    1e-4);
    }
    assert_near(scene_fixture_light(&fixture, 0, 20, 0), 0, 0);
    scene_fixture_close(&fixture);
}

#define ALPHA_DISC(name, z, color)                             \
    "  - name: " name "\n"                                     \
    "    emit: [point: {count: 1, position: [0, 0, " z "]}]\n" \
    "    draw: [sprites: {size: 4, shape: disc, blend: alpha, color: " color "}]\n"

TEST(alpha_is_sorted_across_systems_and_dims_light_behind_it) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT_UNEXPOSED "mote: 1\nsystems:\n" ALPHA_DISC("near", "2", "[1, 0, 0, 0.5]") ALPHA_DISC(
            "far", "-2",
            "[0, 1, 0, 0.75]") "  - name: lamp\n"
                               "    emit: [point: {count: 1}]\n"
                               "    draw: [sprites: {size: 4, shape: disc, color: [0, 0, 3]}]\n",
        NULL);
    assert_near(scene_fixture_light(&fixture, 0, 0, 0), 0.5, 1e-5);
    assert_near(scene_fixture_light(&fixture, 0, 0, 1), 0.5 * 0.75, 1e-5);
    assert_near(scene_fixture_light(&fixture, 0, 0, 2), 0.5 * 3, 1e-5);
    assert_near(scene_fixture_light(&fixture, 0, 0, 3), 1 - 0.5 * 0.25, 1e-5);
    scene_fixture_close(&fixture);
}

// The colour carries the id. Half of the points share a depth, and deaths have shuffled the rows.
TEST(cards_run_from_far_to_near_and_then_by_birth) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       FRONT_UNEXPOSED ONE_SYSTEM
                       "    emit: [box: {count: 5000, life: {between: [0.01, 0.2]}}]\n"
                       "    init: [kernel: {code: \"void main() { Cd = vec4(id, 0, 0, 1); P.z *= "
                       "float(id % 2u); }\"}]\n"
                       "    draw: [sprites: {size: 0.5, blend: alpha}]\n",
                       NULL);
    scene_fixture_seek(&fixture, 0.1);
    assert_int_equal(fixture.frame->card_count, run_count(&fixture.run));

    int ties = 0;
    for (int i = 1; i < fixture.frame->card_count; i++) {
        const mote_card_end *far = fixture.frame->cards[i - 1].ends;
        const mote_card_end *near = fixture.frame->cards[i].ends;
        assert_true(9 - far->middle.z >= 9 - near->middle.z);
        if (far->middle.z == near->middle.z) {
            assert_true(far->color.x < near->color.x);
            ties++;
        }
    }
    assert_between(ties, 1000, 1600);
    scene_fixture_close(&fixture);
}

TEST(a_card_fades_out_behind_a_solid) {
    for (int step = 0; step < 6; step++) {
        scene_fixture fixture;
        scene_fixture_open(
            &fixture,
            scene_text(FRONT_UNEXPOSED ONE_SYSTEM
                       "    emit: [point: {count: 1, position: [0, 0, %g]}]\n"
                       "    draw: [sprites: {size: 2, shape: disc, color: [1, 0, 0]}]\n"
                       "  - name: wall\n"
                       "    emit: [point: {count: 1, position: [0, 0, -2]}]\n"
                       "    draw: [meshes: {size: 4, color: [0, 0, 0]}]\n"
                       "",
                       0.3 - 0.3 * step),
            NULL);
        double own =
            scene_fixture_light(&fixture, 0, 0, 0) - scene_fixture_light(&fixture, 15, 0, 0);
        assert_near(own, fmax(fmin(1.3 - 0.3 * step, 1), 0), 1e-3);
        scene_fixture_close(&fixture);
    }
}

// A scene beside a sheet of 2 x 2 frames, each 10 x 6 pixels. Frame k has a red of sRGB 60 (k + 1),
// and only its right half is opaque.
static const char *write_sheet(scratch *folder) {
    uint8_t pixels[12][20][4];
    for (int y = 0; y < 12; y++)
        for (int x = 0; x < 20; x++)
            memcpy(
                pixels[y][x],
                (uint8_t[]){(uint8_t)(60 * (y / 6 * 2 + x / 10 + 1)), 255, 0, x % 10 < 5 ? 0 : 255},
                4);

    scratch_open(folder);
    scratch_write_image(folder, "sheet.png", (mote_image){20, 12, MOTE_PIXEL_RGBA8, pixels});
    return scratch_path(folder, "scene.yaml");
}

static double red_of_frame(int frame) {
    return pow((60.0 * (frame + 1) / 255 + 0.055) / 1.055, 2.4);
}

#define SHEET "sprites: {size: 3, texture: sheet.png, frames: [2, 2]"

TEST(a_texture_keeps_its_shape_and_turns_anticlockwise) {
    scratch folder;
    const char *path = write_sheet(&folder);
    moments level =
        measure_scene(scene_text(FRONT_UNEXPOSED ONE_POINT, "life: 1", SHEET "}"), path);
    assert_near(level.total / (25 * 30 * red_of_frame(0)), 1, 0.01);
    assert_near(level.x, 12.5, 0.2);
    assert_near(level.y, 0, 0.01);

    moments turned =
        measure_scene(scene_text(FRONT_UNEXPOSED ONE_POINT, "life: 1, angle: 30", SHEET "}"), path);
    assert_near(turned.x, level.x * cos(PI / 6), 0.05);
    assert_near(turned.y, level.x * sin(PI / 6), 0.05);
    scratch_close(&folder);
}

TEST(a_texture_may_be_brighter_than_white) {
    // One pixel of (32, 4, 0.5): three mantissas and their exponent.
    static const char hdr[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x10\x02\x86";
    scratch folder;
    scratch_open(&folder);
    scratch_write_bytes(&folder, "glow.hdr", hdr, sizeof hdr - 1);

    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       scene_text(FRONT_UNEXPOSED ONE_POINT, "life: 1",
                                  "sprites: {size: 4, texture: glow.hdr, blend: alpha}"),
                       scratch_path(&folder, "scene.yaml"));
    const double expected[] = {32, 4, 0.5, 1};
    for (int channel = 0; channel < 4; channel++)
        assert_near(scene_fixture_light(&fixture, 0, 0, channel), expected[channel], 1e-3);
    scene_fixture_close(&fixture);
    scratch_close(&folder);
}

TEST(a_flipbook_plays_over_a_life_or_loops_or_follows_an_attribute) {
    static const struct {
        const char *keys, *draw;
        double time, frame;
    } cases[] = {
        {"life: 1.5", SHEET "}", 0.5, 1},
        {"life: 1.5", SHEET "}", 1.125, 2.25},
        {"mass: 1", SHEET ", fps: 10}", 0.75, 3.5},
        {"frame: -2", SHEET "}", 0, 2},
    };

    scratch folder;
    const char *path = write_sheet(&folder);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture,
                           scene_text(FRONT_UNEXPOSED ONE_POINT "%s", cases[i].keys, cases[i].draw,
                                      i == 3 ? "    attributes: {frame: float}\n" : ""),
                           path);
        scene_fixture_seek(&fixture, cases[i].time);

        int frame = (int)cases[i].frame;
        double later = cases[i].frame - frame;
        assert_near(scene_fixture_light(&fixture, 12, 0, 0),
                    (1 - later) * red_of_frame(frame) + later * red_of_frame((frame + 1) % 4),
                    1e-3);
        scene_fixture_close(&fixture);
    }
    scratch_close(&folder);
}

TEST(shuffled_points_take_all_frames_evenly) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       FRONT_UNEXPOSED ONE_SYSTEM
                       "    emit: [box: {count: 4000}]\n"
                       "    draw: [sprites: {size: 0.1, shape: smoke}]\n",
                       NULL);
    int counts[8] = {0};
    assert_int_equal(fixture.frame->textures[0].frames, 8);
    for (int i = 0; i < fixture.frame->card_count; i++)
        counts[(int)fixture.frame->cards[i].frame]++;
    for (int i = 0; i < 8; i++)
        assert_near(counts[i], 500, 4 * 21);
    scene_fixture_close(&fixture);
}

// A cube of 2 m, lit from +x, holds n splats that each shade alpha * 0.6 * pi r^2. One system holds
// those that cast most of the shadow, and the other a few that it is measured at.
TEST(light_falls_through_a_volume_as_beer_and_lambert_say) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT "}\n" UNEXPOSED
              ", light: {from: [1, 0, 0], color: [1, 1, 1], ambient: [0, 0, 0]}}\n" ONE_SYSTEM
              "    emit: [box: {count: 100000, size: [2, 2, 2], color: [0, 0, 0, 0.02]}]\n"
              "    draw: [volume: {size: 0.1}]\n"
              "  - name: probes\n"
              "    emit: [point: {count: 9, position: \"vec3(1.6 - 0.4 * float(id), 0.2, 0.1)\"}]\n"
              "    draw: [volume: {size: 1, color: [1, 1, 1, 1e-5]}]\n",
        NULL);
    double per_metre = 100000 / 8.0 * 0.02 * 0.6 * PI * 0.05 * 0.05;

    int probes = 0;
    for (const mote_card *card = fixture.frame->cards;
         card < fixture.frame->cards + fixture.frame->card_count; card++) {
        if (card->ends[0].color.x == 0)
            continue;

        double crossed =
            fmax(fmin(1 - (card->ends[0].middle.x + card->ends[1].middle.x) / 2, 2), 0);
        double depth = -log(card->ends[0].color.x / card->ends[0].color.w / 0.7);
        assert_near(depth, per_metre * crossed, 0.1 * per_metre * crossed + 0.005);
        probes++;
    }
    assert_int_equal(probes, 9);
    scene_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soft_spot_has_the_light_and_spread_of_a_disc),
        cmocka_unit_test(a_shape_keeps_its_light_at_any_size_and_position),
        cmocka_unit_test(a_streak_is_an_ellipse_that_trails_its_point),
        cmocka_unit_test(a_sprite_can_face_a_direction),
        cmocka_unit_test(a_sprite_on_the_floor_is_in_perspective_and_may_pass_the_camera),
        cmocka_unit_test(alpha_is_sorted_across_systems_and_dims_light_behind_it),
        cmocka_unit_test(cards_run_from_far_to_near_and_then_by_birth),
        cmocka_unit_test(a_card_fades_out_behind_a_solid),
        cmocka_unit_test(a_texture_keeps_its_shape_and_turns_anticlockwise),
        cmocka_unit_test(a_texture_may_be_brighter_than_white),
        cmocka_unit_test(a_flipbook_plays_over_a_life_or_loops_or_follows_an_attribute),
        cmocka_unit_test(shuffled_points_take_all_frames_evenly),
        cmocka_unit_test(light_falls_through_a_volume_as_beer_and_lambert_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
