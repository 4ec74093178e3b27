// Version 1 knew a stuck point's collider by its place in the list.
#include "saved.h"

#define FOLDER PROJECT_ROOT "/tests/snapshot/v1_colliders/"

// The expected positions are those that mote 0.1 reached, 30 steps after the snapshot.
TEST(points_that_version_1_left_stuck_ride_on_with_their_colliders) {
    static const float heights[] = {0.5f, 1.125f, 0.9968649f, 0.5001149f, 0.5f, -1};
    static const float depths[] = {0.8888888f, 0, 0.9440961f, 0.8889017f, 0.8888889f, 0.7222222f};
    running run;
    mote_error error;
    run_open(&run, NULL, &(run_setup){.path = FOLDER "scene.yaml"});
    require_ok(mote_sim_restore_file(run.sim, FOLDER "state.snap", &error), error);
    run_steps(&run, 30);

    assert_int_equal(run_count(&run), 6);
    for (int row = 0; row < 6; row++) {
        assert_int_equal(((const int32_t *)mote_sim_column(run.sim, NULL, "stuck"))[row], row + 1);
        assert_near(run_floats(&run, "P.y")[row], heights[row], 1e-5);
        assert_near(run_floats(&run, "P.z")[row], depths[row], 1e-5);
    }
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_that_version_1_left_stuck_ride_on_with_their_colliders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
