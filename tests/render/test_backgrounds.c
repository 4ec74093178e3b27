// How sprites meet the background and one another: transparency, seams, and dark on light.
#include "support/scenes.h"

#include "mote/render.h"

#include <math.h>

#define SIDE 64 // pixels
#define MIDDLE 32

// Eight pixels to the metre. It leaves its YAML mapping unclosed.
#define FRONT "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: 8"

typedef struct picture {
    uint8_t pixels[SIDE][SIDE][4];
} picture;

static picture render_scene(const char *text) {
    running run;
    mote_error error;
    run_open(&run, text, NULL);
    mote_renderer_desc desc = {sizeof desc, SIDE, SIDE, .still = true};
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    const mote_image *image = renderer ? mote_render(renderer, run.sim, &error) : NULL;
    require_ok(image, error);

    picture found = {0};
    size_t bytes = image->format == MOTE_PIXEL_RGBA8 ? 4 : 3;
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(found.pixels[i / SIDE][i % SIDE], (const uint8_t *)image->pixels + i * bytes, bytes);
    mote_renderer_destroy(renderer);
    run_close(&run);
    return found;
}

// The sRGB byte of a grey light, by the manual's tone curve.
static double byte_of(double light) {
    return 255 * (1.055 * pow(1 - 1 / (1 + light / 2 + light * light), 1 / 2.4) - 0.055);
}

#define CLEAR(color, draw)                                                 \
    FRONT "}\nrender: {exposure: 1, background: transparent}\n" ONE_SYSTEM \
          "    emit: [point: {count: 1, color: " color "}]\n    draw: [" draw "]\n"

// With the default bloom, and in soft and antialiased edges too.
TEST(opacity_changes_alpha_and_not_colour) {
    static const char *const shapes[] = {"disc", "spot", "square"};
    static const double opacities[] = {1, 0.3, 0.03};
    for (int i = 0; i < 9; i++) {
        picture found = render_scene(scene_text(
            CLEAR("[0.1, 0.1, 0.1, %g]", "sprites: {size: 4.1, shape: %s, blend: alpha}"),
            opacities[i % 3], shapes[i / 3]));
        assert_near(found.pixels[MIDDLE][MIDDLE][3], 255 * opacities[i % 3], 1.5);
        for (int x = 0; x < SIDE; x++)
            if (found.pixels[MIDDLE][x][3] > 0)
                assert_near(found.pixels[MIDDLE][x][0], byte_of(0.1), 1);
    }
}

TEST(a_mesh_keeps_its_colour_in_its_edge) {
    picture found = render_scene(CLEAR("[0.2, 0.2, 0.2]", "meshes: {size: 4.125}"));
    const uint8_t *edge = found.pixels[MIDDLE][MIDDLE + 16];
    assert_near(edge[3], 128, 1);
    assert_near(edge[0], found.pixels[MIDDLE][MIDDLE + 15][0], 1);
    assert_int_equal(found.pixels[MIDDLE][MIDDLE + 17][3], 0);
}

TEST(a_faint_veil_leaves_a_glow_as_it_is) {
    picture bare = render_scene(CLEAR("[0.3, 0.1, 0]", "sprites: {size: 4}"));
    picture veiled =
        render_scene(CLEAR("[0.3, 0.1, 0]", "sprites: {size: 4}, sprites: {size: 8, shape: disc, "
                                            "blend: alpha, color: [1, 1, 1, 0.005]}"));
    for (int k = 0; k < 4; k++)
        assert_near(veiled.pixels[MIDDLE][MIDDLE][k], bare.pixels[MIDDLE][MIDDLE][k], 3);
}

// The middle of the picture is a flat field of this byte.
static void check_flat(const picture *found, double byte, double tolerance) {
    for (int y = SIDE / 4; y < SIDE * 3 / 4; y++)
        for (int x = SIDE / 4; x < SIDE * 3 / 4; x++)
            assert_near(found->pixels[y][x][0], byte, tolerance);
}

TEST(abutting_squares_leave_no_seams) {
    static const double widths[] = {0.6, 1.25, 1.9, 2.5, 7.3}; // pixels
    static const char *const cameras[] = {"", ", up: [1, 2, 0]", ", aperture: 0.3, focus: 6"};
    const struct {
        const char *keys, *background;
        double byte;
    } looks[] = {
        {"color: [0.2, 0.2, 0.2]", "[0, 0, 0]", byte_of(0.2)},
        {"color: [0.2, 0.2, 0.2, 0.5], blend: alpha", "[0, 0, 0]", byte_of(0.1)},
        {"color: [0, 0, 0], blend: alpha", "[1, 1, 1]", 0},
        {"color: [0.2, 0.2, 0.2], blend: multiply", "[1, 1, 1]", 123.6}, // 0.2 in sRGB
    };

    for (int look = 0; look < COUNT_OF(looks); look++) {
        for (int i = 0; i < COUNT_OF(widths) * COUNT_OF(cameras); i++) {
            // A square that is smaller than its filter is translucent, and those do not add up.
            double pixels = widths[i / 3];
            if (look > 0 && pixels < (i % 3 == 2 ? 2 : 1))
                continue;

            int count = (int)(SIDE / pixels);
            picture found = render_scene(scene_text(
                FRONT "%s}\nrender: {exposure: 1, bloom: 0, background: %s}\n" ONE_SYSTEM
                      "    emit: [lattice: {size: [%g, %g, 0], spacing: %g}]\n"
                      "    draw: [sprites: {shape: square, facing: [0, 0, 1], size: %g, %s}]\n",
                cameras[i % 3], looks[look].background, count * pixels / 8, count * pixels / 8,
                pixels / 8, pixels / 8, looks[look].keys));
            check_flat(&found, looks[look].byte, 1.5);
        }
    }
}

// Neighbours lie at different depths, so their edges differ a little in width.
TEST(a_tiled_floor_has_no_seams_in_perspective) {
    picture found =
        render_scene("camera: {position: [3, 8, 6], target: [0, 0, 0]}\n"
                     "render: {exposure: 1, bloom: 0, background: [0, 0, 0]}\n" ONE_SYSTEM
                     "    emit: [lattice: {size: [12, 0, 12], spacing: 0.3}]\n"
                     "    draw: [sprites: {shape: square, size: 0.3, facing: [0, 1, 0], color: "
                     "[0.2, 0.2, 0.2]}]\n");
    check_flat(&found, byte_of(0.2), 4);
}

// The mean of the red bytes in the middle of the picture.
static double middle_of(const char *text) {
    picture found = render_scene(text);
    double sum = 0;
    for (int y = MIDDLE - 8; y < MIDDLE + 8; y++)
        for (int x = MIDDLE - 8; x < MIDDLE + 8; x++)
            sum += found.pixels[y][x][0];
    return sum / (16 * 16);
}

#define BALL                                  \
    "render: {background: '%s'}\n" ONE_SYSTEM \
    "    emit: [sphere: {count: %d, speed: 1, spread: 180%s}]\n    draw: [%s]\n"

TEST(dark_points_show_on_a_light_background) {
    static const char *const layers[][2] = {
        {", color: '#101010'", "sprites"},
        {", color: '#000000'", "sprites: {blend: alpha}"},
        {", color: {between: ['#000000', '#4060ff']}", "streaks"},
        {"", "sprites: {color: '#000000', shape: disc}"},
        {"", "sprites"},
    };
    for (int i = 0; i < COUNT_OF(layers); i++) {
        assert_between(middle_of(scene_text(BALL, "#ffffff", 3000, layers[i][0], layers[i][1])), 0,
                       240);
        assert_between(middle_of(scene_text(BALL, "#c0d8f0", 3000, layers[i][0], layers[i][1])), 0,
                       0xc0 - 8);
    }

    // However many they are, and however small.
    assert_between(middle_of(scene_text(BALL, "#ffffff", 100000, ", color: '#101010'", "sprites")),
                   120, 190);
    assert_between(middle_of(scene_text(BALL, "#ffffff", 100000, ", color: '#101010'",
                                        "sprites: {size: 1e-4}")),
                   120, 190);
}

TEST(bright_points_stay_additive_on_a_light_background) {
    double chosen = middle_of(scene_text(BALL, "#8090a0", 3000, ", color: '#ffe0c0'", "sprites"));
    assert_between(chosen, 0x80 + 5, 255);
    assert_near(
        middle_of(scene_text(BALL, "#8090a0", 3000, ", color: '#ffe0c0'", "sprites: {blend: add}")),
        chosen, 0);
    assert_near(
        middle_of(scene_text(BALL, "#ffffff", 3000, ", color: '#101010'", "sprites: {blend: add}")),
        255, 0);
}

TEST(black_points_show_on_a_dim_or_transparent_background) {
    assert_between(middle_of(scene_text(BALL, "#606060", 3000, ", color: '#000000'", "sprites")), 0,
                   0x60 - 8);
    assert_between(middle_of(scene_text(BALL, "#4040ff", 3000, ", color: '#101010'", "sprites")), 0,
                   0x40 - 4);

    picture found =
        render_scene(scene_text(BALL, "transparent", 3000, ", color: '#000000'", "sprites"));
    double alpha = 0;
    for (int x = MIDDLE - 8; x < MIDDLE + 8; x++)
        alpha += found.pixels[MIDDLE][x][3] / 16.0;
    assert_between(alpha, 30, 255);

    // A glow that fades to black is still a glow.
    static const char fading[] = ", color: {between: ['#000000', '#ff8020']}";
    assert_near(middle_of(scene_text(BALL, "#606060", 3000, fading, "sprites")),
                middle_of(scene_text(BALL, "#606060", 3000, fading, "sprites: {blend: add}")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opacity_changes_alpha_and_not_colour),
        cmocka_unit_test(a_mesh_keeps_its_colour_in_its_edge),
        cmocka_unit_test(a_faint_veil_leaves_a_glow_as_it_is),
        cmocka_unit_test(abutting_squares_leave_no_seams),
        cmocka_unit_test(a_tiled_floor_has_no_seams_in_perspective),
        cmocka_unit_test(dark_points_show_on_a_light_background),
        cmocka_unit_test(bright_points_stay_additive_on_a_light_background),
        cmocka_unit_test(black_points_show_on_a_dim_or_transparent_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
