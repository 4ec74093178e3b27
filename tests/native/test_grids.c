// Grids and scatter as native code.
#include "cache.h"
#include "support/grids.h"

static const run_setup native = {.native = true};

TEST(a_cell_reads_its_neighbours) {
    check_readers("[37, 11, 6]", "repeat", &native);
}

TEST(kernels_scatter_to_rows) {
    check_scatter_to_rows(&native);
    check_scatter_to_neighbours(&native);
}

TEST(slime_has_the_interpreters_hash) {
    const char *scene = scene_text(SLIME "measures: {centre: {mean: P, of: s}}\n", 3000, 1100);
    assert_int_equal(hash_after(scene, &native, 4), hash_after(scene, NULL, 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_reads_its_neighbours),
        cmocka_unit_test(kernels_scatter_to_rows),
        cmocka_unit_test(slime_has_the_interpreters_hash),
    };
    scratch cache;
    open_cache(&cache);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&cache);
    return failures;
}
