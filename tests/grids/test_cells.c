// Grids: their cells, their reads of each other, their samplers, and diffusion.
#include "support/grids.h"

TEST(cells_are_centred_in_the_box_with_x_changing_fastest) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    grid: {cells: [5, 3, 7], size: [1, 6, 7], position: [10, 20, 30]}\n"
                        "    attributes: {cell: ivec3}\n"
                        "    init: [kernel: {code: 'void main() { cell = cellIndex(); }'}]\n",
             NULL);
    const mote_grid_info *grid = mote_effect_system(run.effect, 0)->grid;
    assert_int_equal(grid->dimensions, 3);
    assert_near(grid->size[1], 6, 0);

    require(mote_sim_move(run.sim, mote_vec3_make(5, 0, 0), mote_quat_identity(), NULL));
    run_steps(&run, 2);
    assert_int_equal(run_count(&run), 105);
    for (int row = 0; row < 105; row++) {
        int cell[] = {row % 5, row / 5 % 3, row / 15};
        assert_int_equal(((const int *)mote_sim_column(run.sim, NULL, "cell.y"))[row], cell[1]);
        assert_near(run_floats(&run, "P.x")[row], 9.6 + 0.2 * cell[0], 1e-5);
        assert_near(run_floats(&run, "P.y")[row], 18 + 2 * cell[1], 1e-5);
        assert_near(run_floats(&run, "P.z")[row], 27 + cell[2], 1e-5);
    }
    require(!mote_sim_spawn(run.sim, NULL, 1, NULL, 0, NULL));
    run_close(&run);
}

TEST(a_cell_reads_its_neighbours_by_the_wrap) {
    const char *const shapes[] = {"[1100, 9]", "[389, 6, 4]", "[37, 11, 6]",
                                  "[3, 2, 2]", "[64, 1, 32]", "[1, 700]"};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        for (int k = 0; k < COUNT_OF(grid_wraps); k++)
            check_readers(shapes[i], grid_wraps[k], NULL);
}

TEST(a_later_kernel_reads_what_an_earlier_one_wrote) {
    const char *scene = ONE_SYSTEM
        "    grid: {cells: [40, 30], size: [4, 6]}\n"
        "    attributes: {a: float, curve: float, slope: vec3, moved: float}\n"
        "    update:\n"
        "      - kernel: {code: 'void main() { a = P.x * P.x + 2.0 * P.y; }'}\n"
        "      - kernel: {name: b, code: 'void main() { curve = laplacian(a); slope = gradient(a);"
        " moved = neighbourCell(a, vec2(0.0, 1.25)); a = 0.0; }'}\n";
    running run;
    run_open(&run, scene, NULL);
    run_steps(&run, 1);

    int row = 7 + 40 * 20;
    double x = run_floats(&run, "P.x")[row];
    assert_near(run_floats(&run, "curve")[row], 2, 1e-3);
    assert_near(run_floats(&run, "slope.x")[row], 2 * x, 1e-4);
    assert_near(run_floats(&run, "slope.y")[row], 2, 1e-4);
    assert_near(run_floats(&run, "slope.z")[row], 0, 0);
    assert_near(run_floats(&run, "moved")[row], x * x + 2 * (1.1 + 0.25), 1e-5);
    assert_int_equal(run_points_hash(&run),
                     points_hash_after(scene, &(run_setup){.unfused = true}, 1));
    run_close(&run);
}

// Takes the grid's keys, and where the particle is. The field is linear, so samples are exact.
#define PROBE                                                                           \
    ONE_SYSTEM                                                                          \
    "    attributes: {early: float, found: vec4, slope: vec3}\n"                        \
    "    emit: [point: {count: 1, position: %s}]\n"                                     \
    "    init: [kernel: {name: k, uniforms: {f: {grid: g, attribute: a}}, code: 'void " \
    "main() { early = sampleField(f, P).x; }'}]\n"                                      \
    "    update: [kernel: {uniforms: {f: {grid: g, attribute: a}}, code: 'void main() " \
    "{ found = sampleField(f, P); slope = sampleGradient(f, P); }'}]\n"                 \
    "  - name: g\n    grid: {position: [1, 0, 0], %s}\n    attributes: {a: vec2}\n"     \
    "    init: [kernel: {code: 'void main() { a = vec2(dot(P, vec3(1, 2, 3)), 7); }'}]\n"

static float probed(const running *run, const char *column) {
    return *(const float *)mote_sim_column(run->sim, "s", column);
}

TEST(particles_sample_a_grid_and_its_gradient) {
    running run;
    run_open(&run, scene_text(PROBE, "[1.3, -0.7, 0.2]", "cells: [10, 12, 9], size: [4, 4, 4]"),
             NULL);
    assert_near(probed(&run, "early"), 0.5, 1e-5);
    for (int i = 0; i < 2; i++) {
        run_steps(&run, 1);
        assert_near(probed(&run, "found.x"), 0.5, 1e-4);
        assert_near(probed(&run, "found.y"), 7, 1e-5);
        assert_near(probed(&run, "found.z"), 0, 0);
        assert_near(probed(&run, "slope.x"), 1, 1e-4);
        assert_near(probed(&run, "slope.z"), 3, 1e-4);
        require(mote_sim_shift_origin(run.sim, mote_vec3_make(8, 3, 0), NULL));
    }
    run_close(&run);
}

// The last column's centre is at x = 2.5, and the first's at -0.5. A 2D grid has no ends in z.
TEST(samples_beyond_the_sides_follow_the_wrap) {
    const double expected[] = {2.5, 0.25 * 2.5 + 0.75 * -0.5, 2.5, 0.25 * 2.5};
    for (int i = 0; i < COUNT_OF(grid_wraps); i++) {
        running run;
        char keys[64];
        snprintf(keys, sizeof keys, "cells: [4, 4], wrap: %s", grid_wraps[i]);
        run_open(&run, scene_text(PROBE, "[3.25, 0, 50]", keys), NULL);
        assert_near(probed(&run, "early"), expected[i], 1e-6);
        run_close(&run);
    }
}

static void check_spot(const running *run, double variance, int axes) {
    const char *const names[] = {"P.x", "P.y", "P.z"};
    assert_near(column_sum(run->sim, "s", "ink"), 1, 1e-5);
    for (int axis = 0; axis < axes; axis++)
        assert_near(column_moment(run->sim, "s", "ink", names[axis], 2), variance, 1e-3 * variance);
    for (int row = 0, count = run_count(run); row < count; row++)
        assert_between(run_floats(run, "ink")[row], 0, 1);
}

TEST(diffusion_gives_a_variance_of_2Dt) {
    const double rates[] = {0.01, 0.1, 0.4, 3};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        running run;
        run_open(&run, scene_text(SPOT_OF_INK, "cells: [129, 81], size: [8, 8]", rates[i]), NULL);
        run_steps(&run, 4);
        check_spot(&run, 2 * rates[i] * 4 / 60, 2);
        run_close(&run);
    }

    running run;
    run_open(&run, scene_text(SPOT_OF_INK, "cells: [31, 33, 35]", 30.0), NULL);
    run_steps(&run, 3);
    check_spot(&run, 3, 3);
    run_close(&run);
}

TEST(diffusion_keeps_its_variance_when_the_host_raises_the_rate) {
    running run;
    run_open(&run, scene_text(SPOT_OF_INK, "cells: [129, 129]", 0.001), NULL);
    require(mote_sim_set(run.sim, "s.diffuse.rate", &(float){600}, 1, NULL));
    run_steps(&run, 3);
    check_spot(&run, 60, 2);
    run_close(&run);
}

TEST(diffusion_at_a_huge_rate_levels_the_grid_and_loses_nothing) {
    for (int i = 0; i < 3; i++) {
        running run;
        char keys[64];
        snprintf(keys, sizeof keys, "cells: [15, 21], wrap: %s", grid_wraps[i]);
        run_open(&run, scene_text(SPOT_OF_INK, keys, 1e30), NULL);
        run_steps(&run, 5);
        for (int row = 0; row < 15 * 21; row++)
            assert_near(run_floats(&run, "ink")[row] * 15 * 21, 1, 1e-3);
        run_close(&run);
    }
}

TEST(a_fading_value_ends_as_0_and_not_denormal) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    grid: {cells: [4, 4]}\n"
                        "    init: [kernel: {name: k, code: 'void main() { pscale = 1e-29; }'}]\n"
                        "    update: [kernel: {code: 'void main() { pscale *= 0.9; }'}]\n",
             NULL);
    run_steps(&run, 160);
    assert_near(column_sum(run.sim, "s", "pscale"), 0, 0);
    run_close(&run);
}

TEST(a_value_that_is_not_finite_becomes_0_and_its_cell_stays) {
    running run;
    run_open(&run, GRID_WITH_A_FAULT, NULL);
    run_steps(&run, 2);
    assert_int_equal(run_count(&run), 81);
    assert_int_equal(run_points(&run)->non_finite, 2);
    assert_near(run_floats(&run, "a")[40], 0, 0);
    assert_contains(run.recorder.last_warning.message, "set to 0");
    run_close(&run);
}

// Takes the system's shape, and the dimensions that it should have.
#define DIMENSIONS                                                               \
    ONE_SYSTEM "    %s\n"                                                        \
               "    attributes: {step: vec3, agrees: float}\n"                   \
               "    update:\n"                                                   \
               "      - kernel:\n"                                               \
               "          code: |\n"                                             \
               "            void main() {\n"                                     \
               "                uint at[cTDDimSize] = TDDimCoords(TDIndex());\n" \
               "                agrees = float(TDDimension() == uint[](%s) && "  \
               "TDDimPointIndex(at) == id);\n"                                   \
               "                at[cTDDimSize - 1u] += 1u;\n"                    \
               "                step = TDIn_P(0, TDDimPointIndex(at)) - P;\n"    \
               "            }\n"

TEST(touchdesigners_dimensions_are_those_of_a_grid_or_a_lattice) {
    static const char *const cases[][3] = {
        {"grid: {cells: [5, 3]}", "5, 3", "step.y"},
        {"grid: {cells: [5, 3, 2]}", "5, 3, 2", "step.z"},
        {"emit: [lattice: {size: [4, 3, 2], spacing: 1}]", "4, 2, 3", "step.y"},
        {"emit: [lattice: {size: [4, 0, 2], spacing: 1}]", "4, 2", "step.z"},
        {"emit: [point: {count: 9, position: 'vec3(id)'}]", "9", "step.x"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, scene_text(DIMENSIONS, cases[i][0], cases[i][1]), NULL);
        run_steps(&run, 1);
        assert_near(column_sum(run.sim, "s", "agrees"), run_count(&run), 0);
        assert_near(run_floats(&run, cases[i][2])[1], 1, 1e-6);
        run_close(&run);
    }
}

TEST(a_grid_that_memory_cannot_hold_is_refused_before_any_cell_is_filled) {
    running run;
    mote_error error;
    run_open(&run, ONE_SYSTEM "    grid: {cells: [300, 300]}\n", NULL);

    bool names_the_grid = false;
    mote_sim *sim = NULL;
    for (long refused = 1; !sim; refused++) {
        run.recorder.refuse_at = run.recorder.allocations + refused;
        sim = mote_sim_create(run.effect, NULL, &error);
        names_the_grid |= !sim && strstr(error.message, "90000 cells of \"s\"");
    }
    require(names_the_grid);
    mote_sim_destroy(sim);
    run_close(&run);
}

TEST(misuse_is_refused) {
    static const char *const cases[][2] = {
        {"grid: {cells: [4096, 4096, 4096]}", "68719476736 cells, and the limit is"},
        {"grid: {cells: [4]}", "2 or 3 numbers"},
        {"grid: {size: [4, 4]}", "needs `cells`"},
        {"grid: {cells: [4, 4], size: [4, 0]}", "at least"},
        {"grid: {cells: [4, 4]}, forces: [gravity]", "cannot have `forces`"},
        {"grid: {cells: [4, 4]}, update: [collide_plane: {bounce: 1}]", "is for particles"},
        {"grid: {cells: [4, 4]}, update: [kernel: {code: 'void main() { P.x = 1.0; }'}]",
         "cannot move"},
        {"grid: {cells: [4, 4]}, update: [kernel: {code: 'void main() { kill(); }'}]", "never die"},
        {"grid: {cells: [4, 4]}, update: [diffuse: {attribute: vell}]", "did you mean \"vel\""},
        {"grid: {cells: [4, 4]}, update: [diffuse: {attribute: vel, rate: P.x}]", "cell to cell"},
        {"grid: {cells: [4, 4]}, init: [kernel: {code: 'void main() { vel = laplacian(vel); }'}]",
         "in `init`"},
        {"grid: {cells: [4, 4]}, update: [kernel: {code: 'void main() { vel += 1.0; vel = "
         "laplacian(vel); }'}]",
         "as this kernel found them"},
        {"emit: [point: {count: 1}], update: [diffuse: {attribute: vel}]", "has a `grid`"},
        {"emit: [point: {count: 1}], update: [kernel: {code: 'void main() { vel = cellSize(); }'}]",
         "a grid's own kernels"},
        {"emit: [point: {count: 1}], update: [kernel: {uniforms: {f: {grid: s, attribute: vel}}, "
         "code: 'void main() { vel = sampleField(f, P).xyz; }'}]",
         "is not a grid"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            scene_error(scene_text("mote: 1\nsystems: [{name: s, %s}]", cases[i][0]), NULL).message,
            cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_centred_in_the_box_with_x_changing_fastest),
        cmocka_unit_test(a_cell_reads_its_neighbours_by_the_wrap),
        cmocka_unit_test(a_later_kernel_reads_what_an_earlier_one_wrote),
        cmocka_unit_test(particles_sample_a_grid_and_its_gradient),
        cmocka_unit_test(samples_beyond_the_sides_follow_the_wrap),
        cmocka_unit_test(diffusion_gives_a_variance_of_2Dt),
        cmocka_unit_test(diffusion_keeps_its_variance_when_the_host_raises_the_rate),
        cmocka_unit_test(diffusion_at_a_huge_rate_levels_the_grid_and_loses_nothing),
        cmocka_unit_test(a_fading_value_ends_as_0_and_not_denormal),
        cmocka_unit_test(a_value_that_is_not_finite_becomes_0_and_its_cell_stays),
        cmocka_unit_test(touchdesigners_dimensions_are_those_of_a_grid_or_a_lattice),
        cmocka_unit_test(a_grid_that_memory_cannot_hold_is_refused_before_any_cell_is_filled),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
