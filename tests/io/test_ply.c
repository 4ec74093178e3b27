// Reading points from PLY: encodings, types and faults.
#include "fixture.h"
#include "io/points/points.h"

#include <stdio.h>
#include <stdlib.h>

#define MIXED_HEADER(format)                                                                     \
    "ply\nformat " format " 1.0\ncomment caf\xe9\nelement face 1\nproperty list uchar short v\n" \
    "element vertex 1\nproperty float x\nproperty float64 y\nproperty short z\n"                 \
    "property list uint8 char near\nproperty uint tag\nproperty uchar red\n"                     \
    "property uchar green\nproperty uchar blue\nend_header\n"

#define PAIRS(format, count)                                                   \
    "ply\nformat " format " 1.0\nelement vertex " count "\nproperty float x\n" \
    "property float y\nend_header\n"

static const char little[] =
    MIXED_HEADER("binary_little_endian") "\2\1\0\2\0"
                                         "\0\0\xc0\x3f\0\0\0\0\0\0\4\xc0"
                                         "\xfd\xff\1\7\1\0\0\x80\xff\x33\0";

TEST(every_encoding_gives_the_same_points) {
    const char *expected =
        "P.x=1.5 P.y=-2.5 P.z=-3 tag:uint=2147483649 Cd.r=1 Cd.g=0.0331048 Cd.b=0";
    static const char ascii[] =
        MIXED_HEADER("ascii") "2 1 2\n\n1.5 -2,5\t-3 1 7 2147483649 255 51 0";
    static const char big[] = MIXED_HEADER("binary_big_endian") "\2\0\1\0\2"
                                                                "\x3f\xc0\0\0\xc0\4\0\0\0\0\0\0"
                                                                "\xff\xfd\1\7\x80\0\0\1\xff\x33\0";
    expect_table(read_points("a.ply", BYTES(ascii)), expected);
    expect_table(read_points("b.PLY", BYTES(little)), expected);
    expect_table(read_points("c.ply", BYTES(big)), expected);
    assert_int_equal(recorder.warnings, 3);
    assert_contains(recorder.last_warning.message, "\"near\" is a list");
}

typedef struct typed_value {
    const char *names[2];
    const char *bytes; // big-endian
    size_t size;
    const char *text;
} typed_value;

// The value is x, and comes again in an element that is passed over, before a y of 7.
static void expect_typed(const typed_value *value, const char *type, const char *format) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    require(file);
    fprintf(file,
            "ply\nformat %s 1.0\nelement other 1\nproperty %s a\n"
            "element vertex 1\nproperty %s x\nproperty uchar y\nend_header\n",
            format, type, type);

    bool is_ascii = same_text(format, "ascii");
    bool is_little = same_text(format, "binary_little_endian");
    if (is_ascii)
        fprintf(file, "%s\n%s 7\n", value->text, value->text);
    for (size_t i = 0; !is_ascii && i < 2 * value->size; i++)
        fputc(value->bytes[is_little ? value->size - 1 - i % value->size : i % value->size], file);
    fputs(is_ascii ? "" : "\7", file);
    require(fclose(file) == 0);

    char expected[64];
    snprintf(expected, sizeof expected, "P.x=%s P.y=7", value->text);
    expect_table(read_points("a.ply", bytes, size), expected);
    free(bytes);
}

TEST(every_type_is_read_in_every_encoding) {
    static const typed_value values[] = {
        {{"char", "int8"}, BYTES("\xfe"), "-2"},
        {{"uchar", "uint8"}, BYTES("\xfe"), "254"},
        {{"short", "int16"}, BYTES("\xff\xfe"), "-2"},
        {{"ushort", "uint16"}, BYTES("\xff\xfe"), "65534"},
        {{"int", "int32"}, BYTES("\xff\xff\xff\xfe"), "-2"},
        {{"uint", "uint32"}, BYTES("\xee\x6b\x28\0"), "4e+09"},
        {{"int64", "INT64"}, BYTES("\xff\xff\xff\xff\xff\xff\xff\xfe"), "-2"},
        {{"uint64", "UINT64"}, BYTES("\x8a\xc7\x23\x04\x89\xe8\0\0"), "1e+19"},
        {{"float", "float32"}, BYTES("\xbf\xc0\0\0"), "-1.5"},
        {{"double", "float64"}, BYTES("\xbf\xf8\0\0\0\0\0\0"), "-1.5"},
    };
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};

    for (int i = 0; i < COUNT_OF(values); i++)
        for (int name = 0; name < 2; name++)
            for (int k = 0; k < COUNT_OF(formats); k++)
                expect_typed(&values[i], values[i].names[name], formats[k]);
    assert_int_equal(recorder.warnings, 0);
}

TEST(line_ends_do_not_eat_binary_data) {
    static const char crlf[] = "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 1\r\n"
                               "property char x\r\nproperty char y\r\nend_header\r\n\n\r";
    static const char lone[] = "ply\rformat binary_big_endian 1.0\relement vertex 1\r"
                               "property char x\rproperty char y\rend_header\r\n\r";
    expect_table(read_points("a.ply", BYTES(crlf)), "P.x=10 P.y=13");
    expect_table(read_points("b.ply", BYTES(lone)), "P.x=10 P.y=13");
    expect_table(read_points("c.ply", BYTES("\xef\xbb\xbf" PAIRS("ascii", "1") "10 13\r\n")),
                 "P.x=10 P.y=13");
}

TEST(errors_name_their_location_and_cause) {
    expect_refusal("a.ply", BYTES("solid cube\n"), 1, 1, "not a PLY file");
    expect_refusal("a.ply", BYTES(PAIRS("binary", "1")), 2, 8, "binary_big_endian");
    expect_refusal("a.ply", BYTES(PAIRS("ascii", "-1")), 3, 16, "count");
    expect_refusal("a.ply", BYTES(PAIRS("ascii", "900000000") "1 2\n"), 3, 9, "at most 1 ");
    expect_refusal("a.ply", BYTES(PAIRS("ascii", "2") "1.0\n2.0 3.0\n"), 7, 4, "is missing");
    expect_refusal("a.ply", BYTES(PAIRS("ascii", "1") "1 2 3\n"), 7, 5, "more values");
    expect_refusal("a.ply", BYTES(PAIRS("ascii", "1") "1 nan\n"), 7, 3, "finite");
    expect_refusal("a.ply", BYTES(PAIRS("binary_big_endian", "1") "\0\0\0\0\x7f\x80\0\0"), 5, 16,
                   "\"y\" of vertex 1 (of 1) is not a finite");
    expect_refusal("a.ply", BYTES("ply\nformat ascii 1.0\nelement vertex 0\nend_header\n"), 3, 9,
                   "no position");

    read_points("a.ply", BYTES(PAIRS("ascii", "1") "1 2\n3 4\n"));
    assert_contains(recorder.last_warning.message, "more than its header counts");
}

TEST(a_file_cut_anywhere_is_refused) {
    for (size_t size = 0; size < sizeof little - 1; size++) {
        table points;
        const char *path = scratch_write_bytes(&folder, "cut.ply", little, size);
        assert_false(mote_read_points(&memory, path, NO_ORIGIN, NULL, &points, &error));
        assert_int_equal(error.status, MOTE_ERROR_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_encoding_gives_the_same_points),
        FILE_TEST(every_type_is_read_in_every_encoding),
        FILE_TEST(line_ends_do_not_eat_binary_data),
        FILE_TEST(errors_name_their_location_and_cause),
        FILE_TEST(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
