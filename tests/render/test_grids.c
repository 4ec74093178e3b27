// Grids drawn as images and volumes: their colours, their optics, and their order among the rest.
#include "scene_fixture.h"

#include "mote/render.h"

#define GRID(cells, size, code, draw)                       \
    "  - name: g\n    grid: {cells: " cells ", size: " size \
    "}\n    attributes: {density: float}\n"                 \
    "    init: [kernel: {code: 'void main() { " code " }'}]\n    draw: [" draw "]\n"
#define RAMP(draw) GRID("[8, 4]", "[8, 4]", "density = P.x;", draw)
#define BLOCK(draw) GRID("[8, 8, 16]", "[4, 4, 4]", "density = 1.0;", "volume: {fade: 0, " draw "}")
#define POINT(name, at, draw) \
    "  - {name: " name ", emit: [point: {count: 1, position: " at "}], draw: [" draw "]}\n"
#define RED_SQUARE "sprites: {size: 1, shape: square, color: [1, 0, 0]}"

#define SCENE "mote: 1\n" FRONT_UNEXPOSED "systems:\n"
#define LIT(light) "mote: 1\n" FRONT "}\n" UNEXPOSED ", light: {" light "}}\nsystems:\n"

// A picture of 40 x 20 pixels. The caller frees it.
static uint8_t *render(const char *text, const run_setup *setup) {
    running run;
    mote_error error;
    run_open(&run, text, setup);
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 40;
    desc.height = 20;
    desc.seconds = 0.1;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);

    long allocations = run.recorder.allocations;
    const mote_image *image = mote_render(renderer, run.sim, &error);
    require_ok(image, error);
    assert_int_equal(run.recorder.allocations, allocations);

    uint8_t *pixels = memcpy(test_malloc(40 * 20 * 3), image->pixels, 40 * 20 * 3);
    mote_renderer_destroy(renderer);
    run_close(&run);
    return pixels;
}

TEST(an_image_maps_its_range_through_its_gradient) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture, SCENE RAMP("image: {range: [-2, 2], gradient: [[0, 0, 1], [1, 0, 0]]}"), NULL);
    for (int right = -38; right < 38; right++) {
        double share = fmin(fmax(((right + 0.5) / 10 + 2) / 4, 0), 1);
        assert_near(scene_fixture_light(&fixture, right, 11, 0), share, 0.008);
        assert_near(scene_fixture_light(&fixture, right, 11, 2), 1 - share, 0.008);
    }
    assert_near(scene_fixture_light(&fixture, 0, 18, 3), 1, 1e-5);
    assert_near(scene_fixture_light(&fixture, 0, 21, 3), 0, 0);
    scene_fixture_close(&fixture);
}

TEST(an_image_finer_than_the_pixels_shows_its_mean) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       SCENE GRID("[160, 160]", "[4, 4]",
                                  "density = float(cellIndex().x % 4 == 0);",
                                  "image: {range: [0, 1], gradient: [[0, 0, 0], [1, 1, 1]]}"),
                       NULL);
    for (int right = -15; right < 15; right++)
        assert_near(scene_fixture_light(&fixture, right, 3, 0), 0.25, 0.001);
    scene_fixture_close(&fixture);
}

TEST(a_slice_shows_its_own_cells_and_hides_what_is_behind_it) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       SCENE GRID("[2, 2, 4]", "[8, 8, 4]", "Cd = vec4(0.0, P.z, 0.0, 1.0);",
                                  "image: {slice: {z: 1.2}}")
                           POINT("behind", "[-2, 0, 0]", RED_SQUARE)
                               POINT("on", "[2, 0, 1.5]", RED_SQUARE),
                       NULL);
    assert_near(scene_fixture_light(&fixture, -20, 0, 1), 1.5, 1e-4);
    assert_near(scene_fixture_light(&fixture, -20, 0, 0), 0, 0);
    assert_near(scene_fixture_light(&fixture, 20, 0, 0), 1, 1e-3);
    scene_fixture_close(&fixture);
}

// The sprites are 10 cm from the image, and much nearer than its far corner.
TEST(from_the_side_a_translucent_image_covers_just_what_is_behind_it) {
    for (int i = 0; i < 6; i++) {
        double side = i < 3 ? 1 : -1, z = 0.1 * (i % 3 - 1);
        scene_fixture fixture;
        scene_fixture_open(
            &fixture,
            scene_text("mote: 1\ncamera: {position: [6, 0, %g], target: [0, 0, 0]}\n" UNEXPOSED
                       "}\nsystems:\n" RAMP("image: {color: [0, 0, 0, 0.75]}")
                           POINT("p", "[0, 0, %g]", RED_SQUARE),
                       6 * side, z),
            NULL);
        assert_near(scene_fixture_light(&fixture, 0, 0, 0), z * side < 0 ? 0.25 : 1, 1e-3);
        scene_fixture_close(&fixture);
    }
}

// 0.92 of the linear colours, in sRGB.
TEST(by_default_an_image_fills_the_picture_with_its_own_colours) {
    uint8_t *pixels =
        render("mote: 1\nsystems:\n" RAMP("image: {gradient: ['#202020', '#f0f0f0']}"), NULL);
    assert_near(pixels[3 * (1 * 40 + 1)], 30.5, 1.5);
    assert_near(pixels[3 * (18 * 40 + 38)], 231.5, 2.5);
    test_free(pixels);
}

// Beer and Lambert: light L from each metre of a depth d gives L (1 - exp(-k d)) / k.
TEST(a_volume_absorbs_and_emits_by_the_formula) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        SCENE BLOCK("extinction: 0.5, color: [0, 0, 0], emission: density, range: [0, 1], "
                    "gradient: [[0, 1, 0]], glow: 3") POINT("inside", "[-1, 0, 1]", RED_SQUARE)
            POINT("behind", "[1, 0, -3]", RED_SQUARE)
                POINT("cube", "[0, 1.2, -0.4]", "meshes: {size: 1, color: [0, 0, 0]}"),
        NULL);
    assert_near(scene_fixture_light(&fixture, 0, -12, 3), 1 - exp(-2), 1e-3);
    assert_near(scene_fixture_light(&fixture, 0, -12, 1), 6 * (1 - exp(-2)), 5e-3);
    assert_near(scene_fixture_light(&fixture, -10, 0, 0), exp(-0.5), 1e-3);
    assert_near(scene_fixture_light(&fixture, 10, 0, 0), exp(-2), 1e-3);
    assert_near(scene_fixture_light(&fixture, 0, 12, 1), 6 * (1 - exp(-0.5 * 1.9)), 0.02);
    assert_near(scene_fixture_light(&fixture, 22, 0, 3), 0, 0);
    scene_fixture_close(&fixture);
}

TEST(a_ray_in_perspective_gathers_its_own_length_even_from_inside) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        "mote: 1\ncamera: {position: [0, 0, 0.5], target: [0, 0, 0], fov: 70}\nsystems:\n" BLOCK(
            "extinction: 0.4"),
        NULL);
    double slope = 30.5 / 50 * tan(35 * PI / 180);
    assert_near(scene_fixture_light(&fixture, 30, 30, 3),
                1 - exp(-0.4 * 2.5 * sqrt(1 + 2 * slope * slope)), 2e-3);
    scene_fixture_close(&fixture);
}

TEST(a_volume_shadows_itself) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       LIT("from: [1, 0, 0], color: [1, 1, 1], ambient: [0, 0, 0]")
                           BLOCK("extinction: 0.5, color: [1, 1, 1]"),
                       NULL);
    for (int right = -13; right <= 12; right += 5) {
        double shadow = exp(-0.5 * (2 - (right + 0.5) / 10));
        assert_near(scene_fixture_light(&fixture, right, 0, 0) / (0.7 * (1 - exp(-2)) * shadow), 1,
                    0.18);
    }
    scene_fixture_close(&fixture);
}

#define BALL(scale)                                                                \
    "mote: 1\nsystems:\n" GRID("[9, 8, 7]", "[4, 4, 4]",                           \
                               "density = " scale " * max(1.5 - length(P), 0.0);", \
                               "volume: {emission: density}")

TEST(a_volume_looks_the_same_in_any_unit_and_on_any_threads) {
    uint8_t *expected = render(BALL("1.0"), &(run_setup){.simd = MOTE_SIMD_SCALAR});
    uint8_t *threaded = render(BALL("1.0"), &(run_setup){.threads = 3});
    uint8_t *denser = render(BALL("1024.0"), NULL);
    assert_between(expected[3 * (10 * 40 + 20)], 150, 255);
    assert_between(expected[3 * (10 * 40 + 5)], 0, 40);
    assert_memory_equal(expected, threaded, 40 * 20 * 3);
    assert_memory_equal(expected, denser, 40 * 20 * 3);
    test_free(expected);
    test_free(threaded);
    test_free(denser);
}

TEST(a_renderers_choices_give_the_same_picture) {
    const char *text = "mote: 1\n"
                       "camera: {position: [2, 3, 9], target: [0, 0, 0]}\nsystems:\n" GRID(
                           "[5, 5, 5]", "[4, 4, 4]", "density = 2.0 - length(P);",
                           "volume: {emission: density}, image");
    running run;
    run_open(&run, text, NULL);
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 8;
    desc.seconds = 0.1;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, NULL);

    run_setup chosen = {0};
    int count = 0;
    for (int i = 0; mote_renderer_choice(renderer, i); i++)
        if (mote_renderer_choice(renderer, i)[0] == 'g' && count++ < COUNT_OF(chosen.settings))
            chosen.settings[count - 1] = mote_renderer_choice(renderer, i);
    assert_int_equal(count, 4);

    uint8_t *expected = render(text, NULL), *found = render(text, &chosen);
    assert_memory_equal(expected, found, 40 * 20 * 3);
    test_free(expected);
    test_free(found);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

TEST(a_local_grid_moves_and_turns_with_its_sim) {
    const char *const scenes[] = {
        SCENE GRID("[4, 4]", "[4, 1]", "density = 1.0;", "image") "    space: local\n",
        SCENE GRID("[4, 4, 4]", "[4, 1, 1]", "density = 1.0;",
                   "volume: {extinction: 99, fade: 0}") "    space: local\n"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture, scenes[i], NULL);
        mote_quat quarter = mote_quat_from_axis_angle(mote_vec3_make(0, 0, 1), (float)PI / 2);
        require(mote_sim_teleport(fixture.run.sim, mote_vec3_make(3, 0, 0), quarter, NULL));
        scene_fixture_seek(&fixture, 0);
        assert_near(scene_fixture_light(&fixture, 30, 17, 3), 1, 1e-3);
        assert_near(scene_fixture_light(&fixture, 17, 0, 3), 0, 0);
        scene_fixture_close(&fixture);
    }
}

TEST(an_error_names_its_cause) {
    const char *const cases[][2] = {
        {SCENE POINT("p", "[0, 0, 0]", "image"), "only a system with a `grid`"},
        {SCENE RAMP("volume"), "draw it as an `image`"},
        {SCENE RAMP("image: {attribute: ink}"), "no attribute \"ink\""},
        {SCENE RAMP("image: {range: [1, 1]}"), "must differ"},
        {SCENE RAMP("image: {slice: {z: 0}}"), "only a 3D grid"},
        {SCENE BLOCK("emission: vel"), "that is a float"},
        {SCENE BLOCK("glow: 2"), "needs an `emission`"},
        {SCENE BLOCK("size: 2"), "no key \"size\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(scene_error(cases[i][0], NULL).message, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_maps_its_range_through_its_gradient),
        cmocka_unit_test(an_image_finer_than_the_pixels_shows_its_mean),
        cmocka_unit_test(a_slice_shows_its_own_cells_and_hides_what_is_behind_it),
        cmocka_unit_test(from_the_side_a_translucent_image_covers_just_what_is_behind_it),
        cmocka_unit_test(by_default_an_image_fills_the_picture_with_its_own_colours),
        cmocka_unit_test(a_volume_absorbs_and_emits_by_the_formula),
        cmocka_unit_test(a_ray_in_perspective_gathers_its_own_length_even_from_inside),
        cmocka_unit_test(a_volume_shadows_itself),
        cmocka_unit_test(a_volume_looks_the_same_in_any_unit_and_on_any_threads),
        cmocka_unit_test(a_renderers_choices_give_the_same_picture),
        cmocka_unit_test(a_local_grid_moves_and_turns_with_its_sim),
        cmocka_unit_test(an_error_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
