// Whole files of text, in any encoding.
#include "fixture.h"
#include "io/text/text.h"

#include <sys/stat.h>
#include <unistd.h>

static void expect_text(const char *bytes, size_t size, const char *expected) {
    const char *path = scratch_write_bytes(&folder, "불꽃 놀이/花火.txt", bytes, size);
    source text;
    require_ok(mote_read_text(&memory, path, &text, &error), error);
    assert_string_equal(text.name, path);
    assert_string_equal(text.text, expected);
    assert_int_equal(text.length, strlen(expected));
}

static void expect_fault(const char *bytes, size_t size, int line, int column, const char *cause) {
    const char *path = scratch_write_bytes(&folder, "bad.txt", bytes, size);
    source text;
    assert_false(mote_read_text(&memory, path, &text, &error));
    assert_int_equal(error.status, MOTE_ERROR_INPUT);
    assert_string_equal(error.file, path);
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
    assert_contains(error.message, cause);
}

TEST(every_encoding_gives_the_same_text) {
    const char *expected = "a é한😀\n";
    expect_text(BYTES("a é한😀\n"), expected);
    expect_text(BYTES("\xef\xbb\xbf\x61 é한😀\r\n"), expected);
    expect_text(BYTES("\xff\xfe\x61\0 \0\xe9\0\x5c\xd5\x3d\xd8\0\xde\r\0\n\0"), expected);
    expect_text(BYTES("\xfe\xff\0a\0 \0\xe9\xd5\x5c\xd8\x3d\xde\0\0\n"), expected);
    expect_text(BYTES("a\0 \0\xe9\0\x5c\xd5\x3d\xd8\0\xde\n\0"), expected);
    expect_text(BYTES("\0a\0 \0\xe9\xd5\x5c\xd8\x3d\xde\0\0\n"), expected);
    expect_text(BYTES("#\0\x5c\xd5"), "#한");
    expect_text(BYTES("\0#\xd5\x5c"), "#한");
    expect_text(BYTES("\xff\xfe\x5c\xd5\x5c\xd5"), "한한");
    expect_text(BYTES(""), "");
    expect_text(BYTES("\xff\xfe"), "");
}

TEST(line_ends_are_normalized) {
    expect_text(BYTES("a\r\nb\rc\n\r\nd\r"), "a\nb\nc\n\nd\n");
    expect_text(BYTES("a\r\n\x1a"), "a\n");
}

TEST(invalid_text_is_refused_with_its_location) {
    expect_fault(BYTES("one\ntwo\0three"), 2, 4, "zero byte");
    expect_fault(BYTES("one\r\né caf\xe9\n"), 2, 6, "UTF-8");
    assert_string_equal(error.excerpt, "é caf");
    expect_fault(BYTES("\xc0\xaf"), 1, 1, "UTF-8");
    expect_fault(BYTES("\xe0\x80\xaf"), 1, 1, "UTF-8");
    expect_fault(BYTES("\xf4\x90\x80\x80"), 1, 1, "UTF-8");
    expect_fault(BYTES("x\xe2\x82"), 1, 2, "UTF-8");
    expect_fault(BYTES("\xff\xfex\0\x3d\xd8y\0"), 1, 2, "UTF-16");
    expect_fault(BYTES("\xff\xfex\0y"), 1, 2, "UTF-16");
    expect_fault(BYTES("\xff\xfe\0\0x\0\0\0"), 1, 1, "not text in UTF-8 or UTF-16");
}

TEST(a_fault_is_found_far_into_a_file) {
    enum {
        LINES = 100000
    };
    static char bytes[4 * LINES + 1];
    for (int i = 0; i < 4 * LINES; i++)
        bytes[i] = "한\n"[i % 4];
    expect_text(bytes, 4 * LINES, bytes);

    bytes[4 * LINES - 1] = '\xe9';
    expect_fault(bytes, 4 * LINES, LINES, 2, "UTF-8");
}

static void expect_unreadable(const char *path, mote_status status, const char *cause) {
    source text;
    long allocations = recorder.allocations;
    assert_false(mote_read_text(&memory, path, &text, &error));
    assert_int_equal(error.status, status);
    assert_string_equal(error.file, "");
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
    assert_int_equal(recorder.allocations, allocations);
}

TEST(unreadable_files_name_the_path_and_cause) {
    expect_unreadable(scratch_path(&folder, "absent"), MOTE_ERROR_SYSTEM, "No such file");
    expect_unreadable(folder.path, MOTE_ERROR_SYSTEM, "folder");

    const char *pipe_path = scratch_path(&folder, "pipe");
    require(mkfifo(pipe_path, 0600) == 0);
    expect_unreadable(pipe_path, MOTE_ERROR_SYSTEM, "pipe");

    const char *huge = scratch_write(&folder, "huge", "");
    require(truncate(huge, MAX_TEXT_SIZE + 1) == 0);
    expect_unreadable(huge, MOTE_ERROR_LIMIT, "64 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_encoding_gives_the_same_text),
        FILE_TEST(line_ends_are_normalized),
        FILE_TEST(invalid_text_is_refused_with_its_location),
        FILE_TEST(a_fault_is_found_far_into_a_file),
        FILE_TEST(unreadable_files_name_the_path_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
