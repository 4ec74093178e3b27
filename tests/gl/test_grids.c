// Grids and scatter on the device.
#include "sim_pair.h"
#include "support/gas.h"

TEST(a_cell_reads_its_neighbours_by_the_wrap) {
    const char *const wraps[] = {"clamp", "repeat", "zero"};
    for (int i = 0; i < COUNT_OF(wraps); i++)
        check_readers("[37, 11, 6]", wraps[i], &(run_setup){.create = create_on_gpu});
}

TEST(diffusion_agrees) {
    sim_pair pair;
    pair_open(&pair, scene_text(SPOT_OF_INK, "cells: [33, 17]", 20.0), NULL);
    require(mote_sim_set(pair.cpu.sim, "s.diffuse.rate", &(float){200}, 1, NULL));
    require(mote_sim_set(pair.gpu.sim, "s.diffuse.rate", &(float){200}, 1, NULL));
    pair_step_on_device(&pair, 5);
    assert_near(column_sum(pair.gpu.sim, "s", "ink"), 1, 1e-5);
    pair_check_agreement(&pair, "diffusion", 1e-6);
    pair_close(&pair);
}

TEST(a_gas_agrees_around_an_obstacle) {
    sim_pair pair;
    pair_open(&pair,
              scene_text(STIRRED_GAS, "cells: [4, 3, 4]",
                         "collide_sphere: {radius: 0.3, position: [0.5, 0, 0.5]},", "cycles: 1"),
              NULL);
    pair_step_on_device(&pair, 3);
    pair_check_agreement(&pair, "a gas", 1e-4);
    pair_close(&pair);
}

TEST(a_value_that_is_not_finite_becomes_0_and_its_cell_stays) {
    sim_pair pair;
    pair_open(&pair, GRID_WITH_A_FAULT, NULL);
    pair_step(&pair, 2);
    assert_int_equal(run_points(&pair.gpu)->non_finite, 2);
    pair_check_agreement(&pair, "a fault", 1e-5);
    pair_close(&pair);
}

TEST(births_in_cells_agree) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [cells: {grid: g, count: 50, rate: 600}]\n"
              "  - name: g\n    grid: {cells: [30, 20]}\n    attributes: {density: float}\n"
              "    init: [kernel: {code: 'void main() { density = P.x; }'}]\n",
              NULL);
    pair_step(&pair, 2);
    pair_check_agreement(&pair, "births in cells", 1e-5);
    pair_close(&pair);
    check_hot_cell("[37, 23, 11]", &(run_setup){.create = create_on_gpu});
}

TEST(kernels_scatter_to_rows) {
    check_scatter_to_rows(&(run_setup){.create = create_on_gpu});
    check_scatter_to_neighbours(&(run_setup){.create = create_on_gpu});
}

TEST(measures_are_totals_means_and_bounds) {
    check_measures(&(run_setup){.create = create_on_gpu});
    check_measures_of_any_size(&(run_setup){.create = create_on_gpu});
}

TEST(slime_agrees_and_is_the_same_in_every_run) {
    sim_pair pair;
    pair_open(&pair, scene_text(SLIME, 20000, 64), NULL);
    pair_step_on_device(&pair, 3);
    assert_near(column_sum(pair.gpu.sim, "trail", "scent"), 3 * 20000, 0.1);
    pair_check_agreement(&pair, "slime", 1e-3);
    assert_int_equal(
        mote_sim_hash(pair.gpu.sim),
        hash_after(scene_text(SLIME, 20000, 64), &(run_setup){.create = create_on_gpu}, 3));
    pair_close(&pair);
}

TEST(joined_systems_grow_and_have_children) {
    sim_pair pair;
    int first_capacity = gpu->first_capacity;
    gpu->first_capacity = 1;
    pair_open(&pair,
              ONE_SYSTEM "    substeps: 3\n"
                         "    emit: [box: {rate: '3600.0 + time'}]\n"
                         "    update: [kernel: {uniforms: {to: {system: t, attribute: hits}}, "
                         "code: 'void main() { scatterAdd(to, id, 1.0); }'}]\n"
                         "  - {name: t, attributes: {hits: float}, emit: [point: {source: s, "
                         "event: birth, count: 1}]}\n",
              NULL);
    gpu->first_capacity = first_capacity;
    pair_step(&pair, 10);
    assert_int_equal(mote_sim_points(pair.gpu.sim, "t")->count, 600);
    pair_check_agreement(&pair, "growth", 1e-5);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_reads_its_neighbours_by_the_wrap),
        cmocka_unit_test(diffusion_agrees),
        cmocka_unit_test(a_gas_agrees_around_an_obstacle),
        cmocka_unit_test(births_in_cells_agree),
        cmocka_unit_test(a_value_that_is_not_finite_becomes_0_and_its_cell_stays),
        cmocka_unit_test(kernels_scatter_to_rows),
        cmocka_unit_test(measures_are_totals_means_and_bounds),
        cmocka_unit_test(slime_agrees_and_is_the_same_in_every_run),
        cmocka_unit_test(joined_systems_grow_and_have_children),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
