// Balls on height fields whose features are smaller than they are.
#include "assets.h"

#include <math.h>

static void drop(running *run, const char *emit, const char *terrain, int steps) {
    open_collision(run, emit,
                   scene_text("collide_height: {point_radius: 0.3, bounce: 0, %s}", terrain),
                   FALLING);
    run_steps(run, steps);
}

// The rims are 0.18 m to each side, so the centre rests 0.24 m above them, as in a 3-4-5 triangle.
TEST(a_ball_rests_on_the_rims_of_a_trench) {
    const char *const trenches[] = {"height: 'abs(P.x) < 0.18 ? -2.0 : 0.0'",
                                    "height: 'abs(0.8 * P.x + 0.6 * P.z) < 0.18 ? -2.0 : 0.0'",
                                    "file: trench.png, size: [1.01, 2, 1], position: [0, -2, 0]"};
    uint8_t pixels[2][101];
    for (int i = 0; i < 202; i++)
        pixels[i / 101][i % 101] = fabs(i % 101 - 50.0) < 18 ? 0 : 255;
    scratch_write_image(assets_folder(), "trench.png",
                        (mote_image){101, 2, MOTE_PIXEL_GRAY8, pixels});

    for (int i = 0; i < COUNT_OF(trenches); i++) {
        running run;
        drop(&run,
             "point: {count: 4, position: [0.09 - 0.03 * id, 1, 0], velocity: [0, -2.0 * id * id * "
             "id, 0]}",
             trenches[i], 90);
        for (int row = 0; row < 4; row++) {
            assert_near(run_floats(&run, "P.y")[row], 0.24, 0.01);
            assert_near(run_floats(&run, "vel.y")[row], 0, 0.2);
        }
        run_close(&run);
    }
}

TEST(a_ball_stops_short_of_a_cliff_and_of_a_thin_ridge) {
    const char *const walls[] = {"height: 'P.x > 0.0 ? 5.0 : 0.0'",
                                 "file: ridge.png, size: [2.02, 5, 1]"};
    for (int i = 0; i < COUNT_OF(walls); i++) {
        running run;
        drop(&run, "point: {count: 3, position: [-1, 0.3, 0], velocity: [1.0 + 30.0 * id, 0, 0]}",
             walls[i], 50);
        for (int row = 0; row < 3; row++) {
            assert_between(run_floats(&run, "P.x")[row], -0.35, -0.29);
            assert_near(run_floats(&run, "P.y")[row], 0.3, 0.02);
        }
        run_close(&run);
    }
}

// With no friction it gains g sin(a) a second, where tan(a) is 3 / 4.
TEST(a_ball_slides_straight_down_a_smooth_slope) {
    running run;
    drop(&run, "point: {count: 1, position: [0, 0.375, 0.013]}", "height: '-0.75 * P.x'", 60);
    assert_near(length_of(&run, "vel", 0), 9.81 * 0.6, 0.01);
    assert_near(*run_floats(&run, "P.z"), 0.013, 1e-4);
    assert_near(*run_floats(&run, "P.y") + 0.75 * *run_floats(&run, "P.x"), 0.375, 1e-3);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_rests_on_the_rims_of_a_trench),
        cmocka_unit_test(a_ball_stops_short_of_a_cliff_and_of_a_thin_ridge),
        cmocka_unit_test(a_ball_slides_straight_down_a_smooth_slope),
    };
    return run_compiled_and_listed(tests);
}
