// A mistake gets its file, line, column and cause.
#include "support/scenes.h"
#include "support/scratch.h"

#include <stdio.h>

// In the scenes below, @ stands just before the fault, and is taken out.
#define EMITS ONE_SYSTEM "    emit: [point: {count: 1}]\n"
#define KERNEL EMITS "    attributes: {heat: float}\n    update:\n      - kernel:\n"
#define CODE KERNEL "          code: |\n            void main() {\n"
#define INDENT "                "

static const struct {
    const char *scene;
    const char *message;
} mistakes[] = {
    // Keys and operators
    {"mote: 1\n@sytems: []\n", "did you mean \"systems\"?"},
    {"@systems: []\n", "starts with `mote: 1`"},
    {"mote: @2\nnovelty: 1\n", "needs a later mote"},
    {EMITS "    @froces: [gravity]\n", "did you mean \"forces\"?"},
    {EMITS "    forces:\n      - @gravty\n", "no operator \"gravty\"; did you mean \"gravity\"?"},
    {EMITS "    forces: [curl: {@strenght: 1}]\n", "did you mean \"strength\"?"},
    {EMITS "    forces: [@limit_speed]\n", "cannot stand in `forces`"},
    {EMITS "    forces: [drag, @drag]\n", "another `name:`"},
    {EMITS "    forces:\n      - drag:\n        @rate: 2\n", "indent \"rate\""},
    {EMITS "    integrator: none\n    forces: @[drag]\n", "need an integrator"},
    {EMITS "    integrator: @verlett\n", "did you mean \"verlet\"?"},
    {EMITS "    forces: [radial: {falloff: @inverse_squared}]\n", "\"inverse_square\"?"},
    {EMITS "    draw: [sprites: {@sise: 1}]\n", "did you mean \"size\"?"},
    {EMITS "camera: {@positon: [0, 0, 1]}\n", "did you mean \"position\"?"},
    {EMITS "camera: {@height: 2}\n", "projection: orthographic"},
    {EMITS "  - name: @s\n    emit: [point: {count: 1}]\n", "already a system"},
    {ONE_SYSTEM "    emit: [@sphere]\n", "needs a `rate` or a `count`"},
    {ONE_SYSTEM "    emit: [point: {count: 1, @lief: 2}]\n", "did you mean \"life\"?"},
    {ONE_SYSTEM "    emit: [point: {count: 1, life: 1, @lifespan: 2}]\n", "already sets life"},
    {ONE_SYSTEM "    emit: [points: {file: @absent.csv}]\n", "absent.csv"},

    {EMITS "parameters: {@mass: 2}\n", "also an attribute"},

    // Types and ranges
    {EMITS "    update: [collide_plane: {normal: @[0, 0, 0]}]\n", "no direction"},
    {EMITS "    forces: [gravity: {acceleration: @-9.81}]\n", "a list of 3 numbers"},
    {EMITS "    forces: [gravity: {acceleration: @[0, 1]}]\n", "not a list of 2"},
    {EMITS "    forces: [drag: {rate: @[1, 2]}]\n", "expected a number"},
    {EMITS "    forces: [drag: {rate: @-1}]\n", "at least 0"},
    {EMITS "    forces: [drag: {rate: @1e39}]\n", "too large"},
    {EMITS "    forces: [drag: {rate: '@vel'}]\n", "expected float, not vec3"},
    {EMITS "    forces: [drag: {rate: {@betwen: [1, 2]}}]\n", "did you mean \"between\"?"},
    {EMITS "    forces: [drag: {rate: {keys: [[1, 0], @[0, 1]]}}]\n", "in order"},
    {EMITS "    forces: @gravity\n", "expected a list"},
    {EMITS "    attributes: {heat: @flaot}\n", "did you mean \"float\"?"},
    {EMITS "    attributes: {mass: @vec3}\n", "built in"},
    {EMITS "    update: [color_over_life: {gradient: ['#ffffff', @'#ff00']}]\n", "a colour"},
    {ONE_SYSTEM "    emit: [point: {count: @1.5}]\n", "a whole number"},
    {ONE_SYSTEM "    emit: [point: {count: 1, mass: @0}]\n", "above 0"},
    {ONE_SYSTEM "    emit: [point: {rate: @{between: [1, 2]}}]\n", "from point to point"},
    {EMITS "    forces: [fluid]\nprewarm: @3600\n", "substeps, and the limit is"},

    {EMITS "render: {background: @'#00000000'}\n", "background: transparent"},

    // YAML
    {EMITS "seed: 1\n@seed: 2\n", "twice"},
    {"mote: 1\nsystems:\n@\t- name: s\n", "not tabs"},
    {EMITS "render:\n  background:@ #102030\n", "put a colour in quotes"},
    {EMITS "    update: [color_by_speed: {gradient: [@#fff000, #000000]}]\n", "in quotes"},
    {EMITS "    forces: [drag: {rate: @max(1.0, time)}]\n", "has a comma"},
    {EMITS "seed:@\xc2\xa0"
           "1\n",
     "no-break space"},
    {EMITS "camera: {@<<: {fov: 9}}\n", "merge keys"},
    {EMITS "@---\nmote: 1\n", "second document"},

    // GLSL, in each style of scalar
    {EMITS "    forces:\n      - drag:\n          rate: 2.0 * @tiem\n", "did you mean \"time\"?"},
    {EMITS "    forces: [drag: {rate: \"1.0 +\\n\\t@sine(time)\"}]\n", "did you mean \"sin\"?"},
    {EMITS "    forces: [drag: {rate: '/* it''s 물 */ @agee'}]\n", "did you mean \"age\"?"},
    {EMITS "    forces: [drag: {rate: '@mass = 1.0'}]\n", "cannot change"},
    {KERNEL "          code: >\n            void main() {\n            heat =\n            "
            "@lenght(vel); }\n",
     "\"length\"?"},
    {CODE INDENT "// 열\n\n" INDENT "heat = TDIn_@haet();}\n", "did you mean \"heat\"?"},
    {CODE INDENT "@haet[TDIndex()] = 1.0;}\n", "did you mean \"heat\"?"},
    {CODE INDENT "@charge[TDIndex()] = 1.0;}\n", "`attributes:`"},
    {CODE INDENT "@flaot x = 1.0;}\n", "did you mean \"float\"?"},
    {CODE INDENT "float x = @vel;}\n", "expected float, not vec3"},
    {CODE INDENT "heat = 1.0@\n" INDENT "heat = 2.0;}\n", "expected \";\""},
    {CODE INDENT "P[@TDIndex() + 1u] = vel;}\n", "only its own point"},
    {KERNEL "          code: 'uniform float @gain; void main() { heat = gain; }'\n", "`uniforms:`"},
    {KERNEL
     "          uniforms: {@gian: 1}\n          code: 'uniform float gain; void main() {}'\n",
     "\"gain\"?"},
    {EMITS "    forces: [kernel: {code: 'void main() { @vel.x = 1.0; }'}]\n",
     "move this to `update`"},
};

TEST(each_mistake_is_named_where_it_stands) {
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        const char *marked = mistakes[i].scene;
        const char *fault = strchr(marked, '@');
        int line = 1;
        int column = 1;
        for (const char *at = marked; at < fault; at++) {
            column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
            line += *at == '\n';
        }

        mote_error error =
            scene_error(scene_text("%.*s%s", (int)(fault - marked), marked, fault + 1), NULL);
        if (error.line != line || error.column != column || !same_text(error.file, "scene.yaml") ||
            !strstr(error.message, mistakes[i].message))
            fail_test(__FILE__, __LINE__, "%s\ngave %s:%d:%d: %s", marked, error.file, error.line,
                      error.column, error.message);
    }
}

TEST(an_error_shows_its_line_with_a_caret) {
    char text[MOTE_ERROR_TEXT_SIZE];
    mote_error error = scene_error(EMITS "    forces: [gravty]\n", NULL);
    assert_string_equal(mote_error_format(&error, text, sizeof text),
                        "scene.yaml:5:14: no operator \"gravty\"; did you mean \"gravity\"?\n"
                        "      forces: [gravty]\n"
                        "               ^");
}

TEST(an_error_in_a_shaders_file_names_that_file) {
    scratch folder;
    scratch_open(&folder);
    const char *shader =
        scratch_write(&folder, "shaders/move.glsl", "void main() {\r\n\tP += vell;\r\n}");
    mote_error error = scene_error(KERNEL "          file: shaders/move.glsl\n",
                                   &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    assert_string_equal(error.file, shader);
    assert_int_equal(error.line, 2);
    assert_int_equal(error.column, 7);
    scratch_close(&folder);
}

TEST(a_mistaken_setting_is_named_too) {
    const char *const cases[][2] = {
        {"t.point.count=1", "no system \"t\""},
        {"s.piont.count=1", "did you mean \"point\"?"},
        {"s.point.cuont=1", "did you mean \"count\"?"},
        {"s.point.count=many", "a whole number"},
        {"s.point.count", "expected \"=\""},
        {"sed=1", "did you mean \"seed\"?"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(EMITS, &(run_setup){.settings = {cases[i][0]}});
        assert_contains(error.message, cases[i][1]);
        assert_string_equal(error.excerpt, cases[i][0]);
    }
}

TEST(hostile_yaml_is_refused_quickly) {
    char scene[4096] = "a0: &a0 [1, 1, 1, 1]\n";
    for (int i = 1; i < 40; i++)
        snprintf(scene + strlen(scene), 64, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_int_equal(scene_error(scene, NULL).status, MOTE_ERROR_LIMIT);

    memset(scene, '[', sizeof scene - 1);
    mote_error error = scene_error(scene, NULL);
    assert_contains(error.message, "nests");
}

static int warnings_for(const char *system, const char *code) {
    running run;
    run_open(
        &run,
        scene_text(EMITS "%s    update: [kernel: {code: 'void main() { %s }'}]\n", system, code),
        NULL);
    int warnings = run.recorder.warnings;
    if (warnings > 0)
        assert_contains(run.recorder.last_warning.message, "integrator: none");
    run_close(&run);
    return warnings;
}

TEST(a_parameter_that_nothing_reads_gets_a_warning) {
    running run;
    run_open(&run, EMITS "    forces: [drag: {rate: wind}]\nparameters: {wind: 1, rain: 2}\n",
             NULL);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "\"rain\"");
    run_close(&run);
}

TEST(moving_a_point_twice_gets_a_warning) {
    assert_int_equal(warnings_for("", "P += vel * dt;"), 1);
    assert_int_equal(
        warnings_for("    forces: [gravity]\n",
                     "vec3 v = TDIn_vel() * 0.9; P[TDIndex()].y = TDIn_P().y + v.y / 60.0;"),
        1);
    assert_int_equal(warnings_for("    integrator: none\n", "P += vel * dt;"), 0);
    assert_int_equal(warnings_for("", "P.x = mod(P.x, 2.0); vel *= 0.5;"), 0);
    assert_int_equal(warnings_for("", "if (vel.y < 0.0) P.y = 0.0;"), 0);
}

TEST(limits_that_are_not_whole_hold_for_an_integer) {
    static const char *const cases[][3] = {{"@above 0", "0", "at least 1"},
                                           {"@min 1.5", "1", "at least 2"},
                                           {"@max -0.5", "0", "at most -1"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *scene =
            scene_text(KERNEL "          uniforms: {n: %s}\n"
                              "          code: \"/// %s\\nuniform int n; void main() {}\"\n",
                       cases[i][1], cases[i][0]);
        assert_contains(scene_error(scene, NULL).message, cases[i][2]);
    }
}

TEST(a_scene_key_is_not_taken_for_a_misspelled_parameter) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {rate: 10, speed: prewar + min_iterations}]\n"
                        "parameters: {prewar: 1, min_iterations: 1}\n",
             &(run_setup){.settings = {"prewarm=1", "max_iterations=9"}});
    assert_int_equal(run_count(&run), 10);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_named_where_it_stands),
        cmocka_unit_test(an_error_shows_its_line_with_a_caret),
        cmocka_unit_test(an_error_in_a_shaders_file_names_that_file),
        cmocka_unit_test(a_mistaken_setting_is_named_too),
        cmocka_unit_test(hostile_yaml_is_refused_quickly),
        cmocka_unit_test(a_parameter_that_nothing_reads_gets_a_warning),
        cmocka_unit_test(moving_a_point_twice_gets_a_warning),
        cmocka_unit_test(limits_that_are_not_whole_hold_for_an_integer),
        cmocka_unit_test(a_scene_key_is_not_taken_for_a_misspelled_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
