// Runs the shaders under language/ and errors/, which carry their own expected values and errors.
#include "cases.h"
#include "probe.h"

#include <stdlib.h>

#define KERNEL_SCENE                                       \
    ONE_SYSTEM "    attributes: {weights: \"float[4]\"}\n" \
               "    emit: [point: {count: 4}]\n"           \
               "    update: [kernel: {file: kernel.glsl}]\n"

static void check_values(const char *name, const char *text) {
    static probe run;
    FOR_EACH_SIMD(simd) {
        run = (probe){.name = name, .text = text, .samples = 4, .shows = 48, .setup.simd = simd};
        probe_mote(&run);
        probe_check_comments(&run);
    }
}

TEST(shaders_show_what_their_comments_say) {
    for_each_shader("language", check_values);
}

static mote_error refusal(const char *shader) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "kernel.glsl", shader);
    mote_error error =
        scene_error(KERNEL_SCENE, &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    scratch_close(&folder);
    return error;
}

static void check_error(const error_case *refused) {
    mote_error error = refusal(refused->text);
    if (error.line != refused->line || !strstr(error.message, refused->message) ||
        !strstr(error.file, "kernel.glsl"))
        fail_test(refused->file, refused->line, "the error is %s:%d: %s", error.file, error.line,
                  error.message);
}

TEST(bad_shaders_are_refused_at_their_line) {
    for_each_error_case(check_error);
}

static mote_error refusal_of_repeated(const char *start, const char *repeated, int times) {
    text_buffer shader = {0};
    append(&shader, "%s", start);
    for (int i = 0; i < times; i++)
        append(&shader, "%s", repeated);

    mote_error error = refusal(shader.bytes);
    free(shader.bytes);
    return error;
}

TEST(deep_nesting_is_an_error_and_no_crash) {
    static const char *const nests[][2] = {
        {"float x = ", "("},
        {"float x = ", "-"},
        {"void main() ", "{"},
        {"float x", "[1]"},
        {"void main() {", "if (true)"},
        {"void main() {", "switch (1) { case 1: "},
        {"#if ", "("},
        {"#if ", "!"},
        {"float x = ", "true ? 1.0 : "},
    };
    for (int i = 0; i < COUNT_OF(nests); i++)
        assert_contains(refusal_of_repeated(nests[i][0], nests[i][1], 1000).message,
                        "nests more than");
}

TEST(runaway_macros_and_inlining_hit_a_limit) {
    text_buffer macros = {0};
    text_buffer calls = {0};
    append(&macros, "#define M0 x\n");
    append(&calls, "float f0(float x) { return x * x + 1.0; }\n");
    for (int i = 1; i < 40; i++) {
        append(&macros, "#define M%d M%d M%d\n", i, i - 1, i - 1);
        append(&calls, "float f%d(float x) { return f%d(f%d(x)); }\n", i, i - 1, i - 1);
    }
    append(&macros, "M39\n");
    append(&calls, "void main() { P.x = f39(P.y); }\n");

    assert_contains(refusal(macros.bytes).message, "tokens");
    assert_contains(refusal(calls.bytes).message, "with its functions inlined");
    free(macros.bytes);
    free(calls.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaders_show_what_their_comments_say),
        cmocka_unit_test(bad_shaders_are_refused_at_their_line),
        cmocka_unit_test(deep_nesting_is_an_error_and_no_crash),
        cmocka_unit_test(runaway_macros_and_inlining_hit_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
