// A scene's `loop` on the device.
#include "sim_pair.h"

#include "support/loops.h"

TEST(each_lap_ends_with_the_points_that_the_first_began_with) {
    running run;
    run_open(&run, loop_scenes[0], &(run_setup){.create = create_on_gpu});
    expect_laps_alike(run.sim, run.effect);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lap_ends_with_the_points_that_the_first_began_with),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
