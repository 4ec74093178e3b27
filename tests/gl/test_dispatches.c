// What a step costs on any GPU, and can be counted without one. test_constraints.c has the flag's.
#include "sim_pair.h"

static int dispatches_in_a_step(const char *text, run_setup setup) {
    running run;
    setup.create = create_on_gpu;
    run_open(&run, text, &setup);
    run_steps(&run, 1);

    uint64_t before = gpu->dispatches;
    run_steps(&run, 1);
    int count = (int)(gpu->dispatches - before);
    run_close(&run);
    return count;
}

TEST(the_swarm_takes_its_pass_and_its_deaths) {
    run_setup swarm = {.path = PROJECT_ROOT "/examples/swarm.yaml",
                       .settings = {"swarm.sphere.count=5000"}};
    assert_int_equal(dispatches_in_a_step(NULL, swarm), 2);
}

TEST(the_fountain_adds_two_for_its_births) {
    assert_int_equal(
        dispatches_in_a_step(NULL, (run_setup){.path = PROJECT_ROOT "/examples/fountain.yaml"}), 4);
}

TEST(a_small_fluid_takes_eight_in_a_substep) {
    static const char water[] =
        ONE_SYSTEM "    emit: [lattice: {size: [1, 1, 0], spacing: 0.025}]\n"
                   "    forces: [gravity, fluid: {spacing: 0.025, dimensions: 2}]\n";
    assert_int_equal(dispatches_in_a_step(water, (run_setup){0}), 8 * 13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_swarm_takes_its_pass_and_its_deaths),
        cmocka_unit_test(the_fountain_adds_two_for_its_births),
        cmocka_unit_test(a_small_fluid_takes_eight_in_a_substep),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
