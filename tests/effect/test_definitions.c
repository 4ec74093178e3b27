// What operators declare, and what happens where a scene takes one of their names.
#include "mote/catalog.h"
#include "support/scenes.h"
#include "support/scratch.h"

TEST(every_operator_and_parameter_has_its_help) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_error error;
    mote_catalog *catalog = mote_catalog_create(recorder.context, &error);
    require_ok(catalog, error);

    const mote_operator_info *op;
    for (int i = 0; (op = mote_catalog_operator(catalog, i)); i++) {
        require(op->help[0] && op->lists[0]);
        for (int k = 0; k < op->parameter_count; k++)
            if (!op->parameters[k]->help[0])
                fail_test(__FILE__, __LINE__, "%s.%s has no help", op->name,
                          op->parameters[k]->name);
    }

    op = mote_catalog_find(catalog, "drag", &error);
    require(op && op->parameter_count == 3);
    assert_string_equal(op->parameters[1]->choices, "world local");
    assert_string_equal(op->parameters[0]->unit, "1/s");
    assert_string_equal(op->parameters[0]->default_value, "1");
    assert_near(op->parameters[0]->min, 0, 0);
    mote_catalog_destroy(catalog);
    host_close(&recorder);
}

TEST(a_user_operator_gets_no_c_code_from_the_built_in_that_it_hides) {
    static const char *const names[] = {"rope", "cloth", "cloth_mesh", "lattice", "points"};
    scratch folder;
    scratch_open(&folder);
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};

    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *name = names[i];
        scratch_write(&folder, scene_text("%s.glsl", name), "void main() { P.x = 7.0; }");

        running run;
        run_open(&run,
                 scene_text("operators: [%s.glsl]\n" ONE_SYSTEM "    emit: [%s: {count: 3}]\n",
                            name, name),
                 &setup);
        assert_int_equal(run_count(&run), 3);
        assert_near(run_floats(&run, "P.x")[2], 7, 0);
        run_close(&run);

        const char *uncounted =
            scene_text("operators: [%s.glsl]\n" ONE_SYSTEM "    emit: [%s]\n", name, name);
        assert_contains(scene_error(uncounted, &setup).message, "needs a `rate` or a `count`");
    }
    scratch_close(&folder);
}

TEST(an_attribute_called_count_leaves_a_cloth_its_points) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    attributes: {count: float}\n"
                        "    emit: [cloth: {columns: 2, rows: 3, count: 9}]\n",
             NULL);
    assert_int_equal(run_count(&run), 6);
    assert_near(run_floats(&run, "count")[5], 9, 0);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_and_parameter_has_its_help),
        cmocka_unit_test(a_user_operator_gets_no_c_code_from_the_built_in_that_it_hides),
        cmocka_unit_test(an_attribute_called_count_leaves_a_cloth_its_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
