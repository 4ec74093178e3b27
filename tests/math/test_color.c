// The sRGB transfer function, against its definition in double precision.
#include "math/color.h"
#include "support/check.h"

#include <math.h>

TEST(every_byte_matches_the_standard_and_round_trips) {
    for (int byte = 0; byte < 256; byte++) {
        double encoded = byte / 255.0;
        double linear = encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
        assert_near(mote_srgb_to_linear((float)encoded), linear, 1e-6 * linear);
        assert_near(mote_linear_to_srgb((float)linear), encoded, 1e-6 * encoded);
    }
}

TEST(black_and_white_are_exact) {
    assert_true(mote_srgb_to_linear(0) == 0 && mote_linear_to_srgb(0) == 0);
    assert_true(mote_srgb_to_linear(1) == 1 && mote_linear_to_srgb(1) == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_matches_the_standard_and_round_trips),
        cmocka_unit_test(black_and_white_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
