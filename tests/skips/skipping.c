// A cmocka program that passes by skipping its test, for skips.sh.
#include "support/check.h"

TEST(nothing) {
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
