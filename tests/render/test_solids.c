// Lines and surfaces: where they land, what they hide, and how they are lit.
#include "mote/render.h"
#include "support/scenes.h"

#include <math.h>

#define SIDE 100 // pixels

#define PLAIN "render: {exposure: 1, bloom: 0, background: \"#000000\"}\n"

// Ten pixels to the metre.
#define FLAT                                                                                    \
    PLAIN "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: " \
          "10}\n"

typedef struct picture {
    uint8_t pixels[SIDE][SIDE][3];
} picture;

static const picture *render_scene(const char *text, const run_setup *setup, int steps) {
    static picture actual;
    running run;
    run_open(&run, text, setup);

    mote_error error;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = SIDE;
    desc.seconds = 0.1;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);
    run_steps(&run, steps);

    long allocations = run.recorder.allocations;
    const mote_image *image = mote_render(renderer, run.sim, &error);
    require_ok(image, error);
    assert_int_equal(run.recorder.allocations, allocations);

    memcpy(&actual, image->pixels, sizeof actual);
    mote_renderer_destroy(renderer);
    run_close(&run);
    return &actual;
}

// The pixels that have more than a trace in a channel.
static int covered(const picture *actual, int channel) {
    int count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            count += actual->pixels[y][x][channel] > 30;
    return count;
}

TEST(a_surface_fills_its_outline_evenly_from_either_side) {
    int light[2];
    for (int back = 0; back < 2; back++) {
        const picture *actual = render_scene(
            scene_text(FLAT ONE_SYSTEM
                       "    emit: [cloth: {columns: 17, rows: 9, position: [%d, 3, 0],\n"
                       "                   across: [%d, 0, 0], down: [0, -2, 0]}]\n",
                       back ? 3 : -1, back ? -4 : 4),
            NULL, 0);
        assert_int_equal(covered(actual, 2), 40 * 20);

        light[back] = actual->pixels[20][40][2];
        for (int y = 20; y < 40; y++)
            for (int x = 40; x < 80; x++)
                assert_near(actual->pixels[y][x][2], light[back], 1);
    }
    assert_int_equal(light[0], light[1]);
}

static int light_on_slope(int depth) {
    return render_scene(scene_text(FLAT ONE_SYSTEM
                                   "    emit: [cloth: {position: [-1, 1, 0], across: [2, "
                                   "0, %d], down: [0, -2, 0]}]\n",
                                   depth),
                        NULL, 0)
        ->pixels[50][50][2];
}

TEST(the_light_comes_from_the_left) {
    assert_between(light_on_slope(2) - light_on_slope(0), 20, 255);
    assert_between(light_on_slope(0) - light_on_slope(-2), 20, 255);
}

TEST(a_line_has_its_width_and_round_ends) {
    const picture *actual = render_scene(
        FLAT ONE_SYSTEM "    emit: [rope: {count: 4, from: [-2, -1.5, 0], to: [2, 1.5, 0]}]\n"
                        "    draw: [lines: {width: 2, color: \"#ffffff\"}]\n",
        NULL, 0);

    // Edge pixels count in full, which adds up to half a pixel all round.
    assert_between(covered(actual, 0), 50 * 20 + 314, 50 * 21 + 347);
}

TEST(lines_show_a_cloths_edges) {
    const picture *actual = render_scene(
        FLAT ONE_SYSTEM "    emit: [cloth: {columns: 2, rows: 2, position: [-3, 3, 0], "
                        "across: [6, 0, 0], down: [0, -6, 0]}]\n"
                        "    draw: [lines: {width: 0.3}]\n",
        NULL, 0);
    assert_between(actual->pixels[20][50][2], 60, 255);
    assert_between(actual->pixels[35][35][2], 60, 255);
    assert_int_equal(actual->pixels[35][65][2], 0);
}

TEST(what_is_nearer_hides_what_is_further) {
    const picture *actual = render_scene(
        FLAT ONE_SYSTEM
        "    emit:\n"
        "      - cloth: {position: [-4, 4, -1], across: [8, 0, 2], down: [0, -8, 0], color: "
        "\"#ff0000\"}\n"
        "      - rope: {from: [-4, 0, 0], to: [4, 0, 0], color: \"#00ff00\"}\n"
        "    draw: [surface: {roughness: 1}, lines: {width: 0.4, cloth: false}]\n"
        "  - name: dots\n"
        "    emit: [point: {count: 2, position: \"vec3(6.0 * float(id) - 3.0, 2.0, 0.0)\"}]\n"
        "    draw: [sprites: {size: 0.5, color: \"#0000ff\"}]\n",
        NULL, 0);
    assert_between(actual->pixels[50][20][1], 100, 255);
    assert_between(actual->pixels[50][80][1], 0, 40);
    assert_between(actual->pixels[30][20][2], 100, 255);
    assert_between(actual->pixels[30][80][2], 0, 40);
}

// From a metre up, with a fov of 90 degrees, a floor that ends 5 m ahead starts at row 60.
TEST(a_floor_does_not_speckle_through_cloth_that_lies_on_it) {
    static const char *const lenses[] = {"fov: 10", "projection: orthographic, height: 0.5"};
    for (int i = 0; i < COUNT_OF(lenses); i++) {
        const picture *actual = render_scene(
            scene_text("render: {exposure: 1, bloom: 0, colliders: {color: '#ff0000'}}\n"
                       "camera: {position: [1.1, 1.7, 2.3], target: [0, 0, 0], %s}\n" ONE_SYSTEM
                       "    emit: [cloth: {position: [-1, 0, -1], across: [2, 0, 0], down: [0, 0, "
                       "2], color: '#0000ff'}]\n"
                       "    update: [constraints, collide_box: {position: [0, -0.5, 0], size: [3, "
                       "1, 3]}]\n",
                       lenses[i]),
            NULL, 0);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                assert_near(actual->pixels[y][x][0], actual->pixels[0][0][0], 8);
        assert_int_equal(covered(actual, 2), SIDE * SIDE);
    }
}

TEST(links_with_no_draw_have_the_default_materials) {
    picture pictures[2];
    for (int i = 0; i < 2; i++)
        pictures[i] = *render_scene(
            scene_text(
                FLAT ONE_SYSTEM
                "    emit: [cloth: {position: [-4, 4, 0], across: [8, 0, 0], down: [0, -6, 0]}, "
                "rope: {from: [-4, -3, 0], to: [4, -3, 0]}]\n"
                "    init: [kernel: {code: 'void main() { P.z = sin(P.x) * cos(P.y); }'}]\n%s",
                i ? "    draw: [surface, lines: {cloth: false}]\n" : ""),
            NULL, 0);
    require(covered(&pictures[0], 2) > 4000);
    assert_memory_equal(&pictures[0], &pictures[1], sizeof(picture));
}

TEST(what_passes_the_camera_is_cut_off_there) {
    const picture *actual = render_scene(
        PLAIN "camera: {position: [0, 1, 0], target: [0, 1, -1], fov: 90}\n" ONE_SYSTEM
              "    emit:\n"
              "      - cloth: {columns: 2, rows: 2, position: [-9, 0, -5], across: [18, 0, 0], "
              "down: [0, 0, 9], color: \"#0000ff\"}\n"
              "      - rope: {count: 2, from: [0, 2, -5], to: [0, 2, 5], color: \"#ff0000\"}\n"
              "    draw: [surface, lines: {width: 0.1, cloth: false, roughness: 1}]\n",
        NULL, 0);
    assert_int_equal(covered(actual, 2), 40 * SIDE);
    assert_between(actual->pixels[0][50][0], 100, 255);
    assert_between(actual->pixels[38][50][0], 60, 255);
    assert_int_equal(actual->pixels[43][50][0], 0);
}

TEST(a_dead_point_leaves_a_hole) {
    const picture *actual = render_scene(
        FLAT ONE_SYSTEM "    emit: [cloth: {columns: 5, rows: 5, position: [-2, 2, 0], "
                        "across: [4, 0, 0], down: [0, -4, 0],\n"
                        "                   life: \"id == 6u ? 0.001 : 9.0\"}]\n",
        NULL, 1);
    assert_int_equal(covered(actual, 2), 40 * 40 - 20 * 20);
}

TEST(a_scene_with_no_style_is_framed_and_the_same_everywhere_on_threads) {
    const char *text = ONE_SYSTEM
        "    emit: [cloth: {position: [70, 0, 0]}, rope: {from: [70, 0, 0], to: [71, 0, 1]}]\n"
        "    forces: [gravity: {acceleration: [0, 0, 9]}]\n"
        "    update: [constraints: {pin: \"uv.x == 0.0\"}]\n";
    static picture expected;
    expected = *render_scene(text, NULL, 6);
    assert_between(covered(&expected, 2), 0.15 * SIDE * SIDE, 0.9 * SIDE * SIDE);

    FOR_EACH_SIMD(simd) {
        assert_memory_equal(render_scene(text, &(run_setup){.simd = simd, .threads = simd}, 6),
                            &expected, sizeof expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_fills_its_outline_evenly_from_either_side),
        cmocka_unit_test(the_light_comes_from_the_left),
        cmocka_unit_test(a_line_has_its_width_and_round_ends),
        cmocka_unit_test(lines_show_a_cloths_edges),
        cmocka_unit_test(what_is_nearer_hides_what_is_further),
        cmocka_unit_test(a_floor_does_not_speckle_through_cloth_that_lies_on_it),
        cmocka_unit_test(links_with_no_draw_have_the_default_materials),
        cmocka_unit_test(what_passes_the_camera_is_cut_off_there),
        cmocka_unit_test(a_dead_point_leaves_a_hole),
        cmocka_unit_test(a_scene_with_no_style_is_framed_and_the_same_everywhere_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
