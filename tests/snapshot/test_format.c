// The format is permanent: the first version's files load, and lie as the manual says.
#include "saved.h"

#include "base/checksum.h"
#include "io/os/file.h"
#include "io/points/points.h"

#include <stdlib.h>

#define FILE_FIXTURES PROJECT_ROOT "/tests/snapshot/v1_files/"
#define CLOTH_FIXTURES PROJECT_ROOT "/tests/snapshot/v1_cloth/"
#define SOLVER_FIXTURES PROJECT_ROOT "/tests/snapshot/v1_solvers/"
#define MAX_CLOTH_POINTS 32

// The expected values are those of the reference implementation, libxxhash.
TEST(the_checksum_is_xxh64) {
    const char *text =
        "The quick brown fox jumps over the lazy dog, and then over the cat as well.";
    assert_int_equal(mote_checksum(0, "", 0), 0xef46db3751d8e999);
    assert_int_equal(mote_checksum(0, "abc", 3), 0x44bc2cf5ad770999);
    assert_int_equal(mote_checksum(0, text, strlen(text)), 0x2d0131064a896bec);
    assert_int_equal(mote_checksum(7, text, 47), 0x6fa5364e8ff16ccf);
}

static uint64_t number_at(const uint8_t *bytes, int size) {
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

TEST(version_1_loads_whole) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    running run;
    run_open(&run, NULL, &(run_setup){.path = RICH_SCENE, .sim = &desc});

    mote_error error;
    file_contents file;
    arena memory = {.context = run.recorder.context};
    require_ok(mote_read_file(&memory, FIXTURES "state.snap", MEBIBYTE, &file, &error), error);
    require_ok(mote_sim_restore_file(run.sim, FIXTURES "state.snap", &error), error);
    saved old = {(uint8_t *)file.bytes, file.size};
    assert_memory_equal(old.bytes, "motesnap\1\0\0\0", 12);
    assert_int_equal(number_at(old.bytes + 12, 8), old.size);

    // As make.sh asked.
    float gust = 0;
    require(mote_sim_get(run.sim, "gust", &gust, 1, NULL) && gust == 2.5f);
    require(mote_sim_time(run.sim) == 20 / 30.0);
    assert_int_equal(mote_sim_points(run.sim, "shells")->births, 31); // 47 a second
    assert_int_equal(mote_sim_points(run.sim, "sheet")->count, 9);

    // The first system's column: its name, its type, and its rows.
    const uint8_t *column = find_after(old, "P.y");
    const float *heights = mote_sim_column(run.sim, "sparks", "P.y");
    require(number_at(column, 4) == 0 && mote_sim_points(run.sim, "sparks")->count > 50);
    for (int row = 0; row < mote_sim_points(run.sim, "sparks")->count; row++)
        assert_int_equal(number_at(column + 4 + 4 * row, 4), bits_of_float(heights[row]));

    // Nothing was lost. Operators may have gained constants since, which come before the systems.
    saved again = save(&run);
    size_t systems = (size_t)(old.bytes + old.size - find_after(old, "Cd.a"));
    require(again.size >= old.size);
    assert_memory_equal(find_after(again, "Cd.a"), find_after(old, "Cd.a"), systems - 8);

    run_steps(&run, 30);
    free(again.bytes);
    mote_arena_release(&memory);
    run_close(&run);
}

static void expect_exported(const running *run, const char *system) {
    mote_error error;
    table saved_points;
    arena memory = {.context = run->recorder.context, .error = &error};
    require_ok(mote_read_points(&memory, scene_text(FILE_FIXTURES "%s.csv", system), NO_ORIGIN,
                                NULL, &saved_points, &error),
               error);
    assert_int_equal(mote_sim_points(run->sim, system)->count, saved_points.row_count);
    for (int i = 0; i < saved_points.column_count; i++)
        assert_memory_equal(mote_sim_column(run->sim, system, saved_points.columns[i].name),
                            saved_points.columns[i].values, saved_points.row_count * sizeof(float));
    mote_arena_release(&memory);
}

// Version 1 rounded a mesh's numbers in its own way, and gave splats no colour or size.
TEST(version_1_loads_whole_with_meshes_fields_and_splats) {
    mote_error error;
    running run;
    run_open(&run, NULL, &(run_setup){.path = FILE_FIXTURES "scene.yaml"});
    const float *x = mote_sim_column(run.sim, "cloth", "P.x");
    float rest_x[MAX_CLOTH_POINTS];
    int count = mote_sim_points(run.sim, "cloth")->count;
    require(count <= MAX_CLOTH_POINTS);
    memcpy(rest_x, x, count * sizeof *x);

    require_ok(mote_sim_restore_file(run.sim, FILE_FIXTURES "state.snap", &error), error);
    assert_contains(run.recorder.last_warning.message, "mote 0.1");
    expect_exported(&run, "cloth");
    expect_exported(&run, "splats");
    const float *sizes = mote_sim_column(run.sim, "splats", "pscale");
    assert_near(sizes[1], 1, 0);

    // The cloth only falls, so each row is still the mesh's point that it was.
    run_steps(&run, 10);
    for (int row = 0; row < count; row++)
        assert_near(x[row], rest_x[row], 1e-4);

    // From version 2 on, another mesh is told apart.
    saved again = save(&run);
    run_close(&run);
    run_open(&run, NULL,
             &(run_setup){.path = FILE_FIXTURES "scene.yaml",
                          .settings = {"cloth.cloth_mesh.file={file: '" FILE_FIXTURES
                                       "cloth.obj', origin: [1, 0, 0]}"}});
    assert_false(mote_sim_restore(run.sim, again.bytes, again.size, &error));
    assert_contains(error.message, "another effect");
    free(again.bytes);
    run_close(&run);
}

// A cloth's snapshot holds its links, and is refused if the mesh's points have other numbers.
TEST(version_1_cloth_loads_with_mirrored_parts_and_mixed_vertex_formats) {
    mote_error error;
    running run;
    run_open(&run, NULL, &(run_setup){.path = CLOTH_FIXTURES "scene.yaml"});
    static const char *const systems[] = {"obj", "gltf"};
    static const int counts[] = {16, 12};
    float rest_x[2][MAX_CLOTH_POINTS] = {0};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(mote_sim_points(run.sim, systems[i])->count, counts[i]);
        memcpy(rest_x[i], mote_sim_column(run.sim, systems[i], "P.x"), counts[i] * sizeof(float));
    }

    require_ok(mote_sim_restore_file(run.sim, CLOTH_FIXTURES "state.snap", &error), error);
    run_steps(&run, 10);
    for (int i = 0; i < 2; i++) {
        const float *x = mote_sim_column(run.sim, systems[i], "P.x");
        for (int row = 0; row < counts[i]; row++)
            assert_near(x[row], rest_x[i][row], 1e-4);
    }
    run_close(&run);
}

static double mean_height(const running *run, const char *system) {
    const mote_points *points = mote_sim_points(run->sim, system);
    double sum = 0;
    for (int row = 0; row < points->count; row++)
        sum += points->y[row];
    return sum / points->count;
}

// The heights are those that mote 0.1 had reached. The dust is more than a new sim has room for.
TEST(version_1_water_and_cloth_stay_on_their_colliders_and_a_system_grows_on) {
    mote_error error;
    running run;
    run_open(&run, NULL, &(run_setup){.path = SOLVER_FIXTURES "scene.yaml"});
    require_ok(mote_sim_restore_file(run.sim, SOLVER_FIXTURES "state.snap", &error), error);
    assert_near(mean_height(&run, "water"), 0.108289, 1e-6);
    assert_near(mean_height(&run, "cloth"), 0.269713, 1e-6);
    assert_int_equal(mote_sim_points(run.sim, "dust")->count, 300);

    // It had lost volume at the collider, and swells gently to six layers from a height of 0 up.
    for (int step = 0; step < 120; step++) {
        run_steps(&run, 1);
        assert_between(mean_height(&run, "water"), 0.105, 0.13);
    }
    assert_near(mean_height(&run, "water"), 0.125, 0.005);

    // It had left the cloth's links stretched, and they have now shrunk back.
    assert_between(mean_height(&run, "cloth"), 0.269713, 0.3);
    assert_int_equal(mote_sim_points(run.sim, "water")->count, 36);
    assert_int_equal(mote_sim_points(run.sim, "cloth")->count, 49);

    const mote_points *dust = mote_sim_points(run.sim, "dust");
    assert_int_equal(dust->count, 600);
    for (int row = 0; row < dust->count; row++)
        assert_near(dust->x[row], 4 - (dust->id[row] + 0.5) / 150, 1e-3);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_xxh64),
        cmocka_unit_test(version_1_loads_whole),
        cmocka_unit_test(version_1_loads_whole_with_meshes_fields_and_splats),
        cmocka_unit_test(version_1_cloth_loads_with_mirrored_parts_and_mixed_vertex_formats),
        cmocka_unit_test(version_1_water_and_cloth_stay_on_their_colliders_and_a_system_grows_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
