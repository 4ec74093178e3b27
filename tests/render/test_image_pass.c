// Image passes in the interpreter.
#include "support/image_pass.h"

#include "render/software/image_pass.h"
#include "support/check.h"

// The target starts as 8 in every channel.
static void check_pass(int threads, mote_simd simd, pass_blend blend, float kept, pixel_box box) {
    host own;
    host_open(&own, threads, simd);
    mote_error error = {0};
    arena memory = {.context = own.context, .error = &error};
    planar_image ramp, target;
    require(mote_planar_create(&ramp, &memory, PASS_WIDTH, PASS_HEIGHT, 1) &&
            mote_planar_create(&target, &memory, PASS_WIDTH, PASS_HEIGHT, 4));
    for (int i = 0; i < 4 * PASS_WIDTH * PASS_HEIGHT; i++) {
        int x = i / 4 % PASS_WIDTH, y = i / 4 / PASS_WIDTH;
        planar_row(&ramp, 0, y)[x] = ramp_at((float)x, (float)y);
        planar_row(&target, i % 4, y)[x] = 8;
    }

    const image_pass *pass = mote_image_pass_create(&memory, own.context, &sample_pass, blend);
    assert_string_equal(error.message, "");
    mote_image_pass_run(&(image_job){pass, &target, &sample_values, {&ramp}, .box = &box});

    for (int i = 0; i < 4 * PASS_WIDTH * PASS_HEIGHT; i++) {
        int x = i / 4 % PASS_WIDTH, y = i / 4 / PASS_WIDTH;
        bool is_inside = x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
        float expected = is_inside ? sample_result(x, y, i % 4) + kept : 8;
        assert_between(planar_row(&target, i % 4, y)[x], expected, expected);
    }
    mote_arena_release(&memory);
    host_close(&own);
}

TEST(fetches_stop_at_the_edge_on_any_threads) {
    check_pass(1, MOTE_SIMD_SCALAR, PASS_REPLACE, 0, (pixel_box){-9, 999, -9, 999});
    check_pass(3, MOTE_SIMD_BEST, PASS_REPLACE, 0, (pixel_box){-9, 999, -9, 999});
}

TEST(a_pass_blends_within_its_box) {
    check_pass(1, MOTE_SIMD_BEST, PASS_ADD, 8, (pixel_box){45, 77, 2, 11});
    check_pass(1, MOTE_SIMD_BEST, PASS_OVER, 6, (pixel_box){3, 300, 9, 9});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fetches_stop_at_the_edge_on_any_threads),
        cmocka_unit_test(a_pass_blends_within_its_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
