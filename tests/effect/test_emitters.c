// Emitters fill their shapes evenly, and files come back as they were written.
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>

#define COUNT 20000
#define TURN 6.283185307179586

// Maps a point of the shape to the unit cube, in a way that keeps volumes in proportion.
typedef void unfolding(const double p[3], double unit[3]);

static void check_even(const char *emitter, const char *attribute, unfolding *unfold) {
    running run;
    run_open(&run, scene_text(ONE_SYSTEM "    emit: [%s, count: %d}]\n", emitter, COUNT), NULL);

    int cells[64] = {0};
    for (int i = 0; i < COUNT; i++) {
        double p[3];
        double unit[3] = {0};
        for (int k = 0; k < 3; k++)
            p[k] = run_floats(&run, scene_text("%s.%c", attribute, "xyz"[k]))[i];
        unfold(p, unit);

        int cell = 0;
        for (int k = 0; k < 3; k++) {
            assert_between(unit[k], -1e-4, 1 + 1e-4);
            cell = 4 * cell + (int)fmin(4 * unit[k], 3);
        }
        cells[cell]++;
    }

    // With 63 degrees of freedom, this bound fails an even spread once in 5,000.
    double chi_squared = 0;
    for (int i = 0; i < 64; i++)
        chi_squared += pow(cells[i] - COUNT / 64.0, 2) / (COUNT / 64.0);
    assert_between(chi_squared, 0, 111);
    run_close(&run);
}

static void unfold_box(const double p[3], double unit[3]) {
    unit[0] = (p[0] - 1) / 2 + 0.5;
    unit[1] = p[1] / 4 + 0.5;
    unit[2] = p[2] / 6 + 0.5;
}

static void unfold_ball(const double p[3], double unit[3]) {
    double distance = hypot(hypot(p[0], p[1] - 5), p[2]);
    unit[0] = pow(distance / 2, 3);
    unit[1] = (p[0] / distance + 1) / 2;
    unit[2] = atan2(p[1] - 5, p[2]) / TURN + 0.5;
}

// Flat shapes have two coordinates, so the angle's finer digits make the third.
static void unfold_angle(double y, double x, double unit[3]) {
    unit[1] = atan2(y, x) / TURN + 0.5;
    unit[2] = fmod(4 * unit[1], 1);
}

static void unfold_disc(const double p[3], double unit[3]) {
    assert_near(0.6 * p[0] + 0.8 * p[1], 0, 1e-5);
    unit[0] = (p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) / 9;
    unfold_angle(0.8 * p[0] - 0.6 * p[1], p[2], unit);
}

static void unfold_cone(const double v[3], double unit[3]) {
    assert_near(hypot(hypot(v[0], v[1]), v[2]), 2, 1e-5);
    unit[0] = (1 + v[2] / 2) / (1 - cos(TURN / 12));
    unfold_angle(v[1], v[0], unit);
}

TEST(shapes_are_filled_evenly) {
    check_even("box: {position: [1, 0, 0], size: [2, 4, 6]", "P", unfold_box);
    check_even("sphere: {position: [0, 5, 0], radius: 2", "P", unfold_ball);
    check_even("disc: {direction: [3, 4, 0], radius: 3", "P", unfold_disc);
}

TEST(spread_is_a_half_angle_filled_evenly) {
    check_even("point: {direction: [0, 0, -7], spread: 30, speed: 2", "vel", unfold_cone);
}

static void open_file(running *run, scratch *folder, const char *name, const char *keys) {
    run_open(run, scene_text(ONE_SYSTEM "    emit: [points: {file: %s, %s}]\n", name, keys),
             &(run_setup){.path = scratch_path(folder, "scene.yaml")});
}

TEST(a_files_columns_become_attributes) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "data/cloud.csv",
                  "id,x,y,PartMass,charge,spin.y\n9,1,2,3,-1,7\n4,4,5,6,0.5,8\n");

    running run;
    open_file(&run, &folder, "data/cloud.csv", "scale: 2, position: [0, 0, 1]");
    assert_true(mote_sim_export(run.sim, NULL, scratch_path(&folder, "out.csv"), NULL));
    assert_string_equal(scratch_read(&folder, "out.csv", NULL),
                        "id,P.x,P.y,P.z,vel.x,vel.y,vel.z,mass,charge,spin.x,spin.y\n"
                        "0,2,4,1,0,0,0,3,-1,0,7\n"
                        "1,8,10,1,0,0,0,6,0.5,0,8\n");
    run_close(&run);

    open_file(&run, &folder, "data/cloud.csv", "rate: 60");
    run_steps(&run, 5);
    assert_memory_equal(run_floats(&run, "P.x"), ((const float[]){1, 4, 1, 4, 1}),
                        5 * sizeof(float));
    run_close(&run);
    scratch_close(&folder);
}

TEST(an_export_is_in_order_of_birth_and_reads_back_exactly) {
    scratch folder;
    scratch_open(&folder);

    running first;
    running second;
    run_open(&first,
             ONE_SYSTEM "    emit: [sphere: {rate: 9000, life: {between: [0.1, 1]}}]\n    forces: "
                        "[curl]\n    update: [color_over_life]\n",
             NULL);
    run_steps(&first, 40);
    assert_true(mote_sim_export(first.sim, NULL, scratch_path(&folder, "out.csv"), NULL));
    open_file(&second, &folder, "out.csv", "");
    assert_int_equal(run_count(&second), run_count(&first));

    const mote_system_info *system = mote_effect_system(first.effect, 0);
    const uint32_t *ids = mote_sim_points(first.sim, NULL)->id;
    int moved = 0;
    for (int row = 0; row < run_count(&first); row += 7) {
        int rank = 0;
        for (int other = 0; other < run_count(&first); other++)
            rank += ids[other] < ids[row];

        moved += rank != row;
        for (int i = 1; i < system->column_count; i++)
            assert_near(run_floats(&second, system->columns[i])[rank],
                        run_floats(&first, system->columns[i])[row], 0);
    }
    assert_true(moved > 100);

    run_close(&first);
    run_close(&second);
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_filled_evenly),
        cmocka_unit_test(spread_is_a_half_angle_filled_evenly),
        cmocka_unit_test(a_files_columns_become_attributes),
        cmocka_unit_test(an_export_is_in_order_of_birth_and_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
