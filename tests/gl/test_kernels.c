// Kernels as compute shaders: the language's own tests, its built-ins, random shaders and noise.
//
// To try every noise function, and many random shaders: test_gl_kernels all
#include "glsl/generator.h"
#include "noise/natives.h"
#include "sim_pair.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef MOTE_SANITIZED
#define RANDOM_SHADERS 1
#define NOISE_STRIDE 64
#else
#define RANDOM_SHADERS 3
#define NOISE_STRIDE 4 // which has no factor in common with the five forms of a kind
#endif

#define NOISES_A_SHADER 7

static bool tries_all;

static void check_comments(const char *name, const char *text) {
    if (strstr(text, "Only on mote's CPU"))
        return;

    static probe run;
    run = (probe){.name = name, .text = text, .samples = 4, .shows = 48};
    run.setup.create = create_on_gpu;
    probe_mote(&run);
    probe_check_comments(&run);
}

TEST(shaders_show_what_their_comments_say) {
    for_each_shader("language", check_comments);
}

static void compare_with_cpu(probe *ours, double tolerance) {
    static probe theirs;
    theirs = *ours;
    ours->setup.create = create_on_gpu;
    probe_mote(ours);
    probe_mote(&theirs);
    require(theirs.results[0].line > 0);

    for (int i = 0; i < ours->samples * ours->shows; i++) {
        const shown *actual = &ours->results[i];
        const shown *expected = &theirs.results[i];
        assert_int_equal(actual->line, expected->line);
        for (int k = 0; k < actual->size; k++)
            if (!shown_agree(actual, expected, k, tolerance))
                fail_test(ours->name, actual->line, "sample %d shows %.9g, not %.9g",
                          i % ours->samples, shown_number(actual, k), shown_number(expected, k));
    }
}

static void compare_body(const char *name, const char *body, double tolerance) {
    static probe run;
    text_buffer text = {0};
    append(
        &text,
        "%s#define SIZE 2\n#define genType vec2\n#define genIType ivec2\n#define genUType uvec2\n"
        "#define genBType bvec2\nvoid test() { OPERANDS\n#line 1\n%s}\n",
        read_test_file("operands.glsl"), body);
    run = (probe){.name = name, .text = text.bytes, .samples = 64, .shows = 96};
    compare_with_cpu(&run, tolerance);
    free(text.bytes);
}

static void compare_builtins(const char *name, const char *body) {
    compare_body(name, body, 2e-5);
}

TEST(every_built_in_agrees_with_the_cpu) {
    for_each_shader("builtins", compare_builtins);
}

TEST(sines_and_their_hashes_have_the_cpus_bits) {
    compare_body("sines.glsl",
                 "show(sin(a * 3.1)); show(cos(b * 5000.3));\n"
                 "show(fract(sin(dot(a, vec2(12.9898, 78.233))) * 43758.5453));\n",
                 0);
    compare_body("huge.glsl", "show(sin(a * 1e7)); show(cos(b * 1e6));\n", 1e-6);
}

TEST(special_values_are_as_on_the_cpu) {
    compare_body("special.glsl",
                 "float zero = s - s, huge = 1.0 / zero, whole = floor(s);\n"
                 "show(pow(s, whole)); show(pow(zero, s)); show(pow(s, a.x)); show(pow(huge, s));\n"
                 "show(log(vec3(zero, s, huge))); show(exp(s * 100.0) > 1e38);\n"
                 "show(atan(vec2(zero, s), vec2(s, zero))); show(asin(a)); show(acos(b));\n"
                 "show(ivec3(s * 1e9, huge, huge * zero)); show(uvec2(s * 1e9, s));\n"
                 "show(i / (j - j)); show(u % (v - v)); show(normalize(vec3(zero)));\n",
                 2e-5);
}

TEST(random_shaders_agree_exactly) {
    static probe run;
    for (uint32_t seed = 1; seed <= (tries_all ? 200 : RANDOM_SHADERS); seed++) {
        char name[32];
        text_buffer text = {0};
        snprintf(name, sizeof name, "seed_%u.glsl", seed);
        generate_shader(seed, &text);
        run = (probe){.name = name, .text = text.bytes, .samples = 40, .shows = GENERATED_SHOWS};
        compare_with_cpu(&run, 0);
        free(text.bytes);
    }
}

// A draw from 0 to 1 is not rounded, so it has the same bits.
TEST(random_draws_counts_and_ids_equal_the_cpus) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    substeps: 2\n"
                         "    capacity: 2000\n"
                         "    attributes: {born: vec3, kept: vec2, fresh: vec2}\n"
                         "    emit:\n"
                         "      - point: {count: 500, rate: 3000, life: {between: [0.01, 0.2]},\n"
                         "                born: [random(), random(), {between: [0, 1]}]}\n"
                         "    update:\n"
                         "      - kernel:\n"
                         "          uniforms: {own: {between: [[0, 0], [1, 1]]}}\n"
                         "          code: 'uniform vec2 own; void main() { kept = own; "
                         "fresh = vec2(random(), random()); }'\n"
                         "seed: 4000000001\n",
              NULL);

    static const char *const columns[] = {"id",     "born.x", "born.y",  "born.z",
                                          "kept.x", "kept.y", "fresh.x", "fresh.y"};
    for (int step = 0; step < 12; step++) {
        pair_step(&pair, 1);
        int count = run_count(&pair.cpu);
        assert_int_equal(run_count(&pair.gpu), count);
        for (int i = 0; i < COUNT_OF(columns); i++)
            assert_memory_equal(run_floats(&pair.gpu, columns[i]),
                                run_floats(&pair.cpu, columns[i]), count * sizeof(float));
    }

    assert_between(run_count(&pair.gpu), 250, 400);
    for (int i = 1; i < COUNT_OF(columns); i++)
        assert_near(column_moments(pair.gpu.sim, "s", columns[i]).deviation, sqrt(1.0 / 12), 0.03);
    pair_close(&pair);
}

// A call of the function, with arguments chosen by its parameters' names.
static void append_call(text_buffer *text, const char *prototype) {
    static const char *const arguments[][2] = {{" p,", "at"},
                                               {" seed", "7u + uint(n) / 8u"},
                                               {" octaves", "1 + n % 3"},
                                               {" lacunarity", "2.0"},
                                               {" gain", "0.4"},
                                               {" falloff", "0.6"},
                                               {" warp", "0.3"},
                                               {" period", "vec4(3, 5, 0, 2)"}};

    const char *name = strchr(prototype, ' ') + 1;
    const char *separator = "(";
    append(text, "%.*s", (int)strcspn(name, "("), name);
    for (int i = 0; i < COUNT_OF(arguments); i++) {
        const char *end = strstr(name, arguments[i][0]);
        const char *type = end;
        while (end && !strchr("( ", type[-1]))
            type--;
        if (end)
            append(text, "%s%.*s(%s)", separator, (int)(end - type), type, arguments[i][1]);
        separator = ", ";
    }
    append(text, ")");
}

// One shader tries several, from the `last` down, and shows each on the line of its number.
static void compare_noises(int last, int stride) {
    static probe run;
    const native_library *library = &mote_noise_library;
    text_buffer text = {0};
    append(&text, "void test() {\nvec4 at = vec4(probe_bits(1u) >> 12) / 65536.0 - 8.0;\n");
    for (int i = last; i >= 0 && i > last - NOISES_A_SHADER * stride; i -= stride) {
        // Warping magnifies an error, so a tenth of the value has to agree as closely.
        const char *prototype = library->functions[i].prototype;
        append(&text, "#line %d\nshow(%s", i + 1, strstr(prototype, "Warped") ? "0.1 * " : "");
        append_call(&text, prototype);
        append(&text, ");\n");
    }
    append(&text, "}\n");

    run = (probe){
        .name = "noises.glsl", .text = text.bytes, .samples = 256, .shows = NOISES_A_SHADER + 1};
    compare_with_cpu(&run, 2e-5);
    free(text.bytes);
}

TEST(noise_agrees_with_the_cpu) {
    int stride = tries_all ? 1 : NOISE_STRIDE;
    for (int last = mote_noise_library.count - 1; last >= 0; last -= NOISES_A_SHADER * stride)
        compare_noises(last, stride);
}

TEST(every_noise_function_has_a_glsl_version) {
    const native_library *library = &mote_noise_library;
    text_buffer text = {0};
    append(&text, "#include \"noise.glsl\"\nvoid main() {}\nvoid unused(vec4 at, int n) {\n");
    for (int i = 0; i < library->count; i++) {
        append_call(&text, library->functions[i].prototype);
        append(&text, ";\n");
    }
    append(&text, "}\n");

    heap_fixture fixture;
    heap_fixture_open(&fixture);
    mote_gpu_program(&fixture.heap, NULL, text.bytes, 0);
    heap_fixture_commit(&fixture);
    heap_fixture_close(&fixture);
    free(text.bytes);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaders_show_what_their_comments_say),
        cmocka_unit_test(every_built_in_agrees_with_the_cpu),
        cmocka_unit_test(sines_and_their_hashes_have_the_cpus_bits),
        cmocka_unit_test(special_values_are_as_on_the_cpu),
        cmocka_unit_test(random_shaders_agree_exactly),
        cmocka_unit_test(random_draws_counts_and_ids_equal_the_cpus),
        cmocka_unit_test(noise_agrees_with_the_cpu),
        cmocka_unit_test(every_noise_function_has_a_glsl_version),
    };
    tries_all = count > 1 && same_text(arguments[1], "all");
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
