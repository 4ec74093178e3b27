// Numbers, suggestions and the source locations of errors.
#include "support/check.h"

#include "base/error.h"
#include "base/number.h"
#include "base/suggest.h"

#include <math.h>

TEST(a_number_ends_where_its_grammar_does) {
    const struct {
        const char *text;
        size_t length;
        double value;
    } cases[] = {
        {"-12.5e2x", 7, -1250}, {"+.5", 3, 0.5}, {"7.", 2, 7},        {"1e", 1, 1},
        {"1.2.3", 3, 1.2},      {"0,5", 1, 0},   {"0.001e3", 7, 1.0}, {"4.9e-324", 8, 0x1p-1074},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double value;
        const char *text = cases[i].text;
        assert_int_equal(mote_scan_double(text, text + strlen(text), &value), cases[i].length);
        assert_near(value, cases[i].value, 0);
    }

    const char *const no_numbers[] = {"", ".", "-", "e5", "inf", "nan"};
    for (int i = 0; i < COUNT_OF(no_numbers); i++) {
        double value;
        const char *text = no_numbers[i];
        assert_int_equal(mote_scan_double(text, text + strlen(text), &value), 0);
    }
}

// The first lies just above the midpoint of two floats, and on it once it is rounded to a double.
TEST(a_float_is_rounded_once) {
    const char text[] = "1.00000005960464477539062500001 1e99999999999";
    const char *end = text + strlen(text);
    float value;
    size_t length = mote_scan_float(text, end, &value);
    assert_near(value, 1 + 0x1p-23, 0);

    mote_scan_float(text + length + 1, end, &value);
    assert_true(isinf(value));
}

static void check_hint(const char *wrong, const char *expected) {
    const char *const names[] = {"rate", "radius", "position", "P"};
    suggestion search = {.wrong = wrong};
    for (int i = 0; i < COUNT_OF(names); i++)
        mote_suggest(&search, names[i]);
    assert_string_equal(mote_suggestion_hint(&search), expected);
}

TEST(only_a_near_name_is_suggested) {
    check_hint("raduis", "; did you mean \"radius\"?");
    check_hint("pos", "; did you mean \"position\"?");
    check_hint("p", "; did you mean \"P\"?");
    check_hint("colour", "; the choices are rate, radius, position, P");
}

TEST(the_last_of_many_digits_breaks_a_tie) {
    const char midpoint[] = "1.000000059604644775390625"; // 1 + 2^-24
    char text[2000];
    memset(text, '0', sizeof text);
    memcpy(text, midpoint, sizeof midpoint - 1);

    float value;
    assert_int_equal(mote_scan_float(text, text + sizeof text, &value), sizeof text);
    assert_near(value, 1, 0);

    text[sizeof text - 1] = '1';
    mote_scan_float(text, text + sizeof text, &value);
    assert_near(value, 1 + 0x1p-23, 0);
}

TEST(a_long_line_is_cut_around_the_error) {
    char text[1000] = "first\n";
    memset(text + 6, '.', 900);
    text[506] = '!';

    mote_error error;
    source file = {.name = "long.txt", .text = text, .length = strlen(text)};
    assert_false(FAIL_AT(&error, ((source_location){&file, 506}), "here"));
    assert_int_equal(error.line, 2);
    assert_int_equal(error.column, 501);
    assert_int_equal(error.excerpt[error.caret], '!');
}

TEST(the_caret_stands_under_wide_characters_and_tabs) {
    const char line[] = "\t물 é!";
    mote_error error;
    source file = {.name = "a", .text = line, .length = strlen(line)};
    assert_false(FAIL_AT(&error, ((source_location){&file, file.length - 1}), "here"));

    char text[MOTE_ERROR_TEXT_SIZE];
    assert_string_equal(mote_error_format(&error, text, sizeof text),
                        "a:1:5: here\n  \t물 é!\n  \t    ^");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_ends_where_its_grammar_does),
        cmocka_unit_test(a_float_is_rounded_once),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(the_last_of_many_digits_breaks_a_tie),
        cmocka_unit_test(a_long_line_is_cut_around_the_error),
        cmocka_unit_test(the_caret_stands_under_wide_characters_and_tabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
