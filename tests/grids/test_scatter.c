// Scatter: deposits, writes to other systems' rows, and measures.
#include "support/grids.h"

#include "mote/snapshot.h"

#include <stdlib.h>

// Takes the emitter and the grid's keys.
#define PEN                                                                                       \
    ONE_SYSTEM "    emit: [%s]\n"                                                                 \
               "    update: [deposit: {grid: g, attribute: ink, rate: 3, value: 'vec2(1, -2)'}, " \
               "color_over_life]\n"                                                               \
               "  - {name: g, grid: {%s}, attributes: {ink: vec2}}\n"

TEST(a_deposit_keeps_its_sum_and_its_centre) {
    running run;
    run_open(&run,
             scene_text(PEN, "point: {count: 1, life: 9, position: [0.1, -0.2, 0.33]}",
                        "cells: [9, 8, 7], size: [2, 2, 2]"),
             NULL);
    assert_near(column_sum(run.sim, "g", "ink.x"), 0, 0);
    run_steps(&run, 20);
    assert_near(column_sum(run.sim, "g", "ink.x"), 1, 1e-6);
    assert_near(column_sum(run.sim, "g", "ink.y"), -2, 2e-6);
    assert_near(column_moment(run.sim, "g", "ink.x", "P.x", 1), 0.1, 1e-6);
    assert_near(column_moment(run.sim, "g", "ink.x", "P.y", 1), -0.2, 1e-6);
    assert_near(column_moment(run.sim, "g", "ink.x", "P.z", 1), 0.33, 1e-6);
    run_close(&run);
}

// One point is a quarter of a cell inside the box, and one is far outside.
TEST(deposits_at_the_sides_follow_the_wrap) {
    const double expected[] = {1, 2, 2, 0.75};
    for (int i = 0; i < COUNT_OF(grid_wraps); i++) {
        running run;
        char keys[64];
        snprintf(keys, sizeof keys, "cells: [6, 6], wrap: %s", grid_wraps[i]);
        run_open(
            &run,
            scene_text(PEN,
                       "point: {count: 2, life: 9, position: 'vec3(2.75, -41.3 * float(id), 9)'}",
                       keys),
            NULL);
        run_steps(&run, 20);
        assert_near(column_sum(run.sim, "g", "ink.x"), expected[i], 2e-6);
        run_close(&run);
    }
}

TEST(many_tiny_deposits_keep_their_sum) {
    running run;
    run_open(&run, scene_text(PEN, "box: {count: 10000, life: 9}", "cells: [6, 6, 6]"),
             &(run_setup){.settings = {"s.deposit.rate=1e-6"}});
    run_steps(&run, 3);
    assert_near(column_sum(run.sim, "g", "ink.x") / 5e-4, 1, 3e-6);
    run_close(&run);
}

// Births are at the middles of 1,000 equal spans of a second, so their ages sum to 500 s.
TEST(a_new_particle_deposits_only_for_its_part_of_a_substep) {
    running run;
    run_open(&run, scene_text(PEN, "box: {rate: 1000, life: 9}", "cells: [6, 6]"), NULL);
    run_steps(&run, 60);
    assert_near(column_sum(run.sim, "g", "ink.x"), 3 * 500, 0.01);
    run_close(&run);
}

TEST(kernels_scatter_to_rows) {
    check_scatter_to_rows(NULL);
    check_scatter_to_rows(&(run_setup){.unfused = true});
}

TEST(measures_are_totals_means_and_bounds) {
    check_measures(NULL);
    check_measures_of_any_size(NULL);
}

TEST(large_sums_are_exact_on_any_threads) {
    for (int threads = 1; threads <= 3; threads += 2) {
        running run;
        run_open(&run,
                 ONE_SYSTEM "    emit: [point: {count: 65536}]\n"
                            "measures: {m: {total: 'vec2(float(id) - 32767.0, 32767)'}}\n",
                 &(run_setup){.threads = threads});
        assert_near(column_sum(run.sim, "measures", "m.x"), 32768, 0);
        assert_near(column_sum(run.sim, "measures", "m.y"), 65536.0 * 32767, 0);
        run_close(&run);
    }
}

TEST(a_target_that_grows_gets_all_that_is_scattered) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    attributes: {hits: float}\n"
             "    emit: [point: {rate: '12000.0 + time'}]\n"
             "    update: [kernel: {uniforms: {to: {system: s, attribute: hits}}, code: 'void "
             "main() { hits = 0.0; scatterAdd(to, TDNumElements() - 1u - TDIndex(), 1.0); }'}]\n",
             NULL);
    run_steps(&run, 10);
    assert_near(column_sum(run.sim, "s", "hits"), 2000, 0);
    run_close(&run);
}

// Each substep the grid doubles what it has been given, so any other order would show.
TEST(joined_systems_take_their_substeps_together) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 1}]\n"
                        "    update: [deposit: {grid: g, attribute: a, rate: 180}]\n"
                        "  - {name: g, substeps: 3, grid: {cells: [1, 1]}, attributes: {a: float}, "
                        "update: [kernel: {code: 'void main() { a *= 2.0; }'}]}\n",
             NULL);
    run_steps(&run, 1);
    assert_int_equal(mote_effect_system(run.effect, 0)->substeps, 3);
    assert_near(column_sum(run.sim, "g", "a"), 14, 1e-5);
    run_close(&run);
}

// Workers have sums of their own for the narrow grid, and share those of the wide one.
TEST(slime_has_one_hash_on_all_threads_and_instruction_sets) {
    const int widths[] = {64, 4000};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        const char *scene = scene_text(SLIME, 20000, widths[i]);
        uint64_t expected = hash_after(scene, &(run_setup){.unfused = true}, 3);
        FOR_EACH_SIMD(simd) {
            assert_int_equal(
                hash_after(scene, &(run_setup){.threads = 2 + (int)simd % 3, .simd = simd}, 3),
                expected);
        }
    }
}

TEST(a_loop_over_neighbours_scatters_once_for_each_pair_on_any_threads) {
    check_scatter_to_neighbours(NULL);
    check_scatter_to_neighbours(&(run_setup){.threads = 3});
}

TEST(a_snapshot_carries_a_grid_on) {
    running first, second;
    run_open(&first, scene_text(SLIME, 500, 64), NULL);
    run_open(&second, scene_text(SLIME, 500, 64), NULL);
    run_steps(&first, 4);
    assert_near(column_sum(first.sim, "trail", "scent"), 4 * 500, 0.01);

    mote_error error;
    size_t size = mote_sim_snapshot_size(first.sim);
    void *bytes = malloc(size);
    require_ok(mote_sim_save(first.sim, bytes, size, &error), error);
    require_ok(mote_sim_restore(second.sim, bytes, size, &error), error);
    free(bytes);

    run_steps(&first, 3);
    run_steps(&second, 3);
    assert_int_equal(mote_sim_hash(second.sim), mote_sim_hash(first.sim));
    run_close(&first);
    run_close(&second);
}

#define SCATTERS(list, sampler, call) \
    list ": [kernel: {uniforms: {f: {" sampler "}}, code: 'void main() { " call "; }'}]}]"

TEST(misuse_is_refused) {
    static const char *const cases[][2] = {
        {SCATTERS("forces", "grid: g, attribute: a", "deposit(f, P, 1.0)"), "only `update`"},
        {SCATTERS("update", "grid: g, attribute: a", "deposit(f, P, vel)"),
         "is float, and this value is vec3"},
        {SCATTERS("update", "grid: g, attribute: P", "deposit(f, P, vel)"), "cannot move"},
        {SCATTERS("update", "system: s, attribute: vel", "deposit(f, P, vel)"),
         "sampler of a grid"},
        {SCATTERS("update", "system: s, attribute: vel", "vel = sampleField(f, P).xyz"),
         "only a grid can be sampled"},
        {SCATTERS("update", "system: s, attribute: id", "scatterAdd(f, 0, 1.0)"),
         "no float or vector"},
        {"update: [deposit: {grid: gg, attribute: a}]}]", "no system \"gg\""},
        {"update: [deposit: {grid: g}]}]", "`attribute`"},
        {"space: local, update: [deposit: {grid: g, attribute: a}]}]", "differ in their `space`"},
        {"}]\nmeasures: {m: {mean: P}}", "`of` to name"},
        {"}]\nmeasures: {m: {mean: P, max: P, of: s}}", "one of `total`"},
        {"}]\nmeasures: {a: {mean: P, of: s}}", "already an attribute"},
        {"}]\nmeasures: {m: {total: 'P.y > 0.0', of: s}}", "to count"},
        {"}, {name: t, emit: [point: {rate: m}]}]\nmeasures: {m: {total: 1, of: s}}",
         "read a measure"},
        {"}, {name: t, emit: [point: {per_metre: 1, position: m}]}]\nmeasures: {m: {mean: P, of: "
         "s}}",
         "from a measure"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            scene_error(
                scene_text(
                    "mote: 1\nsystems: [{name: g, grid: {cells: [4, 4]}, attributes: {a: float}}, "
                    "{name: s, emit: [point: {count: 1}], %s",
                    cases[i][0]),
                NULL)
                .message,
            cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deposit_keeps_its_sum_and_its_centre),
        cmocka_unit_test(deposits_at_the_sides_follow_the_wrap),
        cmocka_unit_test(many_tiny_deposits_keep_their_sum),
        cmocka_unit_test(a_new_particle_deposits_only_for_its_part_of_a_substep),
        cmocka_unit_test(kernels_scatter_to_rows),
        cmocka_unit_test(measures_are_totals_means_and_bounds),
        cmocka_unit_test(large_sums_are_exact_on_any_threads),
        cmocka_unit_test(a_target_that_grows_gets_all_that_is_scattered),
        cmocka_unit_test(joined_systems_take_their_substeps_together),
        cmocka_unit_test(slime_has_one_hash_on_all_threads_and_instruction_sets),
        cmocka_unit_test(a_loop_over_neighbours_scatters_once_for_each_pair_on_any_threads),
        cmocka_unit_test(a_snapshot_carries_a_grid_on),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
