// Eased, looping and CSV keys, image sequences, and parameters that are expressions of one another.
#include "mote/live.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

static const char *scene(const char *parameters) {
    return scene_text("mote: 1\nstep_rate: 4\nparameters: {%s}\nsystems:\n"
                      "  - {name: s, attributes: {seen: float}, emit: [point: {count: 1}],\n"
                      "     update: [kernel: {code: 'void main() { seen = a; }'}]}\n",
                      parameters);
}

static float value_at(const char *parameters, double time, const run_setup *setup) {
    running run;
    run_open(&run, scene(parameters), setup);
    run_seek(&run, time);
    float seen = run_floats(&run, "seen")[0];
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
    return seen;
}

TEST(eases_follow_their_formulas) {
    const double t = 0.25;
    const struct {
        const char *ease;
        double share;
    } cases[] = {{"linear", t},
                 {"step", 0},
                 {"in", t * t},
                 {"out", 1 - (1 - t) * (1 - t)},
                 {"in_out", t * t * (3 - 2 * t)},
                 {"smooth", t * t * (3 - 2 * t)}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "a: {keys: [[1, 2], [3, 6]], ease: %s}", cases[i].ease);
        assert_near(value_at(text, 0.5, NULL), 2, 0);
        assert_near(value_at(text, 1.5, NULL), 2 + 4 * cases[i].share, 1e-6);
        assert_near(value_at(text, 3, NULL), 6, 0);
    }
}

TEST(a_smooth_curve_keeps_its_speed_through_a_key_and_a_loop_repeats) {
    assert_near(value_at("a: {keys: [[0, 0], [1, 1], [2, 2], [3, 3]], ease: smooth}", 1.25, NULL),
                1.25, 1e-6);
    assert_near(value_at("a: {keys: [[1, 0], [3, 8]], loop: true}", 7.5, NULL), 2, 1e-6);
    assert_near(value_at("a: {keys: [[1, 0], [3, 8]], loop: true}", 0.5, NULL), 6, 1e-6);

    // It leaves 0 with the slope 1 that it came with, and rests at 1: t + t^2 - t^3.
    assert_near(value_at("a: {keys: [[0, 0], [1, 1], [3, -1], [4, 0]], loop: true, ease: smooth}",
                         4.5, NULL),
                0.625, 1e-6);
}

TEST(keys_come_from_a_file_of_any_length) {
    static char text[5000 * 24] = "\xef\xbb\xbftime;x;y\r\n";
    for (int i = 0, at = (int)strlen(text); i < 5000; i++)
        at += snprintf(text + at, sizeof text - (size_t)at, "%d,%02d;1;%d\r\n", i / 50, i % 50 * 2,
                       i * i % 1000);

    scratch folder;
    scratch_open(&folder);
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};
    scratch_write(&folder, "take.csv", text);
    assert_near(value_at("a: {keys: take.csv, column: y}", 90.5, &setup), 4525 * 4525 % 1000, 0);
    assert_near(value_at("b: {keys: take.csv, column: [y, x]}, a: b.y", 1, &setup), 1, 0);
    assert_contains(scene_error(scene("a: {keys: take.csv}"), &setup).message, "2 columns");
    assert_contains(scene_error(scene("a: {keys: take.csv, column: z}"), &setup).message,
                    "no column \"z\"");

    scratch_write(&folder, "take.csv", "power,Time,\n1,0,\n5,2,\n");
    assert_near(value_at("a: {keys: take.csv}", 1, &setup), 3, 0);

    scratch_write(&folder, "take.csv", "0,1\n2,3\n1,2\n");
    expect_file_error(scene_error(scene("a: {keys: take.csv}"), &setup), "scene.yaml:3",
                      "in order");
    scratch_close(&folder);
}

TEST(parameters_are_expressions_of_one_another_in_any_order) {
    assert_near(value_at("a: 'b.x * c + time', b: [c, 1], c: {value: 3, osc: /c}", 1, NULL), 10, 0);
    assert_contains(scene_error(scene("a: b + 1.0, b: 2.0 * a"), NULL).message,
                    "\"a\" depends on itself");
    assert_contains(scene_error(scene("a: P.x"), NULL).message, "\"P\"");

    running run;
    run_open(&run, scene("a: 2.0 * c, c: {value: 3, max: 5, osc: /c, midi: 7}, idle: 1"), NULL);
    const mote_live_parameter *control = mote_effect_parameter(run.effect, 0);
    assert_string_equal(control->osc, "/c");
    require(control->midi == 7 && control->is_used);
    require(!mote_effect_parameter(run.effect, 1)->is_used);
    require(!mote_sim_set(run.sim, "c", &(float){6}, 1, NULL));
    require(mote_sim_set(run.sim, "c", &(float){4}, 1, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "seen")[0], 8, 0);
    run_close(&run);
}

TEST(an_image_sequence_shows_the_frame_of_the_time) {
    scratch folder;
    scratch_open(&folder);
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};
    const char *const names[] = {"f09.png", "f10.png", "f11.png", "f12.png"};
    for (int i = 0; i < 4; i++) {
        uint8_t greys[] = {0, (uint8_t)(51 * (i + 1))};
        scratch_write_image(&folder, names[i],
                            (mote_image){i < 3 ? 2 : 1, 1, MOTE_PIXEL_GRAY8, greys});
    }

#define CLIP(keys) \
    "a: 'texelFetch(clip, ivec2(1, 0), 0).g', clip: {file: f%02d.png, fps: 2, " keys "}"
    assert_near(value_at(CLIP("frames: [9, 11]"), 0.25, &setup), 0.2, 1e-6);
    assert_near(value_at(CLIP("frames: [9, 11]"), 0.5, &setup), 0.4, 1e-6);
    assert_near(value_at(CLIP("frames: [9, 11]"), 2, &setup), 0.6, 1e-6);
    assert_near(value_at(CLIP("frames: [9, 11], loop: true"), 2, &setup), 0.4, 1e-6);
    assert_contains(scene_error(scene(CLIP("frames: [9, 12]")), &setup).message, "f12.png");
    assert_contains(scene_error(scene(CLIP("frames: [8, 11]")), &setup).message, "f08.png");
    assert_contains(scene_error(scene(CLIP("loop: true")), &setup).message, "`frames");
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eases_follow_their_formulas),
        cmocka_unit_test(a_smooth_curve_keeps_its_speed_through_a_key_and_a_loop_repeats),
        cmocka_unit_test(keys_come_from_a_file_of_any_length),
        cmocka_unit_test(an_image_sequence_shows_the_frame_of_the_time),
        cmocka_unit_test(parameters_are_expressions_of_one_another_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
