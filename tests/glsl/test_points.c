// What kernels do with points: TouchDesigner's habits, gathers, inputs, passes, events and loops.
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>

// A system of points that stand still at x = 0, 1, 2... Its kernel's keys follow.
#define ROW_OF(count, attributes)                                                          \
    ONE_SYSTEM "    attributes: {" attributes "}\n"                                        \
               "    emit: [point: {count: " #count ", position: [\"float(id)\", 0, 0]}]\n" \
               "    integrator: none\n"                                                    \
               "    update:\n"                                                             \
               "      - kernel:\n"
#define KEY(line) "          " line "\n"
#define MAIN(body) KEY("code: 'void main() { const uint id = TDIndex(); " body " }'")

static void run_for(running *run, const char *scene, int steps) {
    run_open(run, scene, NULL);
    run_steps(run, steps);
}

static void assert_row(const running *run, const char *column, const float *expected, int count) {
    for (int i = 0; i < count; i++)
        assert_near(run_floats(run, column)[i], expected[i], 1e-5);
}

#define ASSERT_ROW(run, column, ...) \
    assert_row(run, column, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

TEST(inputs_keep_their_values_and_outputs_start_as_copies) {
    running run;
    run_for(&run,
            ROW_OF(3, "a: float, b: float")
                MAIN("if (id >= TDNumElements()) return; P[id].y += 5.0; a[id] = TDIn_P().y; if "
                     "(id == 1u) return;"
                     "oTDPoint_b[id] = TDInPoint_P(0, id).x + P[id].y;"),
            2);
    ASSERT_ROW(&run, "a", 5, 5, 5);
    ASSERT_ROW(&run, "b", 10, 0, 12);
    ASSERT_ROW(&run, "P.x", 0, 1, 2);
    run_close(&run);
}

TEST(a_row_in_a_variable_can_be_written_inside_a_loop) {
    running run;
    run_for(&run,
            ROW_OF(3, "") KEY("code: 'int row; void main() { row = int(TDIndex()); for (int i = 0; "
                              "i < row; i++) P[row].y += 2.0; }'"),
            1);
    ASSERT_ROW(&run, "P.y", 0, 2, 4);
    run_close(&run);
}

TEST(a_row_out_of_range_reads_the_last) {
    running run;
    run_for(&run,
            ROW_OF(3, "") MAIN("P[id].yz = vec2(TDIn_P(0, id + 1u).x, TDIn_P(0, int(id) - 1).x);"),
            1);
    ASSERT_ROW(&run, "P.y", 1, 2, 2);
    ASSERT_ROW(&run, "P.z", 2, 0, 1);
    run_close(&run);
}

// Each kernel turns the row round by a step, which reading a new value would spoil.
TEST(a_gather_sees_the_state_from_before_its_operator_on_threads) {
    static const char scene[] =
        ROW_OF(20000, "") MAIN("P[id] = TDIn_P(0, (id + 19999u) % 20000u);") KEY("passes: 2") //
        "      - kernel:\n" KEY("name: again") MAIN("P[id] = TDIn_P(0, (id + 5000u) % 20000u);");

    for (int variant = 0; variant < 4; variant++) {
        running run;
        run_open(&run, scene, &(run_setup){.threads = variant & 1 ? 5 : 1, .unfused = variant & 2});
        run_steps(&run, 3);
        for (int i = 0; i < 20000; i++)
            assert_near(run_floats(&run, "P.x")[i], (i + 3 * 4998) % 20000, 0);
        run_close(&run);
    }
}

TEST(passes_know_their_number_and_draw_new_random_numbers) {
    running run;
    run_for(&run,
            ROW_OF(2, "draws: \"float[3]\"") KEY("passes: 3")
                MAIN("P[id].y = 10.0 * TDIn_P().y + float(uTDNumPasses - uTDPass); "
                     "draws[id][uTDPass] = random();"),
            1);
    ASSERT_ROW(&run, "P.y", 321, 321);
    require(run_floats(&run, "draws_0")[0] != run_floats(&run, "draws_1")[0]);
    run_close(&run);
}

TEST(unchained_passes_read_one_input_and_keep_their_outputs) {
    running run;
    run_for(&run,
            ROW_OF(3, "draws: \"float[3]\"") KEY("passes: 3") KEY("chain_passes: false")
                KEY("code: 'int runs; void main() { uint id = TDIndex(); runs++;"
                    "P[id].x = TDIn_P(0, id + 1u).x + float(runs); draws[id][uTDPass] = random();"
                    "P[id].y = 10.0 * P[id].y + TDIn_P().y + float(uTDNumPasses - uTDPass); }'"),
            1);
    ASSERT_ROW(&run, "P.x", 2, 3, 3);
    ASSERT_ROW(&run, "P.y", 321, 321, 321);
    require(run_floats(&run, "draws_1")[0] != run_floats(&run, "draws_2")[0]);
    run_close(&run);
}

TEST(matrix_attributes_are_stored_column_by_column) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "points.csv", "x,y,m_0.y,m_1.x,pair_1_2.y\n0,0,2,3,9\n");

    running run;
    run_open(&run,
             ONE_SYSTEM
             "    attributes: {m: mat2, pair: \"mat3x2[2]\"}\n"
             "    emit: [points: {file: points.csv}, point: {count: 1, m: [1, 2, 3, 4]}]\n"
             "    update:\n      - kernel:\n" MAIN(
                 "P[id].xy = TDIn_m(0, 1u - id) * vec2(1, 10); m[id] = transpose(TDIn_m());"
                 "pair[id][0] = 2.0 * TDIn_pair(0, id, 1);"),
             &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    run_steps(&run, 1);
    ASSERT_ROW(&run, "P.x", 31, 30);
    ASSERT_ROW(&run, "P.y", 42, 2);
    ASSERT_ROW(&run, "m_0.y", 3, 3);
    ASSERT_ROW(&run, "m_1.y", 0, 4);
    ASSERT_ROW(&run, "pair_0_2.y", 18, 0);
    run_close(&run);
    scratch_close(&folder);
}

TEST(array_attributes_are_read_and_written_by_element) {
    running run;
    run_for(
        &run,
        ROW_OF(4, "trail: \"vec2[3]\", seen: vec4") MAIN(
            "for (uint k = 0u; k < cTDArraySize_trail; k++) trail[id][k].y = float(10u * id + k);"
            "trail[id][id].x = 1.0;"
            "seen[id] = vec4(TDIn_trail().y, TDIn_trail(0, 1, id).y, TDIn_trail(0, 9, 9).y, "
            "TDIn_P(0, id, 7).x);"),
        2);
    ASSERT_ROW(&run, "trail_2.x", 0, 0, 1, 1);
    ASSERT_ROW(&run, "seen.x", 0, 10, 20, 30);
    ASSERT_ROW(&run, "seen.y", 10, 11, 12, 12);
    ASSERT_ROW(&run, "seen.z", 32, 32, 32, 32);
    ASSERT_ROW(&run, "seen.w", 0, 1, 2, 3);
    run_close(&run);
}

TEST(array_attributes_start_from_an_emitter_or_a_file) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "points.csv", "x,y,w_1,w_19\n0,0,7,8\n");

    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    attributes: {w: \"float[20]\"}\n"
        "    emit: [points: {file: points.csv}, point: {count: 1, w: [1, \"2.0 + float(id)\"]}]\n",
        &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    ASSERT_ROW(&run, "w_1", 7, 3);
    ASSERT_ROW(&run, "w_19", 8, 0);
    run_close(&run);
    scratch_close(&folder);

    assert_contains(scene_error(ROW_OF(1, "w: \"float[0]\"") MAIN(""), NULL).message, "N from 1");
    assert_contains(scene_error(ROW_OF(1, "w: \"int[2]\", w_1: int") MAIN(""), NULL).message,
                    "both an attribute and an element");
}

TEST(colour_is_a_vec3_or_a_vec4) {
    running run;
    run_for(&run,
            ROW_OF(1, "") MAIN("Color[id] = vec4(0.1, 0.2, 0.3, 0.4);") //
            "      - kernel:\n" KEY("name: three")
                MAIN("vec3 c = TDIn_Cd(); Cd[id] = mix(c, vec3(1), 0.5); PointScale[id] = 2.0;"),
            1);
    ASSERT_ROW(&run, "Cd.b", 0.65f);
    ASSERT_ROW(&run, "Cd.a", 0.4f);
    ASSERT_ROW(&run, "pscale", 2);
    run_close(&run);
}

// What an update leaves in them acts in the next substep, and once.
TEST(the_integrator_consumes_force_and_drag) {
    running run;
    run_for(&run,
            ONE_SYSTEM "    emit: [point: {count: 2, mass: 2, velocity: [0, 1, 0]}]\n"
                       "    update:\n      - kernel:\n" //
            MAIN("if (TDIn_PartAge() > 1.5 * dt) return;"
                 "if (TDIn_PartId() == 0u) PartForce[id] = vec3(60.0 * TDIn_PartMass(), 0, 0); "
                 "else PartDrag[id] = 60.0;"),
            5);
    ASSERT_ROW(&run, "vel.x", 1, 0);
    ASSERT_ROW(&run, "vel.y", 1, (float)exp(-1));
    run_close(&run);
}

TEST(a_pool_that_keeps_its_own_age_respawns) {
    running run;
    run_for(&run,
            ROW_OF(1, "") MAIN(
                "const float dt = 0.25; float age_now = TDIn_age() + dt; vec3 p = TDIn_P() + dt;"
                "if (age_now > 1.0) { age_now = 0.0; p = vec3(0); } age[id] = age_now; P[id] = p;"),
            7);
    ASSERT_ROW(&run, "age", 0.5f);
    ASSERT_ROW(&run, "P.z", 0.5f);
    run_close(&run);
}

TEST(a_loop_over_all_points_sums_them) {
    running run;
    run_for(
        &run,
        ROW_OF(300, "") MAIN(
            "float sum = 0.0; for (uint j = 0; j < TDNumElements(); j++) { if (j == id) continue;"
            "sum += TDIn_P(0, j).x; } P[id].x = sum;"),
        1);
    for (int i = 0; i < 300; i++)
        assert_near(run_floats(&run, "P.x")[i], 299 * 150 - i, 0);
    run_close(&run);
}

#define OTHER_SYSTEMS                                                             \
    "  - name: later\n"                                                           \
    "    attributes: {tag: int}\n"                                                \
    "    emit: [point: {count: 2, tag: \"int(id) + 7\", velocity: [0, 60, 0]}]\n" \
    "    update:\n      - kernel:\n" KEY("inputs: [s]")                           \
        MAIN("P[id].z = TDIn_P(1, 0).y + 100.0;") "  - {name: empty, emit: [point: {count: 0}]}\n"

// A system that steps earlier is seen after its step, and a later one before it.
TEST(further_inputs_are_other_systems) {
    running run;
    run_for(&run,
            ROW_OF(3, "counts: vec4, seen: vec4") KEY("inputs: [later, empty]")
                MAIN("for (uint k = 0u; k < 4u; k++) counts[id][k] = float(TDInputNumPoints(k)); "
                     "P[id].y = TDIn_P(1, id).y;"
                     "seen[id] = vec4(TDIn_tag(1, id), TDIn_mass(1, id), 60.0 * TDIn_age(1, 0), "
                     "TDIn_P(2, id).x);") OTHER_SYSTEMS,
            3);

    static const struct {
        const char *system;
        const char *column;
        float values[2];
    } expected[] = {
        {"s", "counts.x", {3, 3}},    {"s", "counts.y", {2, 2}}, {"s", "counts.z", {0, 0}},
        {"s", "counts.w", {0, 0}},    {"s", "seen.x", {7, 8}},   {"s", "seen.y", {1, 1}},
        {"s", "seen.z", {2, 2}},      {"s", "seen.w", {0, 0}},   {"s", "P.y", {2, 2}},
        {"later", "P.z", {102, 102}},
    };
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const float *values = mote_sim_column(run.sim, expected[i].system, expected[i].column);
        assert_near(values[0], expected[i].values[0], 1e-4);
        assert_near(values[1], expected[i].values[1], 1e-4);
    }
    run_close(&run);
}

TEST(an_input_may_be_a_parameter_or_depend_on_the_point) {
    running run;
    run_for(&run,
            ROW_OF(3, "seen: vec3") KEY("inputs: [later, empty]")
                KEY("code: 'float tag(const uint source) { return TDIn_tag(source, TDIndex()); }"
                    "void main() { uint id = TDIndex(); seen[id].xy = vec2(tag(1), tag(id));"
                    "for (int k = 0; k < 3; k++) seen[id].z += TDIn_mass(k, 0); }'") OTHER_SYSTEMS,
            1);
    static const float expected[3][2] = {{7, 8}, {0, 8}, {3, 3}};
    for (int k = 0; k < 3; k++)
        assert_memory_equal(mote_sim_column(run.sim, "s", scene_text("seen.%c", "xyz"[k])),
                            expected[k], sizeof expected[k]);
    run_close(&run);

    assert_contains(scene_error(ROW_OF(1, "tag: vec2") KEY("inputs: [later]")
                                    MAIN("TDIn_tag(id, 0);") OTHER_SYSTEMS,
                                NULL)
                        .message,
                    "vec2 in one input and");
}

TEST(a_wrong_input_is_named) {
    mote_error error =
        scene_error(ROW_OF(1, "") KEY("inputs: [latter]") MAIN("") OTHER_SYSTEMS, NULL);
    assert_contains(error.message, "did you mean \"later\"");
    assert_int_equal(error.line, 9);
    assert_contains(scene_error(ROW_OF(1, "") KEY("inputs: [s]") MAIN(""), NULL).message,
                    "its input 0");
    assert_contains(scene_error(ROW_OF(1, "q: int") KEY("inputs: [later]") MAIN("q = TDIn_q(1, 0);")
                                    OTHER_SYSTEMS,
                                NULL)
                        .message,
                    "no attribute \"q\" in this input");
}

#define RAISES                                                                                 \
    ROW_OF(10000, "")                                                                          \
    MAIN("if (PartId % 1000u == 7u) { raiseEvent(31); raiseEvent(PartId / 1000u); kill(); }")  \
    "      - kernel:\n" KEY("name: after") MAIN("P[id].y = TDIn_P(0, id + 1u).x; vel[id].z = " \
                                                "3.0;")

TEST(events_come_in_the_order_of_rows_on_any_threads) {
    for (int threads = 1; threads <= 4; threads += 3) {
        running run;
        run_open(&run, RAISES, &(run_setup){.threads = threads, .unfused = threads > 1});
        long allocations = run.recorder.allocations;
        run_steps(&run, 1);

        const mote_points *points = mote_sim_points(run.sim, NULL);
        assert_int_equal(points->count, 9990);
        assert_int_equal(points->event_count, 20);
        for (int i = 0; i < 20; i++) {
            const mote_event *event = &points->events[i];
            int id = i / 2 * 1000 + 7;
            assert_int_equal(event->number, i % 2 ? 31 : i / 2);
            assert_int_equal(event->id, id);
            assert_near(event->position[1], id + 1, 0);
            assert_near(event->velocity[2], 3, 0);
        }

        run_steps(&run, 1);
        assert_int_equal(points->event_count, 0);
        assert_int_equal(run.recorder.allocations, allocations);
        run_close(&run);
    }
}

TEST(events_gather_over_one_call_and_overflow_is_counted) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    max_events: 8\n"
                        "    emit: [point: {count: 2, rate: 60}]\n"
                        "    init: [kernel: {code: 'void main() { raiseEvent(5); }'}]\n",
             NULL);
    const mote_points *points = mote_sim_points(run.sim, NULL);
    assert_int_equal(points->event_count, 2);

    require(mote_sim_seek(run.sim, 0.2, NULL));
    assert_int_equal(points->event_count, 8);
    assert_int_equal(points->events[7].id, 9);
    assert_int_equal(points->dropped_events, 4);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "max_events");
    run_close(&run);

    assert_contains(scene_error(ONE_SYSTEM
                                "    emit: [point: {count: 1}]\n"
                                "    forces: [kernel: {code: 'void main() { raiseEvent(0); }'}]\n",
                                NULL)
                        .message,
                    "a force cannot raise");
}

static mote_error step_error(const char *loops, const char *setting) {
    running run;
    mote_error error = {0};
    run_open(&run,
             scene_text(ROW_OF(2, "") KEY("code: |") KEY("  void main() {") KEY("  %s }"), loops),
             &(run_setup){.settings = {setting}});
    mote_sim_step(run.sim, &error);
    run_close(&run);
    return error;
}

TEST(an_endless_loop_is_reported_at_its_line) {
#define NEXT_LINE "\n            "
    static const struct {
        const char *code;
        int line;
    } loops[] = {
        {"while (P.x > 0.5) P.y += 1.0;", 11},
        {"for (;;) {}", 11},
        {"for (uint i = 9u; i >= 0u; i--)" NEXT_LINE "for (int k = 0; k < 50; k++) P.y += 1.0;",
         11},
        {"for (int k = 0; k < 50; k++)" NEXT_LINE "do P.y += 1.0; while (k == 40);", 12},
    };
    for (int i = 0; i < COUNT_OF(loops); i++) {
        mote_error error = step_error(loops[i].code, i == 0 ? NULL : "max_iterations=5000");
        assert_int_equal(error.status, MOTE_ERROR_LIMIT);
        assert_int_equal(error.line, loops[i].line);
        assert_contains(error.message, "max_iterations");
    }
}

TEST(a_scene_can_raise_the_budget) {
    const char *loop = "for (int i = 0; i < 1000100; i++) P.y += 1.0;";
    assert_int_equal(step_error(loop, NULL).status, MOTE_ERROR_LIMIT);
    assert_int_equal(step_error(loop, "max_iterations=2000000").status, MOTE_OK);
}

TEST(a_long_loop_spends_the_budget_sooner) {
#define LOOP_OF(length) \
    "for (int i = 0; i < 1000; i++) for (int k = 0; k < " #length "; k++) P = sin(P);"
    assert_int_equal(step_error(LOOP_OF(2), "max_iterations=1500").status, MOTE_OK);
    assert_int_equal(step_error(LOOP_OF(30), "max_iterations=1500").status, MOTE_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_keep_their_values_and_outputs_start_as_copies),
        cmocka_unit_test(a_row_in_a_variable_can_be_written_inside_a_loop),
        cmocka_unit_test(a_row_out_of_range_reads_the_last),
        cmocka_unit_test(a_gather_sees_the_state_from_before_its_operator_on_threads),
        cmocka_unit_test(passes_know_their_number_and_draw_new_random_numbers),
        cmocka_unit_test(unchained_passes_read_one_input_and_keep_their_outputs),
        cmocka_unit_test(matrix_attributes_are_stored_column_by_column),
        cmocka_unit_test(array_attributes_are_read_and_written_by_element),
        cmocka_unit_test(array_attributes_start_from_an_emitter_or_a_file),
        cmocka_unit_test(colour_is_a_vec3_or_a_vec4),
        cmocka_unit_test(the_integrator_consumes_force_and_drag),
        cmocka_unit_test(a_pool_that_keeps_its_own_age_respawns),
        cmocka_unit_test(a_loop_over_all_points_sums_them),
        cmocka_unit_test(further_inputs_are_other_systems),
        cmocka_unit_test(an_input_may_be_a_parameter_or_depend_on_the_point),
        cmocka_unit_test(a_wrong_input_is_named),
        cmocka_unit_test(events_come_in_the_order_of_rows_on_any_threads),
        cmocka_unit_test(events_gather_over_one_call_and_overflow_is_counted),
        cmocka_unit_test(an_endless_loop_is_reported_at_its_line),
        cmocka_unit_test(a_scene_can_raise_the_budget),
        cmocka_unit_test(a_long_loop_spends_the_budget_sooner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
