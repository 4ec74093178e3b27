// Grids as sources: of births by their density, and of .vf and .fga files.
#include "mote/export.h"
#include "support/grids.h"
#include "support/scratch.h"

#define BIRTHS                                                                                  \
    "mote: 1\nsystems:\n  - name: s\n    emit: [cells: {grid: g, %s}]\n"                        \
    "  - name: g\n    grid: {cells: %s, size: [4, 2, 2], position: [10, 0, 0]}\n"               \
    "    attributes: {density: float}\n    init: [kernel: {code: 'void main() { density = %s; " \
    "}'}]\n"

// The share of the births that are in the grid's first quarter along x. None may be in its last
// half.
static double first_share(const char *keys, const char *cells, const char *density) {
    running run;
    run_open(&run, scene_text(BIRTHS, keys, cells, density), NULL);
    require(mote_sim_teleport(run.sim, mote_vec3_make(0, 50, 0), mote_quat_identity(), NULL));
    run_steps(&run, 1);
    const mote_points *points = mote_sim_points(run.sim, "s");
    assert_int_equal(points->count, 2000);

    double share = 0;
    for (int i = 0; i < points->count; i++) {
        assert_between(points->x[i], 8, 10);
        assert_between(points->y[i], -1, 1);
        share += (points->x[i] < 9) / 2000.0;
    }
    run_close(&run);
    return share;
}

TEST(births_go_by_the_density_in_any_unit) {
    assert_near(first_share("count: 2000", "[4, 2, 2]", "max(10.0 - P.x, 0.0)"), 0.75, 0.03);
    assert_near(first_share("count: 2000", "[32, 16, 16]", "1e-9 * (10.0 - P.x)"), 0.75, 0.03);
    assert_near(first_share("count: 2000, threshold: 2", "[32, 16, 16]", "12.0 - P.x"), 0.75, 0.03);
    assert_near(
        first_share("count: 2000", "[32, 16, 16]", "float(length(P.yz) < 0.1) * (10.0 - P.x)"),
        0.75, 0.03);
}

TEST(one_hot_cell_among_many_gets_its_share) {
    check_hot_cell("[67, 41, 23]", NULL);
    check_hot_cell("[4099, 1]", NULL);
    check_hot_cell("[17, 1]", NULL);
}

TEST(an_empty_grid_leaves_no_particles) {
    running run;
    run_open(&run, scene_text(BIRTHS, "count: 9, rate: 600", "[4, 2, 2]", "0.0"), NULL);
    for (int i = 0; i < 3; i++, run_steps(&run, 1))
        assert_int_equal(mote_sim_points(run.sim, "s")->count, 0);
    run_close(&run);
}

// Each cell's `vel` is its position.
#define FLOW                                                                              \
    ONE_SYSTEM "    grid: {cells: [2, 3, 4], size: [2, 3, 4], position: [1, 0, 0]}\n    " \
               "attributes: {heat: float}\n"                                              \
               "    init: [kernel: {code: 'void main() { vel = P; heat = P.z; }'}]\n"

TEST(a_field_has_its_engines_axes_and_loads_again) {
    running run, reader;
    scratch folder;
    mote_error error;
    scratch_open(&folder);
    run_open(&run, FLOW, NULL);
    require_ok(mote_sim_export(run.sim, NULL, scratch_path(&folder, "a.fga"), &error) &&
                   mote_sim_export(run.sim, NULL, scratch_path(&folder, "a.vf"), &error),
               error);
    assert_contains(scratch_read(&folder, "a.fga", NULL),
                    "4,2,3,\n-200,0,-150,200,200,150,\n-150,50,-100,-50,50,-100,");

    run_open(
        &reader,
        ONE_SYSTEM
        "    attributes: {a: vec3, b: vec3}\n    emit: [point: {count: 1, position: [0.7, 0.4, "
        "-1.1]}]\n"
        "    init:\n      - kernel:\n"
        "          uniforms: {u: a.fga, v: {file: a.vf, bounds: [[0, -1.5, -2], [2, 1.5, 2]]}}\n"
        "          code: 'void main() { a = sampleField(u, P).xyz - P; b = sampleField(v, P).xyz - "
        "P; }'\n",
        &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    const char *const columns[] = {"a.x", "a.y", "a.z", "b.x", "b.y", "b.z"};
    for (int i = 0; i < COUNT_OF(columns); i++)
        assert_near(run_floats(&reader, columns[i])[0], 0, 1e-5);
    assert_false(mote_sim_export(reader.sim, NULL, scratch_path(&folder, "b.vf"), &error));
    assert_contains(error.message, "is not one");

    size_t size;
    float first;
    mote_export_desc desc = mote_export_defaults();
    desc.attribute = "heat";
    require_ok(mote_sim_export(run.sim, &desc, scratch_path(&folder, "b.vf"), &error), error);
    const char *bytes = scratch_read(&folder, "b.vf", &size);
    assert_int_equal(size, 10 + 24 * 4);
    assert_memory_equal(bytes, "VF_F\2\0\3\0\4\0", 10);
    memcpy(&first, bytes + 10, sizeof first);
    assert_near(first, 1.5, 0);
    assert_false(mote_sim_export(run.sim, &desc, scratch_path(&folder, "b.fga"), &error));
    assert_contains(error.message, "vec2 or a vec3");

    run_close(&reader);
    run_close(&run);
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(births_go_by_the_density_in_any_unit),
        cmocka_unit_test(one_hot_cell_among_many_gets_its_share),
        cmocka_unit_test(an_empty_grid_leaves_no_particles),
        cmocka_unit_test(a_field_has_its_engines_axes_and_loads_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
