// Points from files come back as they were written.
#include "support/scenes.h"
#include "support/scratch.h"

static void open_file(running *run, scratch *folder, const char *name, const char *keys) {
    run_open(run, scene_text(ONE_SYSTEM "    emit: [points: {file: %s, %s}]\n", name, keys),
             &(run_setup){.path = scratch_path(folder, "scene.yaml")});
}

TEST(a_cloud_turns_with_its_velocities_and_normals) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "up.csv", "x,y,z,vel.z,N.z\n0,0,2,3,1\n");

    running run;
    open_file(&run, &folder, "up.csv", "rotation: [-90, 0, 0]");
    assert_near(run_floats(&run, "P.y")[0], 2, 1e-6);
    assert_near(run_floats(&run, "vel.y")[0], 3, 1e-6);
    assert_near(run_floats(&run, "N.y")[0], 1, 1e-6);
    run_close(&run);
    scratch_close(&folder);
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
        cmocka_unit_test(a_cloud_turns_with_its_velocities_and_normals),
        cmocka_unit_test(a_files_columns_become_attributes),
        cmocka_unit_test(an_export_is_in_order_of_birth_and_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
