// The `text` emitter, against the outlines in DejaVu Sans, whose em has 2,048 units.
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

// The capital I is a rectangle.
#define I_WIDTH (202 / 2048.0)
#define I_HEIGHT (1493 / 2048.0)

typedef struct extent {
    double low, high, mean, deviation;
} extent;

static const char *scene(const char *keys) {
    return scene_text(ONE_SYSTEM "    emit: [text: {count: 20000, %s}]\n", keys);
}

// Of the particles above a height.
static extent measure_above(const running *run, const char *column, float height) {
    extent found = {INFINITY, -INFINITY, 0, 0};
    const float *values = run_floats(run, column), *y = run_floats(run, "P.y");
    int count = 0;
    for (int i = 0; i < run_count(run); i++) {
        if (y[i] < height)
            continue;
        found = (extent){fmin(found.low, values[i]), fmax(found.high, values[i]),
                         found.mean + values[i], found.deviation + values[i] * values[i]};
        count++;
    }
    found.mean /= count;
    found.deviation = sqrt(found.deviation / count - found.mean * found.mean);
    return found;
}

static extent measure(const char *keys, const char *column) {
    running run;
    run_open(&run, scene(keys), NULL);
    extent found = measure_above(&run, column, -INFINITY);
    run_close(&run);
    return found;
}

#define SANS "font: DejaVu Sans, "

TEST(a_letter_is_filled_evenly_at_its_size_and_centred) {
    const char *keys = SANS "string: I, size: 2, depth: 0.5";
    const char *const columns[] = {"P.x", "P.y", "P.z"};
    const double sides[] = {2 * I_WIDTH, 2 * I_HEIGHT, 0.5};
    for (int k = 0; k < 3; k++) {
        extent found = measure(keys, columns[k]);
        assert_near(found.high, sides[k] / 2, 0.006);
        assert_near(found.low, -sides[k] / 2, 0.006);
        assert_near(found.deviation / (sides[k] / sqrt(12)), 1, 0.02);
    }
}

TEST(an_outline_is_covered_evenly) {
    double variance = I_WIDTH * I_WIDTH * (I_HEIGHT / 4 + I_WIDTH / 12) / (I_HEIGHT + I_WIDTH);
    assert_near(measure(SANS "string: I, from: outline", "P.x").deviation / sqrt(variance), 1,
                0.02);
}

TEST(lines_are_spaced_and_aligned) {
    const char *const alignments[] = {"left", "center", "right"};
    for (int i = 0; i < 3; i++) {
        char keys[128];
        snprintf(keys, sizeof keys, SANS "string: \"I\\nIII\\n\", line_height: 2, justify: %s",
                 alignments[i]);
        running run;
        run_open(&run, scene(keys), NULL);
        assert_near(measure_above(&run, "P.y", 0).high, (2 + I_HEIGHT) / 2, 0.005);
        assert_near(measure_above(&run, "P.x", 0).mean, (i - 1) * 604 / 2048.0, 0.005);
        run_close(&run);
    }
}

TEST(a_windows_line_ends_as_any_other_and_a_tab_is_a_space) {
    assert_int_equal(points_hash_after(scene("string: \"a\\tb\\r\\nc\""), NULL, 0),
                     points_hash_after(scene("string: \"a b\\nc\""), NULL, 0));
}

// Hebrew runs from the right, so the thin vav stands to the right of the square mem. Arabic letters
// join, so two behs are narrower than when they are kept apart by U+200C.
TEST(scripts_are_shaped) {
    assert_between(measure(SANS "string: \"\\u05d5   \\u05dd\"", "P.x").mean, -1, -0.1);
    assert_between(measure(SANS "string: \"\\u0628\\u0628\"", "P.x").high /
                       measure(SANS "string: \"\\u0628\\u200c\\u0628\"", "P.x").high,
                   0.5, 0.8);
}

TEST(a_font_is_a_file_a_name_with_a_style_or_left_out) {
    const run_setup from_file = {
        .settings = {"s.text.font=/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"}};
    assert_int_equal(points_hash_after(scene("string: mote"), &from_file, 0),
                     points_hash_after(scene("string: mote, font: 'dejavu sans:bold'"), NULL, 0));
    assert_between(measure("string: mote", "P.x").high, 0.8, 1.6);
}

TEST(faults_are_named) {
    const char *const cases[][2] = {
        {"size: 1", "needs a `string`"},
        {"string: ' '", "blank"},
        {"string: a, font: Nonesuch", "no font \"Nonesuch\" is installed"},
        {"string: a, font: gone.ttf", "gone.ttf"},
        {"string: a, font: ../up.ttf", "outside"},
        {SANS "string: \"a\\u4e00\"", "has no \"\xe4\xb8\x80\" (U+4E00)"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(scene(cases[i][0]), NULL);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 4);
    }

    const run_setup no_font = {.settings = {"s.text.font=" PROJECT_ROOT "/LICENSE"}};
    assert_contains(scene_error(scene("string: a"), &no_font).message, "is not a font");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_letter_is_filled_evenly_at_its_size_and_centred),
        cmocka_unit_test(an_outline_is_covered_evenly),
        cmocka_unit_test(lines_are_spaced_and_aligned),
        cmocka_unit_test(a_windows_line_ends_as_any_other_and_a_tab_is_a_space),
        cmocka_unit_test(scripts_are_shaped),
        cmocka_unit_test(a_font_is_a_file_a_name_with_a_style_or_left_out),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
