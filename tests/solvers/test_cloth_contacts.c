// Cloth where it is hardest to keep things from passing through it: on sharp colliders, and under
// heavy loads.
#include "support/cloth.h"

#include <stdio.h>

#define CONE                                                                                   \
    "collide_field: {distance: 'P.y > 0.3 * length(P.xz) ? length(P) : (length(P.xz) + 0.3 * " \
    "P.y) / 1.044', thickness: 0.02, friction: 1}"

#define SUMMIT "collide_height: {height: 'max(-3.0 * length(P.xz), -1.0)', friction: 1}"

// It stands on one corner, and the opposite one is at the origin.
#define TILTED_BOX                                                                        \
    "collide_box: {size: [0.4, 0.4, 0.4], position: [0, -0.34641, 0], rotation: [45, 0, " \
    "35.264], friction: 1}"

// Here and below, the limits are in spacings.
TEST(a_tip_does_not_come_up_between_a_coarse_cloths_points) {
    static const char *const colliders[] = {THIN_POLE, CONE, TILTED_BOX, SUMMIT};
    for (int i = 0; i < 2 * COUNT_OF(colliders); i++) {
        running run;
        int side = i % 2 ? 15 : 8;
        run_open(&run,
                 scene_text(SHEET_OVER_COLLIDER, side, side, i % 2 ? 0.6 : 0.05, colliders[i / 2]),
                 NULL);
        double poke = worst_poke(&run, side, 45, &(mote_vec3){0}, 1);
        assert_between(poke * (side - 1), -0.02, 0.03);
        run_close(&run);
    }
}

// The sheet wraps round the pole, and its hem and folds swing against the shaft.
TEST(a_pole_does_not_slip_in_through_a_hem_or_a_fold) {
    for (int side = 5; side < 18; side += 3) {
        running run;
        run_open(&run, scene_text(SHEET_OVER_COLLIDER, side, side, 1.0, THIN_POLE), NULL);
        assert_int_equal(count_steps_impaled(&run, side, 90, 1, 0), 0);
        run_close(&run);
    }
}

// With no drag, it lands at up to 5.4 m/s.
TEST(a_pole_catches_cloth_that_falls_freely) {
    for (int side = 19; side <= 24; side++) {
        running run;
        run_open(&run, scene_text(SHEET_OVER_COLLIDER, side, side, side % 2 ? 1.5 : 1, THIN_POLE),
                 &(run_setup){.settings = {"s.constraints.drag=0"}});
        run_steps(&run, 26);
        assert_between(worst_poke(&run, side, 10, &(mote_vec3){0}, 1) * (side - 1), -0.05, 0.1);
        run_close(&run);
    }
}

TEST(a_pole_among_others_stops_a_hem) {
    running run;
    run_open(&run, HEM_AMONG_POLES, NULL);
    assert_int_equal(count_steps_impaled(&run, 2, 10, 1, 0), 0);
    run_close(&run);
}

TEST(a_bed_of_spikes_does_not_get_through_cloth) {
    const struct {
        int side;
        double gap; // in spacings
    } cases[] = {{9, 1.6}, {10, 0.5}, {13, 1.2}, {16, 0.8}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int side = cases[i].side;
        double gap = cases[i].gap / (side - 1);
        char spikes[2048];
        for (int k = 0, used = 0; k < 16; k++)
            used += snprintf(spikes + used, sizeof spikes - (size_t)used,
                             "collide_capsule: {name: s%d, radius: 0.003, height: 2, position: "
                             "[%.4f, -1.003, %.4f], friction: 1}, ",
                             k, top_of_pole(k, 4, gap).x, top_of_pole(k, 4, gap).z);

        running run;
        run_open(&run, scene_text(SHEET_OVER_COLLIDER, side, side, 0.3, spikes), NULL);
        assert_int_equal(count_steps_impaled(&run, side, 70, 4, gap), 0);
        run_close(&run);
    }
}

// The sheet falls further in a substep than the rail is thick.
TEST(a_coarse_cloth_hangs_over_a_thin_rail) {
    const mote_vec3 rail[] = {
        {-0.3f, 0, 0}, {-0.15f, 0, 0}, {0, 0, 0}, {0.15f, 0, 0}, {0.3f, 0, 0}};
    for (int i = 0; i < 6; i++) {
        running run;
        int side = 8 + 7 * (i % 3);
        run_open(&run,
                 scene_text(SHEET_OVER_COLLIDER, side, side, i < 3 ? 0.05 : 0.8,
                            "collide_capsule: {radius: 0.004, height: 3, position: [0, -0.004, 0], "
                            "rotation: [0, 0, 90], friction: 1}"),
                 NULL);
        assert_between(worst_poke(&run, side, 70, rail, COUNT_OF(rail)) * (side - 1), -0.02, 0.05);
        run_close(&run);
    }
}

// How far any of 12 places along each edge is inside a cube of 0.4 m, whose top is at 0.
static double depth_in_box(const mote_points *points, int side) {
    double deepest = -INFINITY;
    for (int i = 0; i < 2 * side * side; i++) {
        int corners[3];
        for (int k = 0; k < 3 * 16 && half_of_square(i / 2, side, i % 2, corners); k++) {
            mote_vec3 at = mote_vec3_lerp(position_in_row(points, corners[k % 3]),
                                          position_in_row(points, corners[(k + 1) % 3]),
                                          (float)(k >> 2 << 2) / 48);
            deepest = fmax(deepest, 0.2 - fmax(fmaxf(fabsf(at.x), fabsf(at.z)), fabs(at.y + 0.2)));
        }
    }
    return deepest;
}

TEST(a_boxs_edges_stay_under_a_coarse_cloth) {
    for (int side = 9; side < 24; side += 7) {
        running run;
        run_open(&run,
                 scene_text(
                     SHEET_OVER_COLLIDER, side, side, 0.2,
                     "collide_box: {size: [0.4, 0.4, 0.4], position: [0, -0.2, 0], friction: 0.5}"),
                 NULL);
        double worst = 0;
        double depth = 0;
        for (int step = 0; step < 90; step++) {
            run_steps(&run, 1);
            depth = depth_in_box(mote_sim_points(run.sim, NULL), side) * (side - 1);
            worst = fmax(worst, depth);
        }
        assert_between(worst, 0, 0.15);
        assert_between(depth, -0.02, 0.06);
        run_close(&run);
    }
}

// It rests 18 mm above.
TEST(heavy_fine_cloth_stays_on_top_of_light_coarse_cloth) {
    const double cases[][3] = {{0.01, 1, 0.5}, {1, 1, 0.5}, {0.001, 0.1, 1.5}, {0.02, 0.1, 1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, scene_text(FINE_OVER_COARSE, cases[i][0], cases[i][1], cases[i][2]), NULL);
        assert_between(worst_sinking(&run, 45), -0.018, 0);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tip_does_not_come_up_between_a_coarse_cloths_points),
        cmocka_unit_test(a_pole_does_not_slip_in_through_a_hem_or_a_fold),
        cmocka_unit_test(a_pole_catches_cloth_that_falls_freely),
        cmocka_unit_test(a_pole_among_others_stops_a_hem),
        cmocka_unit_test(a_bed_of_spikes_does_not_get_through_cloth),
        cmocka_unit_test(a_coarse_cloth_hangs_over_a_thin_rail),
        cmocka_unit_test(a_boxs_edges_stay_under_a_coarse_cloth),
        cmocka_unit_test(heavy_fine_cloth_stays_on_top_of_light_coarse_cloth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
