// The scene's camera: how it moves, and what its shutter and its lens do.
#include "scene_fixture.h"

#define DRIFTING                                                                          \
    ONE_SYSTEM "    emit: [point: {count: 2, velocity: [0, 3, 0]}]\n"                     \
               "    init: [kernel: {code: \"void main() { P.x = 2.0 * float(id); }\"}]\n" \
               "    draw: [sprites: {size: 0.1}]\n"

static mote_camera camera_at(const char *keys, double time) {
    scene_fixture fixture;
    scene_fixture_open(&fixture, scene_text(DRIFTING UNEXPOSED "}\ncamera: {%s}\n", keys), NULL);
    scene_fixture_seek(&fixture, time);
    mote_camera camera = fixture.frame->camera;
    scene_fixture_close(&fixture);
    return camera;
}

TEST(keys_are_joined_by_lines_and_held_beyond_their_ends) {
    const char *keys = "position: {keys: [[1, [0, 0, 9]], [2, [4, 0, 9]], [2, [8, 0, 9]]]}, "
                       "target: [0, 0, 0], fov: {keys: [[0, 20], [2, 40]]}";
    assert_near(camera_at(keys, 0.5).position.x, 0, 0);
    assert_near(camera_at(keys, 1.255).position.x, 1.02, 1e-5); // between two steps
    assert_near(camera_at(keys, 3).position.x, 8, 0);
    assert_near(camera_at(keys, 0.5).fov, 25, 1e-5);
}

TEST(an_orbit_turns_anticlockwise_about_the_target) {
    mote_camera camera = camera_at("position: [1, 2, 5], target: [1, 0, 0], orbit: 15", 2);
    assert_near(camera.position.x, 1 + 5 * sin(PI / 6), 1e-5);
    assert_near(camera.position.y, 2, 1e-5);
    assert_near(camera.position.z, 5 * cos(PI / 6), 1e-5);
}

TEST(a_camera_follows_the_centre_of_a_system) {
    mote_camera camera = camera_at("position: [0, 1, 5], follow: s", 2);
    assert_near(camera.target.x, 1, 1e-5);
    assert_near(camera.target.y, 6, 1e-4);
    assert_near(camera.position.y, 7, 1e-4);

    // The automatic distance fits the 2 m between the points, and not their path.
    camera = camera_at("follow: s", 1);
    assert_near(camera.target.y, 3, 1e-4);
    assert_between(mote_vec3_distance(camera.position, camera.target), 3, 5);
}

#define BLURRED(camera, render, keys, draw)                                                      \
    FRONT camera "}\n" UNEXPOSED render "}\n" ONE_SYSTEM                                         \
                 "    emit: [point: {count: 1, color: \"#ffffff\", " keys "}]\n    draw: [" draw \
                 "]\n"

// Flat light, so that a cube's face has a red of 1.
#define EVEN ", light: {from: [0, 0, 1], color: [0, 0, 0], ambient: [1, 1, 1]}"

// A flat square of 10 pixels, at a depth.
#define QUAD(camera, render, z)                                                   \
    FRONT camera "}\n" UNEXPOSED render EVEN "}\n" ONE_SYSTEM                     \
                 "    emit: [cloth: {position: [-0.5, 0.5, " z                    \
                 "], across: [1, 0, 0], down: [0, -1, 0], color: \"#ffffff\"}]\n" \
                 "    draw: [surface: {roughness: 1}]\n"

// A path of 30 pixels adds a variance of 30^2 / 12, and no light.
TEST(motion_blur_spreads_light_along_the_path) {
    moments spot = measure_scene(
        BLURRED("", ", motion_blur: 0.5", "velocity: [6, 0, 0]", "sprites: {size: 1}"), NULL);
    assert_near(spot.total / (PI * 25), 1, 2e-3);
    assert_near(spot.x, 0, 0.01);
    assert_near(spot.x_variance, 25.0 / 4 + 75, 0.2);
    assert_near(spot.y_variance, 25.0 / 4, 0.05);

    moments cube = measure_scene(BLURRED("", ", motion_blur: 0.5" EVEN,
                                         "position: [0.001, 0, 0], velocity: [6, 0, 0]",
                                         "meshes: {size: 1, roughness: 1}"),
                                 NULL);
    assert_near(cube.total, 100, 0.5);
    assert_near(cube.x_variance, 100.0 / 12 + 75, 0.5);
    assert_near(cube.y_variance, 100.0 / 12, 0.2);
}

TEST(motion_blur_goes_by_motion_against_the_camera) {
    moments followed = measure_scene(
        BLURRED(", follow: s", ", motion_blur: 0.5", "velocity: [6, 0, 0]", "sprites: {size: 1}"),
        NULL);
    assert_near(followed.x_variance, 25.0 / 4, 0.05);

    // In the shutter time, a point 5 m before the target of an orbit crosses 5 sin 20 degrees.
    double path = 50 * sin(PI / 9);
    moments spot = measure_scene(
        BLURRED(", orbit: 40", ", motion_blur: 0.5", "position: [0, 0, 5]", "sprites: {size: 1}"),
        NULL);
    assert_near(spot.x_variance, 25.0 / 4 + path * path / 12, 0.2);

    moments quad = measure_scene(QUAD(", orbit: 40", ", motion_blur: 0.5", "5"), NULL);
    assert_near(quad.x_variance, 100.0 / 12 + path * path / 12, 0.5);
}

// The camera jumps by 30 m, and then pans at 6 m/s: 30 pixels in the shutter time.
TEST(motion_blur_does_not_cross_a_cut) {
    static const char *const jumps[] = {"1", "0.999", "0.96"}; // when the jump starts
    for (int i = 0; i < 2 * COUNT_OF(jumps); i++) {
        scene_fixture fixture;
        scene_fixture_open(
            &fixture,
            scene_text(
                "camera: {projection: orthographic, height: 10,\n"
                "  position: {keys: [[%s, [30, 0, 9]], [1, [0, 0, 9]], [2, [6, 0, 9]]]},\n"
                "  target: {keys: [[%s, [30, 0, 0]], [1, [0, 0, 0]], [2, [6, 0, 0]]]}}\n" UNEXPOSED
                ", motion_blur: 0.5" EVEN "}\n" ONE_SYSTEM
                "    emit: [point: {count: 1, position: [0.001, 0, 0], color: [1, 1, 1]}]\n"
                "    draw: [%s: {size: 1}]\n",
                jumps[i / 2], jumps[i / 2], i % 2 ? "meshes" : "sprites"),
            NULL);
        for (int tenths = 10; tenths < 12; tenths++) {
            scene_fixture_seek(&fixture, tenths / 10.0);
            assert_near(sprite_fixture_measure(&fixture.base).x_variance,
                        (i % 2 ? 100.0 / 12 : 25.0 / 4) + 75, 0.6);
        }
        scene_fixture_close(&fixture);
    }
}

// Focused at 6 m, a lens of 4 m blurs what is 9 m away by a disc of radius 1 m, or 10 pixels.
TEST(a_lens_spreads_what_is_out_of_focus_over_a_disc) {
    moments spot = measure_scene(
        BLURRED(", aperture: 4, focus: 6", "", "mass: 1", "sprites: {size: 1}"), NULL);
    assert_near(spot.total / (PI * 25), 1, 2e-3);
    assert_near(spot.x_variance, 25.0 / 4 + 25, 0.1);

    moments disc = measure_scene(
        BLURRED(", aperture: 4, focus: 6", "", "mass: 1", "sprites: {size: 1, shape: disc}"), NULL);
    assert_near(disc.total / (PI * 25), 0.98 * 0.98, 0.03);

    moments quad = measure_scene(QUAD(", aperture: 4, focus: 6", "", "0"), NULL);
    assert_near(quad.total, 100, 0.5);
    assert_near((quad.x_variance + quad.y_variance) / 2, 100.0 / 12 + 25, 0.5);
    assert_near(hypot(quad.x, quad.y), 0, 0.5);

    moments sharp =
        measure_scene(BLURRED(", aperture: 4", "", "mass: 1", "sprites: {size: 1}"), NULL);
    assert_near(sharp.x_variance, 25.0 / 4, 0.05);
}

// The cube is 4 pixels wide and its path is 88, so 16 sharp copies would not even touch.
TEST(a_fast_solid_blurs_to_an_even_streak) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        BLURRED("", ", motion_blur: 0.5" EVEN, "velocity: [17.6, 0, 0]", "meshes: {size: 0.4}"),
        NULL);
    for (int x = -38; x < 38; x++) {
        assert_near(scene_fixture_light(&fixture, x, 0, 3) / (4.0 / 88), 1, 0.1);
        assert_near(scene_fixture_light(&fixture, x, 3, 3), 0, 0);
    }
    scene_fixture_close(&fixture);
}

// The square of 10 pixels spreads over a disc with a radius of 30. A sharp copy's edge would be a
// step of 1/16.
TEST(a_solid_far_out_of_focus_blurs_without_steps) {
    scene_fixture fixture;
    scene_fixture_open(&fixture, QUAD(", aperture: 12, focus: 6", "", "0"), NULL);
    const double even = 100 / (PI * 900);
    for (int x = -15; x < 15; x++) {
        for (int y = -15; y < 15; y++) {
            double here = scene_fixture_light(&fixture, x, y, 3);
            assert_near(here / even, 1, 0.5);
            assert_near(scene_fixture_light(&fixture, x + 1, y, 3), here, 0.25 / 16);
        }
    }
    scene_fixture_close(&fixture);
}

TEST(a_lens_spreads_dots_alike) {
    sprite_fixture fixture;
    sprite_fixture_open(&fixture, SIDE, SIDE, 1, MOTE_SIMD_BEST);
    fixture.camera.aperture = 20;
    fixture.camera.focus = 5;
    sprite_fixture_draw_one(&fixture, mote_vec3_make(0, 0, 0), 10, mote_vec3_make(1, 1, 1));

    moments dot = sprite_fixture_measure(&fixture);
    assert_near(dot.total / (PI * 25), 1, 5e-3);
    assert_near(dot.x_variance, 25.0 / 4 + 25, 0.5);
    sprite_fixture_close(&fixture);
}

TEST(motion_blur_does_not_cross_a_jump_in_an_expression_or_a_parameter) {
    static const char *const jumps[] = {"30.0 * (1.0 - step(1.0, time))", "shot"};
    for (int i = 0; i < COUNT_OF(jumps); i++) {
        scene_fixture fixture;
        scene_fixture_open(
            &fixture,
            scene_text("parameters: {shot: {keys: [[1, 30], [1, 0]]}, x: '%s + 6.0 * time - 6.0 + "
                       "0.0 * shot'}\n"
                       "camera: {projection: orthographic, height: 10, position: [x, 0, 9],\n"
                       "  target: [x, 0, 0]}\n" UNEXPOSED ", motion_blur: 0.5" EVEN "}\n" ONE_SYSTEM
                       "    emit: [point: {count: 1, position: [0.001, 0, 0], color: [1, 1, 1]}]\n"
                       "    draw: [sprites: {size: 1}]\n",
                       jumps[i]),
            NULL);
        scene_fixture_seek(&fixture, 1.1);
        assert_near(sprite_fixture_measure(&fixture.base).x_variance, 25.0 / 4 + 75, 0.6);
        scene_fixture_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_joined_by_lines_and_held_beyond_their_ends),
        cmocka_unit_test(an_orbit_turns_anticlockwise_about_the_target),
        cmocka_unit_test(a_camera_follows_the_centre_of_a_system),
        cmocka_unit_test(motion_blur_spreads_light_along_the_path),
        cmocka_unit_test(motion_blur_goes_by_motion_against_the_camera),
        cmocka_unit_test(motion_blur_does_not_cross_a_cut),
        cmocka_unit_test(a_lens_spreads_what_is_out_of_focus_over_a_disc),
        cmocka_unit_test(a_fast_solid_blurs_to_an_even_streak),
        cmocka_unit_test(a_solid_far_out_of_focus_blurs_without_steps),
        cmocka_unit_test(a_lens_spreads_dots_alike),
        cmocka_unit_test(motion_blur_does_not_cross_a_jump_in_an_expression_or_a_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
