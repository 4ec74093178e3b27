// Paths as text: joining, normalizing, extensions, and whether one lies inside another.
#include "fixture.h"
#include "io/os/path.h"

TEST(paths_are_relative_to_the_file_that_names_them) {
    assert_string_equal(mote_path_resolve(&memory, "a/b/s.yaml", "k.glsl"), "a/b/k.glsl");
    assert_string_equal(mote_path_resolve(&memory, "s.yaml", "k.glsl"), "k.glsl");
    assert_string_equal(mote_path_resolve(&memory, "/s.yaml", "..\\x y\\k"), "/../x y/k");
    assert_string_equal(mote_path_resolve(&memory, "a/s.yaml", "/data/k"), "/data/k");
    assert_string_equal(mote_path_resolve(&memory, "a/s.yaml", "C:\\data\\k"), "C:/data/k");
}

TEST(extensions_match_in_any_case) {
    assert_true(mote_path_has_extension("a.b/SCAN.Ply", ".ply"));
    assert_false(mote_path_has_extension("a.ply/scan", ".ply"));
    assert_false(mote_path_has_extension("scan.ply.gz", ".ply"));
    assert_false(mote_path_has_extension("scan.pl", ".ply"));
    assert_false(mote_path_has_extension("ply", ".ply"));
}

TEST(paths_are_normalized_and_tested_for_containment) {
    static const char *const normalized[][2] = {
        {"a/./b//c/", "a/b/c"},
        {"a\\..\\..\\b", "../b"},
        {"../a/../../b", "../../b"},
        {"/a/../b", "/b"},
        {"a/..", ""},
        {"/", "/"},
        {"..a/b../...", "..a/b../..."},
    };
    for (int i = 0; i < COUNT_OF(normalized); i++)
        assert_string_equal(mote_path_normalize(&memory, normalized[i][0]), normalized[i][1]);

    assert_true(mote_path_is_inside("a", "") && mote_path_is_inside("/a", "/"));
    assert_true(mote_path_is_inside("../a/..b", "../a"));
    assert_false(mote_path_is_inside("../a", "") || mote_path_is_inside("../../a", ".."));
    assert_false(mote_path_is_inside("/a", "") || mote_path_is_inside("C:a", ""));
    assert_false(mote_path_is_inside("ab/c", "a") || mote_path_is_inside("a", "a"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(paths_are_relative_to_the_file_that_names_them),
        FILE_TEST(extensions_match_in_any_case),
        FILE_TEST(paths_are_normalized_and_tested_for_containment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
