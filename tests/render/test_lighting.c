// Lights, shadows, occlusion, the ground, materials and glow in the software renderer, measured in
// linear light against the formulas.
#include "scene_fixture.h"

#include "support/scratch.h"

#include <math.h>

// From above, with +x to the right and -z up.
#define ABOVE \
    "camera: {position: [0, 9, 0.01], target: [0, 0, 0], projection: orthographic, height: 10}\n"

// A white floor, lit only by the lights that are listed.
#define FLOOR "ground: {color: [1, 1, 1], reflection: 0, radius: 1e4}"
#define UNDER(lights) \
    ABOVE UNEXPOSED ", " FLOOR ", light: {ambient: [0, 0, 0]}, lights: [" lights "]}\n"
#define SUN "directional: {from: [-1, 1, 0], color: [1, 1, 1], size: 0}"

#define NOTHING ONE_SYSTEM "    emit: [point: {count: 1}]\n    draw: []\n"
#define THING(position, draw) \
    ONE_SYSTEM "    emit: [point: {count: 1, position: " position "}]\n    draw: [" draw "]\n"
#define BALL THING("[0, 2, 0]", "meshes: {shape: sphere, size: 1}")

static scene_fixture fixture;

// Of the pixel that holds this place in the picture, in metres from its centre.
static double light_at(double right, double up, int channel) {
    return scene_fixture_light(&fixture, (int)floor(10 * right), (int)floor(10 * up), channel);
}

static double light_in(const char *scene, double right, double up, int channel) {
    scene_fixture_open(&fixture, scene, NULL);
    double light = light_at(right, up, channel);
    scene_fixture_close(&fixture);
    return light;
}

// What a white, matte surface gives back of a light at this cosine.
static double matte(double cosine) {
    return cosine * (0.6 + 0.4 * cosine);
}

static double from_lamp(double height, double aside) {
    double squared = height * height + aside * aside;
    return matte(height / sqrt(squared)) / squared;
}

TEST(lights_add_up_and_lamps_fall_off_with_the_square_of_the_distance) {
    scene_fixture_open(
        &fixture,
        NOTHING UNDER("directional: {from: [-1, 1, 0], color: [1, 0, 0]},"
                      "directional: {from: [0, 1, 0], color: [1, 0, 0], intensity: 2},"
                      "point: {position: [0.05, 2, -0.05], color: [0, 1, 0], size: 0},"
                      "spot: {position: [0.05, 2, -0.05], target: [0.05, 0, -0.05], angle: 90,"
                      "       color: [0, 0, 1], size: 0, softness: 0.1}"),
        NULL);
    for (int metres = 0; metres < 5; metres++) {
        double lamp = from_lamp(2, metres);
        assert_near(light_at(metres + 0.05, 0.05, 0), matte(sqrt(0.5)) + 2, 1e-3);
        assert_near(light_at(metres + 0.05, 0.05, 1), lamp, 1e-3 * lamp);
        assert_near(light_at(metres + 0.05, 0.05, 2), metres < 2 ? lamp : 0, 1e-3 * lamp);
    }
    scene_fixture_close(&fixture);
}

TEST(a_balls_shadow_is_an_ellipse_of_the_right_size_and_place) {
    scene_fixture_open(&fixture, BALL UNDER(SUN), NULL);
    double area = 0, moment = 0;
    for (int y = -15; y < 15; y++) {
        for (int x = 8; x < 40; x++) {
            double shade = 1 - scene_fixture_light(&fixture, x, y, 0) / matte(sqrt(0.5));
            area += shade / 100;
            moment += shade / 100 * (x + 0.5) / 10;
        }
    }
    scene_fixture_close(&fixture);
    assert_near(area / (PI * 0.25 * sqrt(2)), 1, 0.1);
    assert_near(moment / area, 2, 0.05); // half a pixel

    assert_near(light_in(BALL UNDER("directional: {from: [-1, 1, 0], color: [1, 1, 1], "
                                    "shadows: false}"),
                         2, 0, 0),
                matte(sqrt(0.5)), 1e-3);
}

TEST(each_of_three_lights_has_a_shadow_of_its_own) {
    static const double shadows[3][2] = {{2, 0}, {-2, 0}, {0, 2}};
    scene_fixture_open(&fixture,
                       BALL UNDER("directional: {from: [-1, 1, 0], color: [1, 0, 0], size: 0},"
                                  "point: {position: [2, 4, 0], color: [0, 40, 0]},"
                                  "spot: {position: [0, 4, 2], color: [0, 0, 40], angle: 150}"),
                       NULL);
    for (int place = 0; place < 3; place++) {
        for (int light = 0; light < 3; light++) {
            double found = light_at(shadows[place][0], shadows[place][1], light);
            assert_between(found, light == place ? 0 : 0.3, light == place ? 1e-3 : 3);
        }
    }
    scene_fixture_close(&fixture);
}

// Each is a slab 2 m wide and half a metre thick, at a height of 3 m, with an optical depth of 0.5.
#define DUST(draw)                                                                \
    ONE_SYSTEM "    emit: [lattice: {size: [2, 0.5, 2], position: [-1, 3, 0],\n"  \
               "                     spacing: 0.1, color: [1, 1, 1, 0.21221]}]\n" \
               "    draw: [" draw "]\n"
#define SMOKE                                                                              \
    ONE_SYSTEM "    grid: {cells: [20, 5, 20], size: [2, 0.5, 2], position: [-1, 3, 0]}\n" \
               "    attributes: {density: float}\n"                                        \
               "    init: [kernel: {code: 'void main() { density = 1.0; }'}]\n"            \
               "    draw: [volume: {extinction: 1, fade: 0}]\n"

TEST(soft_matter_shades_the_ground_as_beer_and_lambert_say) {
    // A spot hides as much as 0.6 of a disc does, for a volume's sprites.
    static const struct {
        const char *scene;
        double depth;
    } cases[] = {
        {DUST("volume: {size: 0.1}") UNDER(SUN), 0.5},
        {SMOKE UNDER(SUN), 0.5},
        {DUST("sprites: {size: 0.1, blend: alpha}") UNDER(SUN), 0.5},
        {DUST("sprites: {size: 0.1, blend: alpha, shadow: 2}") UNDER(SUN), 1},
        {DUST("sprites: {size: 0.1, blend: alpha, shadow: 0}") UNDER(SUN), 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene_fixture_open(&fixture, cases[i].scene, NULL);
        double depth = -log(light_at(2, 0, 0) / matte(sqrt(0.5)));
        assert_near(depth, cases[i].depth * sqrt(2), 0.1 * cases[i].depth + 1e-3);
        assert_near(light_at(2, 3, 0), matte(sqrt(0.5)), 1e-3);
        scene_fixture_close(&fixture);
    }
}

TEST(smoke_and_solids_shade_each_other) {
#define CUBE_AT(position)                                                     \
    "  - name: cube\n    emit: [point: {count: 1, position: " position "}]\n" \
    "    draw: [meshes: {size: 1, color: [1, 1, 1], roughness: 1}]\n"
#define NO_FLOOR ABOVE UNEXPOSED ", light: {ambient: [0, 0, 0]}, lights: [" SUN "]}\n"

    static const char *const clouds[] = {DUST("volume: {size: 0.1}"), SMOKE};
    for (int i = 0; i < COUNT_OF(clouds); i++) {
        scene_fixture_open(&fixture, scene_text("%s" CUBE_AT("[1, 0.5, 0]") NO_FLOOR, clouds[i]),
                           NULL);
        assert_near(-log(light_at(1, 0, 0) / matte(sqrt(0.5))), 0.5 * sqrt(2), 0.05);
        double lit = light_at(-1, 0, 0);
        scene_fixture_close(&fixture);

        assert_between(lit, 0.02, 1);
        assert_between(
            light_in(scene_text("%s" CUBE_AT("[-3, 5, 0]") NO_FLOOR, clouds[i]), -1, 0, 0) / lit, 0,
            0.15);
    }
}

TEST(occlusion_darkens_the_ambient_light_beside_a_solid) {
#define BESIDE_A_CUBE                             \
    THING("[0, 0.5, 0]", "meshes: {size: 1}")     \
    ABOVE UNEXPOSED ", " FLOOR ", occlusion: %d," \
                    " light: {ambient: [0.5, 0.5, 0.5], color: [0, 0, 0]}}\n"
    scene_fixture_open(&fixture, scene_text(BESIDE_A_CUBE, 1), NULL);
    double open = light_at(4, 0, 0);
    assert_near(open, 1.6 * 0.5, 1e-3);
    assert_between(light_at(0.65, 0, 0) / open, 0.4, 0.95);
    scene_fixture_close(&fixture);
    assert_near(light_in(scene_text(BESIDE_A_CUBE, 0), 0.65, 0, 0), open, 1e-3);
}

// Seen from 30 degrees up, the ball's image lies as far below its foot as it stands above.
TEST(the_ground_mirrors_solids) {
#define MIRRORED                                                                             \
    THING("[1, 2, 0]",                                                                       \
          "meshes: {shape: sphere, size: 1, color: [1, 0, 0], emission: 1, light: 0}")       \
    "camera: {position: [0, 5, 8.66], target: [0, 0, 0], projection: orthographic, height: " \
    "10}\n" UNEXPOSED ", light: {ambient: [0, 0, 0], color: [0, 0, 0]},\n"                   \
    "         ground: {reflection: %g, roughness: 0, radius: 1e4}}\n"
    scene_fixture_open(&fixture, scene_text(MIRRORED, 1.0), NULL);
    assert_near(light_at(1, 1.73, 0), 1, 1e-3);
    assert_near(light_at(1, -1.73, 0), 1, 0.01);
    assert_near(light_at(-1, -1.73, 0), 0, 1e-6);
    assert_near(light_at(1, -1, 0), 0, 1e-6);
    scene_fixture_close(&fixture);
    assert_between(light_in(scene_text(MIRRORED, 0.2), 1, -1.73, 0), 0.2, 0.25);
}

TEST(on_a_transparent_background_only_the_grounds_shadows_show) {
    scene_fixture_open(&fixture,
                       BALL ABOVE UNEXPOSED ", background: transparent, " FLOOR
                                            ", light: {ambient: [0.25, 0.25, 0.25]},"
                                            " lights: [" SUN "]}\n",
                       NULL);
    double direct = matte(sqrt(0.5));
    assert_near(light_at(2, 0, 3), direct / (direct + 1.6 * 0.25), 0.01);
    assert_near(light_at(2, 0, 0), 0, 0);
    assert_near(light_at(-3, 3, 3), 0, 1e-4);
    assert_near(light_at(0, 0, 3), 1, 1e-4);
    scene_fixture_close(&fixture);
}

// The sky is red at twice white's strength, and the floor is blue. A ball's normal is 30 degrees up
// at half its radius, where a matte surface sees (1 + sin 30) / 2 of the sky.
TEST(a_metal_mirrors_the_environment_and_a_matte_surface_takes_its_mean) {
    static const char hdr[] =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x00\x00\x82\x00\x00\x80\x81";
    static const struct {
        const char *material;
        double red, blue;
    } cases[] = {{"roughness: 0, metal: 1", 2, 0}, {"roughness: 1", 1.5, 0.25}};

    scratch folder;
    scratch_open(&folder);
    scratch_write_bytes(&folder, "sky.hdr", hdr, sizeof hdr - 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene_fixture_open(
            &fixture,
            scene_text(
                THING("[0, 0, 0]", "meshes: {shape: sphere, size: 8.2, color: [1, 1, 1], %s}") FRONT
                "}\n" UNEXPOSED ", environment: sky.hdr, lights: []}\n",
                cases[i].material),
            scratch_path(&folder, "scene.yaml"));
        assert_near(light_at(0, 2.05, 0), cases[i].red, 0.08);
        assert_near(light_at(0, 2.05, 2), cases[i].blue, 0.04);
        assert_near(light_at(0, 2.05, 1), 0, 1e-3);
        scene_fixture_close(&fixture);
    }
    scratch_close(&folder);
}

// A ball of radiance L and radius r gives a white surface L r^2 / d^2.
TEST(what_glows_lights_the_ground) {
    static const struct {
        const char *draw;
        double share;
    } cases[] = {
        {"meshes: {shape: sphere, size: 0.4, color: [1, 0, 0], emission: 50}", 1},
        {"sprites: {size: 0.4, color: [50, 0, 0]}", 1},
        {"sprites: {size: 0.4, color: [50, 0, 0], light: 3}", 3},
        {"sprites: {size: 0.4, color: [50, 0, 0], light: 0}", 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double expected = cases[i].share * 50 * 0.2 * 0.2 * from_lamp(2, 3);
        const char *scene = scene_text(THING("[0.05, 2, 0]", "%s") UNDER(""), cases[i].draw);
        assert_near(light_in(scene, 3.05, 0, 0), expected, 0.02 * expected);
    }
}

TEST(fire_lights_smoke_most_where_it_is_near) {
#define FIRE                                                                            \
    "%s  - name: fire\n    emit: [point: {count: 1, position: [1, 3, 0]}]\n"            \
    "    draw: [sprites: {size: 0.2, color: [900, 0, 0], light: %d}]\n" ABOVE UNEXPOSED \
    ", light: {ambient: [0, 0, 0]}, lights: []}\n"
    static const char *const clouds[] = {DUST("volume: {size: 0.1}"), SMOKE};
    for (int i = 0; i < COUNT_OF(clouds); i++) {
        scene_fixture_open(&fixture, scene_text(FIRE, clouds[i], 1), NULL);
        assert_between(light_at(-0.4, 0, 0), 0.05, 2);
        assert_between(light_at(-1.6, 0, 0) / light_at(-0.4, 0, 0), 0.05, 0.29); // (1.4 / 2.6)^2
        assert_near(light_at(-0.4, 0, 1), 0, 0);
        scene_fixture_close(&fixture);
        assert_near(light_in(scene_text(FIRE, clouds[i], 0), -0.4, 0, 0), 0, 0);
    }
}

TEST(a_straight_rope_that_recedes_is_shaded_evenly_across_its_joints) {
    scene_fixture_open(
        &fixture,
        ONE_SYSTEM
        "    emit: [rope: {count: 5, from: [-4, 0, 4], to: [4, 0, -4]}]\n"
        "    draw: [lines: {width: 1, color: [1, 1, 1], roughness: 1}]\n" FRONT "}\n" UNEXPOSED
        ", light: {from: [0, 0, 1], color: [1, 1, 1], ambient: [0, 0, 0], shadows: false}}\n",
        NULL);
    for (int x = -30; x < 30; x++)
        assert_near(scene_fixture_light(&fixture, x, 0, 0), matte(sqrt(0.5)), 0.01);
    scene_fixture_close(&fixture);
}

static void draw_everything(const run_setup *setup, float pixels[36][48][4]) {
    running run;
    mote_error error;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [sphere: {position: [0, 1.2, 0], count: 5000, color: [1, 0.6, 0.3]}]\n"
             "    draw: [meshes: {shape: sphere, size: 0.05, metal: 0.5}, volume: {size: 0.6},\n"
             "           sprites: {size: 0.02}]\n"
             "  - name: g\n    grid: {cells: [6, 6, 6], size: [2, 2, 2], position: [1, 1, 0]}\n"
             "    attributes: {density: float}\n"
             "    init: [kernel: {code: 'void main() { density = P.y; }'}]\n"
             "    draw: [volume: {emission: density, extinction: 1, glow: 1, range: [0, 2]}]\n"
             "camera: {position: [1, 3, 7], target: [0, 1, 0]}\n"
             "render: {exposure: 1, ground: true, lights: [directional, point: {position: [2, 3, "
             "1]}]}\n",
             setup);
    mote_renderer *renderer = mote_renderer_create(
        run.sim, &(mote_renderer_desc){sizeof(mote_renderer_desc), 48, 36, .seconds = 0}, &error);
    require_ok(renderer, error);
    const mote_passes *frame = mote_render_passes(renderer, run.sim, 0, 60, &error);
    require_ok(frame, error);
    memcpy(pixels, frame->color.pixels, sizeof(float[36][48][4]));
    mote_renderer_destroy(renderer);
    run_close(&run);
}

TEST(the_bits_are_the_same_on_any_threads_and_instruction_set) {
    static float first[36][48][4], other[36][48][4];
    draw_everything(NULL, first);
    assert_between(first[18][24][0], 0.01, 10);
    FOR_EACH_SIMD(simd) {
        draw_everything(&(run_setup){.threads = 3, .simd = simd}, other);
        assert_memory_equal(first, other, sizeof first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lights_add_up_and_lamps_fall_off_with_the_square_of_the_distance),
        cmocka_unit_test(a_balls_shadow_is_an_ellipse_of_the_right_size_and_place),
        cmocka_unit_test(each_of_three_lights_has_a_shadow_of_its_own),
        cmocka_unit_test(soft_matter_shades_the_ground_as_beer_and_lambert_say),
        cmocka_unit_test(smoke_and_solids_shade_each_other),
        cmocka_unit_test(occlusion_darkens_the_ambient_light_beside_a_solid),
        cmocka_unit_test(the_ground_mirrors_solids),
        cmocka_unit_test(on_a_transparent_background_only_the_grounds_shadows_show),
        cmocka_unit_test(a_metal_mirrors_the_environment_and_a_matte_surface_takes_its_mean),
        cmocka_unit_test(what_glows_lights_the_ground),
        cmocka_unit_test(fire_lights_smoke_most_where_it_is_near),
        cmocka_unit_test(a_straight_rope_that_recedes_is_shaded_evenly_across_its_joints),
        cmocka_unit_test(the_bits_are_the_same_on_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
