// A morph on the device, whose partners the CPU chooses.
#include "sim_pair.h"

// The lattices' places are exact, so both sims choose the same partners.
TEST(a_morph_reads_back_only_as_it_starts) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nsystems:\n"
              "  - {name: a, emit: [lattice: {size: [8, 2, 2], spacing: 0.5, color: [1, 0, 0]}]}\n"
              "  - name: s\n"
              "    emit: [lattice: {size: [2, 4, 4], spacing: 0.5, position: [0, 8, 0]}]\n"
              "    update: [morph: {to: a, start: 0.11, seconds: 0.3, looks: true}]\n",
              NULL);
    assert_int_equal(pair_count_read_backs(&pair, 6), 0);
    assert_true(pair_count_read_backs(&pair, 1) > 0);
    assert_int_equal(pair_count_read_backs(&pair, 9), 0);
    pair_check_agreement(&pair, "on the way", 1e-4);

    pair_step(&pair, 12);
    assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean, 0, 1e-5);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_morph_reads_back_only_as_it_starts)};
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
