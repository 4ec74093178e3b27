// A kernel's loops over its neighbours.
#include "support/neighbour_loops.h"

#include "mote/neighbours.h"

#include <stdlib.h>

#define KERNEL(list, code) "    " list ": [kernel: {code: 'void main() { " code " }'}]\n"

static uint64_t hash_of_results(const char *each, int count, run_setup setup) {
    static const char *const columns[] = {"id", "sum", "nearest", "few", "posts", "step"};
    running run;
    run_open(&run, loops_over_neighbours(each, count), &setup);
    run_steps(&run, 3);

    uint64_t hash = 0;
    for (int k = 0; k < COUNT_OF(columns); k++) {
        const uint32_t *words = mote_sim_column(run.sim, "s", columns[k]);
        uint64_t total = 0;
        for (int row = 0; row < mote_sim_points(run.sim, "s")->count; row++, next_random(&hash)) {
            hash ^= words[row];
            total += words[row];
        }
        require(total > 0);
    }
    run_close(&run);
    return hash;
}

TEST(a_search_finds_what_brute_force_finds) {
    uint64_t expected = hash_of_results(BY_BRUTE_FORCE, 700, (run_setup){0});
    FOR_EACH_SIMD(simd)
    require(hash_of_results(BY_SEARCH, 700, (run_setup){.simd = simd}) == expected);
    require(hash_of_results(BY_SEARCH, 700, (run_setup){.unfused = true}) == expected);
}

// Sums of floats show the order of the neighbours.
static const char *swirl(const char *integrator) {
    return scene_text(ONE_SYSTEM
                      "    integrator: %s\n"
                      "    emit: [sphere: {count: 5000, rate: 900, life: 0.04}]\n"
                      "    forces:\n"
                      "      - gravity\n"
                      "      - kernel: {code: 'void main() { for (int i : "
                      "neighbours(0.15)) accel += TDIn_P(0, i).yzx - TDIn_vel(0, i); }'}\n",
                      integrator);
}

TEST(the_bits_are_the_same_for_any_threads) {
    const char *const integrators[] = {"verlet", "rk4"};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        uint64_t expected = hash_after(swirl(integrators[i]), NULL, 2);
        FOR_EACH_SIMD(simd)
        require(hash_after(swirl(integrators[i]), &(run_setup){.threads = 3, .simd = simd}, 2) ==
                expected);
    }
}

// Whole numbers add up alike in any order.
TEST(every_integrator_takes_the_force_as_it_does_by_brute_force) {
    const char *const integrators[] = {"semi_implicit", "explicit", "verlet", "rk4"};
    const char *const loops[] = {BY_BRUTE_FORCE, BY_SEARCH};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        uint64_t hashes[2];
        for (int k = 0; k < 2; k++)
            hashes[k] = points_hash_after(
                scene_text(ONE_SYSTEM "    integrator: %s\n"
                                      "    emit: [sphere: {count: 200, rate: 900}]\n"
                                      "    forces:\n      - gravity\n      - kernel:\n"
                                      "          code: |\n"
                                      "            #define EACH(other, input, radius) %s\n"
                                      "            void main() {\n"
                                      "                float count = 0.0;\n"
                                      "                EACH(other, 0, 0.4) count++;\n"
                                      "                accel.y += count * dt;\n"
                                      "            }\n",
                           integrators[i], loops[k]),
                NULL, 4);
        require(hashes[0] == hashes[1]);
    }
}

TEST(in_a_pile_a_point_sees_its_nearest_and_there_is_a_warning) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [sphere: {count: 4200, radius: 0.01, position: [0.5, 0.5, 0.5]}]\n" KERNEL(
                 "update", "pscale = 0.0; for (uint i : neighbours(1.0)) pscale++;"),
             NULL);
    run_steps(&run, 1);
    for (int row = 0; row < run_count(&run); row++)
        assert_near(run_floats(&run, "pscale")[row], MOTE_NEIGHBOUR_SAMPLE, 0);
    assert_int_equal(run.recorder.warnings, 1);
    run_close(&run);
}

TEST(a_grids_cells_can_count_the_particles_around_them) {
#define CELLS(code)                                                                      \
    ONE_SYSTEM "    grid: {cells: [5, 5]}\n    attributes: {seen: float}\n"              \
               "    update: [kernel: {inputs: [t], code: 'void main() { " code " }'}]\n" \
               "  - {name: t, emit: [point: {count: 3, position: [1, 0, 0]}]}\n"
    running run;
    run_open(&run, CELLS("for (uint i : neighbours(1, 1.2)) seen++;"), NULL);
    run_steps(&run, 1);
    const float *seen = mote_sim_column(run.sim, "s", "seen");
    for (int row = 0; row < 25; row++)
        assert_near(seen[row], abs(row % 5 - 3) + abs(row / 5 - 2) <= 1 ? 3 : 0, 0);
    run_close(&run);

    mote_error error = scene_error(
        CELLS("seen = laplacian(seen); for (uint i : neighbours(1, 1.2)) seen++;"), NULL);
    assert_contains(error.message, "cannot also read nearby cells");
}

TEST(a_loop_scatters_once_for_each_neighbour) {
#define DEPOSITS(code)                                                                       \
    ONE_SYSTEM "    emit: [point: {count: 3}]\n    integrator: none\n    update:\n"          \
               "      - deposit: {grid: g, attribute: ink, rate: 60}\n"                      \
               "      - kernel: {uniforms: {to: {grid: g, attribute: ink}}, code: 'uniform " \
               "sampler3D to; void main() { for (uint i : neighbours(1.0)) " code " }'}\n"   \
               "  - {name: g, grid: {cells: [1, 1]}, attributes: {ink: float}}\n"
    running run;
    run_open(&run, DEPOSITS("vel.x++;"), NULL);
    run_steps(&run, 1);
    assert_near(*(const float *)mote_sim_column(run.sim, "g", "ink"), 3, 1e-5);
    run_close(&run);

    run_open(&run, DEPOSITS("deposit(to, P, 1.0);"), NULL);
    run_steps(&run, 1);
    assert_near(*(const float *)mote_sim_column(run.sim, "g", "ink"), 3 + 3 * 2, 1e-5);
    run_close(&run);
}

TEST(a_neighbour_that_has_just_turned_non_finite_dies_alone) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [sphere: {count: 50}]\n"
                        "    update:\n"
                        "      - kernel: {name: fault, code: 'void main() { if (id == 3u) vel.x /= "
                        "0.0; if (id == 4u) P.x /= 0.0; }'}\n"
                        "      - kernel: {code: 'void main() { for (uint i : neighbours(9.0)) "
                        "vel += TDIn_vel(0, i) + TDIn_P(0, i); }'}\n",
             NULL);
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 48);
    run_close(&run);
}

TEST(an_endless_loop_around_or_inside_a_search_is_reported) {
    const char *const codes[] = {"while (P.x < 9.0) for (uint i : neighbours(1.0)) vel.x++;",
                                 "for (uint i : neighbours(1.0)) while (P.x < 9.0) vel.x++;"};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        running run;
        run_open(&run,
                 scene_text("max_iterations: 1000\n" ONE_SYSTEM
                            "    emit: [sphere: {count: 9}]\n" KERNEL("update", "%s"),
                            codes[i]),
                 NULL);
        mote_error error;
        require(!mote_sim_step(run.sim, &error));
        assert_contains(error.message, "this loop was still going");
        run_close(&run);
    }
}

TEST(mistakes_are_named) {
    static const char *const cases[][3] = {
        {"init", "for (uint i : neighbours(1.0)) vel.x++;", "while they are being born"},
        {"update", "for (uint i : neighbours(P.x)) vel.x++;", "differs from point to point"},
        {"update", "for (uint i : neighbours(TDIn_P(0, 0u).x)) vel.x++;",
         "cannot come from a point"},
        {"update", "for (float i : neighbours(1.0)) vel.x++;", "declare a uint"},
        {"update", "for (uint i : neighbors(1.0)) vel.x++;", "neighbours"},
        {"update", "for (uint i : neighbours(2, 1.0)) vel.x++;", "there is no input 2"},
        {"update", "for (uint i : neighbours(1.0)) for (uint k : neighbours(1.0)) vel.x++;",
         "inside another"},
        {"update",
         "for (uint i : neighbours(1.0)) vel.x++; for (uint i : neighbours(1, 1.0)) vel.x++;",
         "searches one input"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [point: {count: 1}]\n"
                                  "    %s: [kernel: {inputs: [t], code: 'void main() { %s }'}]\n"
                                  "  - {name: t, emit: [point: {count: 1}]}\n",
                       cases[i][0], cases[i][1]),
            NULL);
        assert_contains(error.message, cases[i][2]);
        assert_int_equal(error.line, 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_what_brute_force_finds),
        cmocka_unit_test(the_bits_are_the_same_for_any_threads),
        cmocka_unit_test(every_integrator_takes_the_force_as_it_does_by_brute_force),
        cmocka_unit_test(in_a_pile_a_point_sees_its_nearest_and_there_is_a_warning),
        cmocka_unit_test(a_grids_cells_can_count_the_particles_around_them),
        cmocka_unit_test(a_loop_scatters_once_for_each_neighbour),
        cmocka_unit_test(a_neighbour_that_has_just_turned_non_finite_dies_alone),
        cmocka_unit_test(an_endless_loop_around_or_inside_a_search_is_reported),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
