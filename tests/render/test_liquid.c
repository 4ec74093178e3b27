// The `liquid` layer in the software renderer, measured in linear light.
#include "render/drawing.h"
#include "support/scenes.h"

#include <math.h>

#define SIDE 96 // pixels, and as many twentieths of a metre

// A slab, 3.2 m square, that faces the camera.
#define SLAB_OF(thickness, keys)                                                        \
    ONE_SYSTEM "    emit: [lattice: {size: [3.2, 3.2, " thickness "], spacing: 0.1}]\n" \
               "    draw: [liquid: {size: 0.1, " keys "}]\n"
#define SLAB SLAB_OF("1.6", "color: [0.25, 0.5, 1], clarity: 1.6")

#define FROM(position) \
    "camera: {position: " position ", target: [0, 0, 0], projection: orthographic, height: 4.8}\n"
#define FRONT FROM("[0, 0, 9]")
#define IN_THE_DARK(background)                                     \
    "render: {exposure: 1, bloom: 0, background: " background ",\n" \
    "         light: {color: '#000000', ambient: '#000000'}}\n"

// Of water, from the Fresnel equations.
#define REFLECTED_HEAD_ON 0.0204
#define REFLECTED_AT_60 0.0597

typedef struct picture {
    float pixels[SIDE][SIDE][4];
} picture;

static picture drawn, other;

static void draw(picture *result, const char *scene, const run_setup *setup) {
    running run;
    mote_error error;
    run_open(&run, scene, setup);
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = SIDE;
    desc.seconds = 0;

    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);
    const mote_passes *passes = mote_render_passes(renderer, run.sim, 0, 60, &error);
    require_ok(passes, error);
    memcpy(result, passes->color.pixels, sizeof *result);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

static const float *middle(const picture *of) {
    return of->pixels[SIDE / 2][SIDE / 2];
}

TEST(light_falls_off_with_thickness_by_the_beer_lambert_law) {
    static const double passed[3] = {0.125, 0.25, 0.5}; // by 1.6 m
    draw(&drawn, SLAB FRONT IN_THE_DARK("'#ffffff'"), NULL);
    draw(&other,
         SLAB_OF("0.8", "color: [0.25, 0.5, 1], clarity: 1.6") FRONT IN_THE_DARK("'#ffffff'"),
         NULL);
    for (int k = 0; k < 3; k++) {
        assert_near(middle(&drawn)[k], (1 - REFLECTED_HEAD_ON) * passed[k], 0.005);
        assert_near(middle(&other)[k], (1 - REFLECTED_HEAD_ON) * sqrt(passed[k]), 0.01);
        assert_near(drawn.pixels[10][SIDE / 2][k], 1, 0);
    }
}

// A clear liquid hides only as much as it reflects, so its alpha measures its normal.
TEST(a_flat_surface_reflects_by_the_fresnel_equations) {
#define CLEAR SLAB_OF("0.8", "color: '#ffffff', clarity: 1e5")
    draw(&drawn, CLEAR FRONT IN_THE_DARK("transparent"), NULL);
    draw(&other, CLEAR FROM("[8.66, 0, 5]") IN_THE_DARK("transparent"), NULL);

    // 0.002 is half a degree.
    for (int y = SIDE / 2 - 12; y < SIDE / 2 + 12; y++) {
        assert_near(drawn.pixels[y][y][3], REFLECTED_HEAD_ON, 0.0002);
        assert_near(other.pixels[y][SIDE / 2 - 7][3], REFLECTED_AT_60, 0.002);
    }
}

TEST(the_outline_is_straight_and_where_the_volume_ends) {
    draw(&drawn, SLAB_OF("0.8", "clarity: 1e-4") FRONT IN_THE_DARK("transparent"), NULL);
    for (int y = SIDE / 2 - 24; y < SIDE / 2 + 24; y++) {
        double width = 0;
        for (int x = 0; x < SIDE; x++)
            width += drawn.pixels[y][x][3];
        assert_near(width, 64, 1);
    }
}

#define THING(z, draw)                                                          \
    "  - name: thing\n    emit: [point: {count: 1, position: [0, 0, " z "]}]\n" \
    "    draw: [" draw "]\n"

TEST(it_tints_the_sprites_behind_it_and_not_those_in_front) {
    static const char *const blends[] = {"add", "alpha"};
    for (int i = 0; i < 2; i++) {
#define SPRITE_AT(z) SLAB THING(z, "sprites: {size: 1, color: '#ffffff', blend: %s}")
        draw(&drawn, scene_text(SPRITE_AT("-3") FRONT IN_THE_DARK("'#000000'"), blends[i]), NULL);
        draw(&other, scene_text(SPRITE_AT("3") FRONT IN_THE_DARK("'#000000'"), blends[i]), NULL);
        assert_between(middle(&other)[0], 0.5, 2);
        assert_near(middle(&other)[0], middle(&other)[2], 1e-3);
        assert_near(middle(&drawn)[0] / middle(&other)[0], 0.125 * (1 - REFLECTED_HEAD_ON), 0.005);
        assert_near(middle(&drawn)[2] / middle(&other)[2], 0.5 * (1 - REFLECTED_HEAD_ON), 0.005);
    }
}

// What the liquid scatters and reflects is the same over a black cube as over a white one.
static double red_from_cube(double front) {
#define CUBE                                                 \
    SLAB THING("%g", "meshes: {size: 1, color: '%s'}") FRONT \
        "render: {exposure: 1, bloom: 0, light: {shadows: false}}"
    draw(&drawn, scene_text(CUBE, front - 0.5, "#ffffff"), NULL);
    draw(&other, scene_text(CUBE, front - 0.5, "#000000"), NULL);
    return middle(&drawn)[0] - middle(&other)[0];
}

TEST(a_solid_is_tinted_by_as_much_as_lies_in_front_of_it) {
    double dry = red_from_cube(2);
    assert_between(dry, 0.1, 2);
    assert_near(red_from_cube(0) / dry, sqrt(0.125), 0.03);
    assert_near(red_from_cube(-2) / dry, 0.125, 0.02);
}

// The light comes from the left, so the shadow falls on the wall to the right of the slab.
TEST(its_shadow_has_its_colour) {
    draw(&drawn,
         SLAB THING("-50.8", "meshes: {size: 100, color: '#ffffff', roughness: 1}") FRONT
         "render: {exposure: 1, bloom: 0, light: {from: [-1, 0, 1], color: [1, 1, 1], ambient: [0, "
         "0, 0]}}",
         NULL);
    const float *shaded = drawn.pixels[SIDE / 2][SIDE - 12], *lit = drawn.pixels[SIDE / 2][8];
    assert_between(lit[0] / lit[2], 0.9, 1);
    assert_between(shaded[2] / lit[2], 0.5, 0.8);
    assert_between(shaded[0] / shaded[2], 0.25, 0.6);
}

TEST(what_glows_lights_it) {
#define BESIDE_A_GLOW                                                                          \
    SLAB THING("9.5", "sprites: {size: 1, color: [0, 400, 0], light: %d}") FRONT               \
        "render: {exposure: 1, bloom: 0, background: '#000000', light: {ambient: [0, 0, 0]}, " \
        "lights: []}"
    draw(&drawn, scene_text(BESIDE_A_GLOW, 1), NULL);
    draw(&other, scene_text(BESIDE_A_GLOW, 0), NULL);
    assert_between(drawn.pixels[30][30][1], 0.1, 2);
    assert_near(drawn.pixels[30][30][2], 0, 0);
    assert_near(other.pixels[30][30][1], 0, 0);
}

#define SPLASH                                                                          \
    ONE_SYSTEM "    attributes: {density: float}\n"                                     \
               "    emit: [sphere: {radius: 1.5, count: 3000, speed: 4, spread: 180,\n" \
               "                    density: {between: [0.2, 1]}}]\n"                   \
               "    draw: [liquid: {size: 0.17}, sprites: {size: 0.02}]\n"              \
               "camera: {position: [1, 2, 3], target: [0, 0, 0]}\n"

TEST(the_bits_are_the_same_on_any_threads_and_instruction_set) {
    draw(&drawn, SPLASH, NULL);
    assert_between(middle(&drawn)[2], 0.01, 10);
    FOR_EACH_SIMD(simd) {
        draw(&other, SPLASH, &(run_setup){.threads = 3, .simd = simd});
        assert_memory_equal(&drawn, &other, sizeof drawn);
    }
}

TEST(the_size_is_the_fluids_spacing_by_default) {
#define WATER                                                            \
    ONE_SYSTEM "    emit: [lattice: {size: [2, 2, 1], spacing: 0.25}]\n" \
               "    forces: [fluid: {spacing: 0.25}]\n    draw: [liquid%s]\n" FRONT
    draw(&drawn, scene_text(WATER, ""), NULL);
    draw(&other, scene_text(WATER, ": {size: 0.25}"), NULL);
    assert_between(middle(&drawn)[2], 0.01, 10);
    assert_memory_equal(&drawn, &other, sizeof drawn);
}

TEST(with_no_fluid_the_size_is_measured) {
    static const char *const boxes[] = {"2, 2, 2", "9, 9, 0"};
    for (int i = 0; i < 2; i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [box: {size: [%s], count: %d}]\n"
                                       "    draw: [liquid]\n" FRONT,
                            boxes[i], i ? 32400 : 64000),
                 NULL);
        mote_drawing *drawing = mote_create_own_drawing(run.sim, NULL, NULL);
        require(drawing);
        assert_near(drawing->settings.layers.items[0].size, 0.05, 0.005);
        mote_drawing_destroy(drawing);
        run_close(&run);
    }
}

TEST(a_host_that_draws_for_itself_gets_discs) {
    running run;
    run_open(&run, SLAB FRONT, NULL);
    mote_drawing *drawing = mote_drawing_create(run.sim, NULL, NULL);
    const mote_geometry *frame = mote_drawing_update(drawing, run.sim, NULL, SIDE, NULL);
    require(frame);
    assert_int_equal(frame->card_count, 32 * 32 * 16);
    mote_drawing_destroy(drawing);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_falls_off_with_thickness_by_the_beer_lambert_law),
        cmocka_unit_test(a_flat_surface_reflects_by_the_fresnel_equations),
        cmocka_unit_test(the_outline_is_straight_and_where_the_volume_ends),
        cmocka_unit_test(it_tints_the_sprites_behind_it_and_not_those_in_front),
        cmocka_unit_test(a_solid_is_tinted_by_as_much_as_lies_in_front_of_it),
        cmocka_unit_test(its_shadow_has_its_colour),
        cmocka_unit_test(what_glows_lights_it),
        cmocka_unit_test(the_bits_are_the_same_on_any_threads_and_instruction_set),
        cmocka_unit_test(the_size_is_the_fluids_spacing_by_default),
        cmocka_unit_test(with_no_fluid_the_size_is_measured),
        cmocka_unit_test(a_host_that_draws_for_itself_gets_discs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
