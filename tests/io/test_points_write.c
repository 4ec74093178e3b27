// Writing points: their bytes, their way back, and what a failure leaves.
#include "fixture.h"
#include "io/export/writers.h"
#include "io/points/points.h"
#include "io/text/decimal.h"

#include <stdio.h>
#include <stdlib.h>

static table_column columns[] = {
    {"id", SCALAR_UINT, (const uint32_t[]){1, 0}},
    {"P.x", SCALAR_FLOAT, (const float[]){0.1f, -2}},
    {"P.y", SCALAR_FLOAT, (const float[]){1.5e-7f, 123456792.0f}},
    {"Cd.r", SCALAR_FLOAT, (const float[]){1, 0.033104762f}},
    {"Cd.g", SCALAR_FLOAT, (const float[]){0, 0}},
    {"Cd.b", SCALAR_FLOAT, (const float[]){0, 1}},
    {"alpha", SCALAR_INT, (const int32_t[]){INT32_MIN, 16777217}},
    {"hit.x", SCALAR_BOOL, (const uint32_t[]){0, UINT32_MAX}},
};
static const table sample = {columns, COUNT_OF(columns), 2};
static const uint32_t by_id[] = {1, 0};

static bool write_sample(const char *name) {
    return mote_write_points(recorder.context, &sample, by_id, scratch_path(&folder, name), &error);
}

static table read_back(const char *name) {
    table points;
    require_ok(
        mote_read_points(&memory, scratch_path(&folder, name), NO_ORIGIN, NULL, &points, &error),
        error);
    return points;
}

TEST(both_formats_have_their_usual_names_and_come_back) {
    require_ok(write_sample("a.csv") && write_sample("a.ply"), error);
    assert_string_equal(scratch_read(&folder, "a.csv", NULL),
                        "id,P.x,P.y,Cd.r,Cd.g,Cd.b,alpha,hit.x\n"
                        "0,-2,1.2345679e+08,0.033104762,0,1,16777217,1\n"
                        "1,0.1,1.5e-07,1,0,0,-2147483648,0\n");

    static const char start[] = "ply\nformat binary_little_endian 1.0\nelement vertex 2\n"
                                "property uint id\nproperty float x\nproperty float y\n"
                                "property uint8 red\nproperty uint8 green\nproperty uint8 blue\n"
                                "property int alpha.scalar\nproperty uint8 hit.x\nend_header\n"
                                "\0\0\0\0\0\0\0\xc0\xa3\x79\xeb\x4c\x33\0\xff\1\0\0\1\1";
    assert_memory_equal(scratch_read(&folder, "a.ply", NULL), start, sizeof start - 1);

    const char *expected = "P.x=-2,0.1 P.y=1.23457e+08,1.5e-07 Cd.r=0.0331048,1 Cd.g=0,0 Cd.b=1,0 "
                           "alpha:int=16777217,-2147483648 hit.x=1,0";
    expect_table(read_back("a.csv"), expected);
    expect_table(read_back("a.ply"), expected);
}

// Spread over every exponent and both signs.
static float finite_float(uint32_t index) {
    uint32_t bits = index * 2654435761u;
    return float_of_bits((bits & 0x7fffffff) % 0x7f800000 | (bits & 0x80000000));
}

static int significant_digits(const char *text) {
    int count = 0;
    int seen = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        seen += *text != '.';
        count = *text > '0' ? seen : count;
    }
    return count;
}

TEST(floats_are_as_short_as_libc_can_read_back) {
    for (uint32_t i = 1; i < 50000; i++) {
        float value = i < 255 ? float_of_bits(i << 23) : finite_float(i);
        char text[320];
        *mote_put_float(text, value) = 0;
        require(strtof(text, NULL) == value && strlen(text) < DECIMAL_BUFFER_SIZE);

        int digits = significant_digits(text);
        snprintf(text, sizeof text, "%.*g", digits - 1, value);
        require(digits == 1 || strtof(text, NULL) != value);
    }
}

TEST(many_floats_come_back_bit_for_bit) {
    enum {
        ROWS = 100000
    };
    float *values = NEW_ARRAY(&memory, float, 2 * ROWS);
    require(values);
    for (uint32_t i = 0; i < 2 * ROWS; i++)
        values[i] = finite_float(i);

    table_column pair[] = {{"P.x", SCALAR_FLOAT, values}, {"P.y", SCALAR_FLOAT, values + ROWS}};
    const char *const names[] = {"a.csv", "a.ply"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *path = scratch_path(&folder, names[i]);
        require_ok(mote_write_points(recorder.context, &(table){pair, 2, ROWS}, NULL, path, &error),
                   error);
        table points = read_back(names[i]);
        require(points.row_count == ROWS);
        assert_memory_equal(points.columns[0].values, values, ROWS * sizeof(float));
        assert_memory_equal(points.columns[1].values, values + ROWS, ROWS * sizeof(float));
    }
}

TEST(a_failure_leaves_the_earlier_file_and_nothing_else) {
    scratch_write(&folder, "a.csv", "earlier");
    assert_false(write_sample("absent/a.csv"));
    assert_contains(error.message, "there is no folder");
    assert_false(write_sample("a.obj"));
    assert_contains(error.message, ".csv, .ply, .geo or .pcache");

    limit_file_size(60);
    assert_false(write_sample("a.csv"));
    assert_int_equal(error.status, MOTE_ERROR_SYSTEM);
    assert_string_equal(scratch_read(&folder, "a.csv", NULL), "earlier");
    assert_int_equal(scratch_count(&folder), 1);
}

static const char *current_name;

static bool write_current(void) {
    return write_sample(current_name);
}

static bool read_current(void) {
    table points;
    mote_arena_release(&memory);
    return mote_read_points(&memory, scratch_path(&folder, current_name), NO_ORIGIN, NULL, &points,
                            &error);
}

TEST(every_refused_allocation_is_an_error) {
    for (int i = 0; i < 2; i++) {
        current_name = i ? "a.ply" : "a.csv";
        refuse_each_allocation(write_current);
        refuse_each_allocation(read_current);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(both_formats_have_their_usual_names_and_come_back),
        FILE_TEST(floats_are_as_short_as_libc_can_read_back),
        FILE_TEST(many_floats_come_back_bit_for_bit),
        FILE_TEST(a_failure_leaves_the_earlier_file_and_nothing_else),
        FILE_TEST(every_refused_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
