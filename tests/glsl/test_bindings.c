// What a scene gives its shaders: uniforms, arrays, textures, includes and operators of its own.
#include "probe.h"

#include <stdlib.h>

#define ONE_POINT ONE_SYSTEM "    emit: [point: {count: 1}]\n"

static scratch folder;

static int open_folder(void **state) {
    (void)state;
    scratch_open(&folder);
    return 0;
}

static int close_folder(void **state) {
    (void)state;
    scratch_close(&folder);
    return 0;
}

static run_setup in_folder(void) {
    return (run_setup){.path = scratch_path(&folder, "scene.yaml")};
}

static void run_in_folder(running *run, const char *scene, int steps) {
    run_setup setup = in_folder();
    run_open(run, scene, &setup);
    run_steps(run, steps);
}

static mote_error error_in_folder(const char *scene) {
    run_setup setup = in_folder();
    return scene_error(scene, &setup);
}

static void check_shader(const char *uniforms, const char *text) {
    static probe run;
    run = (probe){
        .name = "inline.glsl", .text = text, .samples = 4, .shows = 16, .uniforms = uniforms};
    probe_mote(&run);
    probe_check_comments(&run);
}

static mote_error kernel_error(const char *uniforms, const char *code) {
    return error_in_folder(scene_text(
        ONE_POINT "    update: [kernel: {uniforms: {%s}, code: '%s'}]\n", uniforms, code));
}

TEST(uniforms_need_no_declaration) {
    check_shader(
        "f: 2, v: [1, 2, 3], on: true, tint: \"#ff0000\", i: {type: ivec2, value: [7, -8]},"
        "m: {type: mat2, value: [1, 2, 3, 4]}, many: [1, 2, 3, 4, 5, 6, 7], pairs: [[1, 2], [3, "
        "4]],"
        "mixed: [[0, \"60.0 * dt\"], [2, 3]], palette: [\"#000000\", \"#ffffff\"]",
        "void test() {\n"
        "show(on ? f * v : tint.rgb); // is 2 4 6\n"
        "show(i >> 1); // is 3 -4\n"
        "show(m[1]); // is 3 4\n"
        "show(many[2 * n] + float(many.length())); // is 8 | 10 | 12 | 14\n"
        "show(pairs[n % 2] + mixed[n / 2]); // is 1 3 | 3 5 | 3 5 | 5 7\n"
        "show(palette[n % 2].g); // is 0 | 1 | 0 | 1\n"
        "}\n");
}

TEST(a_declaration_gives_the_type) {
    check_shader("count: 3, spots: [[1, 2, 3], [4, 5, 6]], few: [5, 6], mode: fast",
                 "uniform uint count; uniform vec3 spots[8]; uniform int few[2];\n"
                 "/// @choices slow fast\n"
                 "uniform int mode;\n"
                 "void test() {\n"
                 "show(count << 1); // is 6\n"
                 "show(spots[n]); // is 1 2 3 | 4 5 6 | 0 0 0 | 0 0 0\n"
                 "show(few[mode]); // is 6\n"
                 "}\n");
}

TEST(wrong_uniforms_are_named) {
    assert_contains(kernel_error("a: [1, 2, 3]", "uniform float a[2]; void main() {}").message,
                    "3 elements");
    assert_contains(kernel_error("a: 1", "uniform float a[2]; void main() {}").message, "a list");
    assert_contains(kernel_error("a: {type: int}", "void main() { P.x = a; }").message,
                    "needs a `value`");
    assert_contains(
        kernel_error("a: {type: int, value: 1}", "uniform float a; void main() {}").message,
        "a is float");
    assert_contains(kernel_error("a: tine", "void main() { P.x = a; }").message,
                    "did you mean \"time\"");
    assert_contains(
        kernel_error(
            "", "\n\n        /// @default 3\n\n        uniform float a; void main() { P.x = a; }")
            .message,
        "has no value");
}

// A selection for each element would take thousands of instructions.
TEST(large_arrays_are_fetched_from_and_change_live) {
    text_buffer scene = {0};
    append(&scene, ONE_SYSTEM "    emit: [point: {count: 1000}]\n"
                              "    update: [kernel: {uniforms: {live: []}, code: 'uniform vec2 "
                              "live[1000]; const int SQUARES[] = {");
    for (int i = 0; i < 1000; i++)
        append(&scene, "%d, ", i * i);
    append(&scene, "}; void main() { P.xy = vec2(SQUARES[999u - id], live[id].y); }'}]\n");

    static float values[2000];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)i;

    running run;
    mote_error error;
    run_open(&run, scene.bytes, NULL);
    require_ok(mote_sim_set(run.sim, "s.kernel.live", values, COUNT_OF(values), &error), error);
    run_steps(&run, 1);

    assert_between(mote_effect_system(run.effect, 0)->instructions, 1, 30);
    for (int i = 0; i < 1000; i++) {
        assert_near(run_floats(&run, "P.x")[i], (999 - i) * (999 - i), 0);
        assert_near(run_floats(&run, "P.y")[i], 2 * i + 1, 0);
    }
    run_close(&run);
    free(scene.bytes);
}

// Two cells along x, from -2 to 2. And a scalar field of 1 by 1 by 2 cells: 0.5 and 2.
#define FIELD "2,1,1,\n-2,-1,-1,\n2,1,1,\n1,2,3,\n5,6,7,\n"
#define SCALARS "VF_F\1\0\1\0\2\0\0\0\0\x3f\0\0\0\x40"

TEST(fields_are_sampled_by_their_bounds) {
    const char *vectors = scratch_write(&folder, "wind.fga", FIELD);
    const char *scalars = scratch_write_bytes(&folder, "depth.VF", SCALARS, sizeof SCALARS - 1);
    text_buffer uniforms = {0};
    append(&uniforms,
           "wind: {file: %s, tool: none}, flat_wind: %s, depth: {file: %s, bounds: [[0, 0, 0], [1, "
           "1, 8]]},"
           "light: {file: %s, encoding: srgb, tool: none}",
           vectors, vectors, scalars, scalars);

    check_shader(
        uniforms.bytes,
        "uniform sampler2D flat_wind;\n"
        "void test() {\n"
        "float nan = float(n / 4) / float(n / 4);\n"
        "show(sampleField(wind, vec3(n - 2, 0, 0))); // is 1 2 3 1 | 1 2 3 1 | 3 4 5 1 | 5 6 7 1\n"
        "show(sampleField(depth, vec3(0, 0, 4))); // is 1.25 0 0 1\n"
        "show(texelFetch(flat_wind, ivec2(n * 1000000, -n), 0).x); // is 1 | 5 | 5 | 5\n"
        "show(texture(wind, vec3(nan, 1e30, -1e30)).x); // is 1\n"
        "show(texelFetch(light, ivec3(0), 0).x); // is 0.21404114\n"
        "}\n");
    free(uniforms.bytes);
}

TEST(a_scene_parameter_can_be_a_texture) {
    scratch_write(&folder, "wind.fga", FIELD);
    running run;
    run_in_folder(&run,
                  "parameters: {wind: wind.fga}\n" ONE_POINT
                  "    forces: [gravity: {acceleration: \"60.0 * sampleField(wind, P).xyz\"}]\n",
                  1);
    assert_near(run_floats(&run, "vel.y")[0], 0.05, 1e-7); // Unreal's z, from centimetres
    run_close(&run);
}

TEST(a_bad_texture_names_its_file_and_the_scene_line) {
    static const char *const faults[][2] = {
        {"none.png", "none.png"},
        {"empty.png", "empty.png: this is not a PNG"},
        {"{file: wind.tga}", "unknown type for an image or a field, which must be .png, .jpg"},
        {"{file: empty.png, origin: [1, 2]}", "origin"},
        {"deep.vf", "needs a sampler3D"},
        {"{file: wind.fga, wrap: repeet}", "did you mean \"repeat\""},
        {"{file: wind.fga, bounds: [[0, 0, 0], [1, 0, 1]]}", "on every axis"},
        {"{wrap: repeat}", "a file's name"},
    };
    scratch_write(&folder, "empty.png", "");
    scratch_write(&folder, "wind.fga", FIELD);
    scratch_write_bytes(&folder, "deep.vf", SCALARS, sizeof SCALARS - 1);

    for (int i = 0; i < COUNT_OF(faults); i++) {
        text_buffer uniform = {0};
        append(&uniform, "map: %s", faults[i][0]);
        mote_error error = kernel_error(uniform.bytes, "uniform sampler2D map; void main() {}");
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.line, 5);
        free(uniform.bytes);
    }
}

TEST(a_fraction_of_whole_numbers_keeps_its_value) {
    check_shader(
        "a: 1/2, b: [-3/4, \"1/4 * 60.0 * dt\", \"int(7/2)\"], c: \"vec2(1u/8u, (1+2)/3/4)\","
        "whole: 6/2, row: \"(id + 1000u) / 1000u\"",
        "void test() {\n"
        "show(vec4(a, b)); // is 0.5 -0.75 0.25 3\n"
        "show(c); // is 0.125 0.25\n"
        "show(uvec3(whole % 2, row, 1 / 2)); // is 1 1 0\n"
        "}\n");
    check_shader("a: \"1/(id - id + 4u)\"", "void test() { show(a); // is 0.25\n}\n");
    assert_contains(kernel_error("n: 1/2", "uniform int n; void main() { P.x = n; }").message,
                    "expected int, not float");
}

static float loaded(const char *attributes, const char *csv, const char *column) {
    running run;
    scratch_write(&folder, "own.csv", csv);
    run_in_folder(&run,
                  scene_text(ONE_SYSTEM
                             "    attributes: {%s}\n"
                             "    emit: [points: {file: {file: own.csv, origin: [1, 0]}}]\n",
                             attributes),
                  0);
    float value = run_floats(&run, column)[0];
    run_close(&run);
    return value;
}

TEST(a_declared_attribute_keeps_its_columns) {
    static const char velocity[] = "x,y,v.x,v.y\n0,0,4,5\n";
    assert_near(loaded("v: vec2", velocity, "v.y"), 5, 0);
    assert_near(loaded("v: vec2", velocity, "vel.y"), 0, 0);
    assert_near(loaded("w: vec2", velocity, "vel.y"), 5, 0);
    assert_near(loaded("v: vec2", "x,y,vx,vy,v.x,v.y\n0,0,2,3,4,5\n", "vel.y"), 3, 0);
    assert_near(loaded("r: float", "x,y,r,g,b\n0,0,200,0,0\n", "r"), 200, 0);
    assert_near(loaded("Mass: float", "x,y,Mass\n0,0,7\n", "Mass"), 7, 0);
    assert_near(loaded("t: vec2", "t.x,t.y,pos.x,pos.y\n8,0,4,0\n", "t.x"), 8, 0);

    static const char joined[] = "x,y,velocity_x,velocity_y\n0,0,4,5\n";
    assert_near(loaded("velocity: vec2", joined, "velocity.y"), 5, 0);
    assert_near(loaded("velocity: vec2", joined, "vel.y"), 0, 0);
    assert_near(loaded("velocity: float", joined, "vel.y"), 5, 0);
    assert_near(loaded("velocity: vec2, velocity_y: float", joined, "velocity_y"), 5, 0);

    // With no other position in the file, the columns give both.
    assert_near(loaded("pos: vec2", "pos.x,pos.y\n4,5\n", "pos.x"), 4, 0);
    assert_near(loaded("pos: vec2", "pos.x,pos.y\n4,5\n", "P.x"), 3, 0);
    assert_near(loaded("P: vec3", "P.x,P.y\n4,5\n", "P.x"), 3, 0);
}

TEST(guarded_files_may_include_each_other) {
    scratch_write(&folder, "lib/a.glsl",
                  "#ifndef A\n#define A\n#include <b.glsl>\nfloat a() { return b(); }\n#endif\n");
    scratch_write(&folder, "lib/b.glsl",
                  "#pragma once\n#include \"../lib/a.glsl\"\nfloat b() { return 4.0; }\n");
    scratch_write(&folder, "main.glsl",
                  "#include \"lib/a.glsl\"\n#include \"lib/b.glsl\"\nvoid main() { P.x = a(); }\n");

    running run;
    run_in_folder(&run, ONE_POINT "    update: [kernel: {file: main.glsl}]\n", 1);
    assert_near(run_floats(&run, "P.x")[0], 4, 0);
    run_close(&run);

    scratch_write(&folder, "lib/a.glsl", "#include \"b.glsl\"\n");
    scratch_write(&folder, "lib/b.glsl", "#include \"../lib/a.glsl\"\n");
    assert_contains(error_in_folder(ONE_POINT "    update: [kernel: {file: main.glsl}]\n").message,
                    "includes itself");
}

static void write_operators(void) {
    scratch_write(&folder, "ops/emitters/line.glsl",
                  "/// Emits along x.\n/// @lists emit\n\nuniform float gap = 1.0;\n"
                  "void main() { P.x = gap * float(id); }\n");
    scratch_write(&folder, "ops/push.glsl",
                  "/// Pushes along y.\n/// @author somebody\n\n/// How hard.\n/// @unit m/s^2 "
                  "@above 1\nuniform float amount;\n"
                  "void main() { accel.y += amount * heat; }\n");
}

#define OWN_OPERATORS                                                 \
    "operators: [ops/emitters/line.glsl, ops/push.glsl]\n" ONE_SYSTEM \
    "    attributes: {heat: float}\n"

TEST(a_file_is_an_operator_in_any_list) {
    write_operators();
    run_setup setup = in_folder();
    setup.settings[0] = "s.line.gap=3";

    running run;
    run_open(&run,
             OWN_OPERATORS "    emit: [line: {count: 2, rate: 60, heat: 1}]\n"
                           "    init: [push: {name: first, amount: 60}]\n"
                           "    forces: [push: {amount: 2}]\n"
                           "    update: [push: {name: last, amount: \"60.0 * P.x\"}]\n",
             &setup);
    require(mote_sim_set(run.sim, "s.push.amount", &(float){600}, 1, NULL));
    run_steps(&run, 2);

    assert_int_equal(run_count(&run), 4);
    assert_near(run_floats(&run, "P.x")[3], 9, 0);
    assert_near(run_floats(&run, "vel.y")[1], 1 + 2 * 10 + 3, 1e-4);
    run_close(&run);
}

TEST(copies_of_built_in_operators_give_the_same_bits) {
    scratch_write(&folder, "sphere.glsl", read_test_file("../../ops/emitters/sphere.glsl"));
    scratch_write(&folder, "curl.glsl", read_test_file("../../ops/forces/curl.glsl"));
    static const char systems[] =
        ONE_SYSTEM "    emit: [sphere: {count: 99, rate: 500, speed: 1, life: 2}]\n"
                   "    forces: [curl: {strength: {between: [1, 2]}}]\n";

    run_setup setup = in_folder();
    const char *with_copies = scene_text("operators: [sphere.glsl, curl.glsl]\n%s", systems);
    assert_int_equal(hash_after(with_copies, &setup, 5), hash_after(systems, NULL, 5));

    scratch_write(&folder, "curl.glsl", "uniform float strength; void main() {}");
    assert_int_not_equal(points_hash_after(with_copies, &setup, 5),
                         points_hash_after(systems, NULL, 5));
}

TEST(an_operator_of_the_scene_is_checked_as_a_built_in_is) {
    static const char *const faults[][2] = {
        {"[push: {amont: 2}]", "did you mean \"amount\""}, {"[push: {amount: 1}]", "1"},
        {"[push]", "push needs a value for `amount`"},     {"[puhs]", "did you mean \"push\""},
        {"[line: {name: other}]", "its place is: emit"},   {"[ops/push.glsl]", "`operators:`"},
    };
    write_operators();
    for (int i = 0; i < COUNT_OF(faults); i++) {
        mote_error error = error_in_folder(scene_text(
            OWN_OPERATORS "    emit: [line: {count: 1}]\n    forces: %s\n", faults[i][0]));
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.line, 7);
    }

    scratch_write(&folder, "ops/emitters/line.glsl", "uniform float count; void main() {}");
    assert_contains(error_in_folder(OWN_OPERATORS "    emit: [line: {count: 1}]\n").message,
                    "must be int");
}

TEST(each_refused_allocation_is_survived) {
    write_operators();
    scratch_write(&folder, "wind.fga", FIELD);
    scratch_write(
        &folder, "probe.glsl",
        "#define ADD(a, b) a + b\n#if defined(ADD)\nconst int T[] = {1, 2, 3, 4, 5, 6};\n#endif\n"
        "void main() { switch (id) { case 1: int k = T[id]; raiseEvent(k); }\n"
        "for (uint i = 0u; i < id; i++) P += ADD(sampleField(wind, P).xyz, TDIn_P(1, i) * "
        "many[i]); }\n");

    mote_scene_desc desc = mote_scene_defaults();
    desc.text = OWN_OPERATORS "    emit: [line: {count: 3}]\n"
                              "    update: [kernel: {file: probe.glsl, inputs: [t], passes: 2, "
                              "uniforms: {wind: wind.fga, many: [1, 2, 3, 4, 5, 6]}}]\n"
                              "  - {name: t, emit: [point: {count: 1}]}\n";

    mote_effect *effect = NULL;
    for (long refused = 1; !effect; refused++) {
        host recorder;
        mote_error error;
        host_open(&recorder, 1, MOTE_SIMD_BEST);
        recorder.refuse_at = recorder.allocations + refused;
        effect = mote_effect_load(recorder.context, in_folder().path, &desc, &error);
        require_ok(effect ? recorder.allocations < recorder.refuse_at
                          : error.status == MOTE_ERROR_MEMORY,
                   error);
        mote_effect_destroy(effect);
        host_close(&recorder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_need_no_declaration),
        cmocka_unit_test(a_declaration_gives_the_type),
        cmocka_unit_test(wrong_uniforms_are_named),
        cmocka_unit_test(large_arrays_are_fetched_from_and_change_live),
        cmocka_unit_test(fields_are_sampled_by_their_bounds),
        cmocka_unit_test(a_scene_parameter_can_be_a_texture),
        cmocka_unit_test(a_bad_texture_names_its_file_and_the_scene_line),
        cmocka_unit_test(a_fraction_of_whole_numbers_keeps_its_value),
        cmocka_unit_test(a_declared_attribute_keeps_its_columns),
        cmocka_unit_test(guarded_files_may_include_each_other),
        cmocka_unit_test(a_file_is_an_operator_in_any_list),
        cmocka_unit_test(copies_of_built_in_operators_give_the_same_bits),
        cmocka_unit_test(an_operator_of_the_scene_is_checked_as_a_built_in_is),
        cmocka_unit_test(each_refused_allocation_is_survived),
    };
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
