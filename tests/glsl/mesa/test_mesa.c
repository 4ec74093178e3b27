// Runs the same shaders in mote and on Mesa. Integers must agree exactly, and floats within the
// tolerance that each shader states.
//
// For a long run of random shaders: test_glsl_mesa FIRST_SEED COUNT
#include "../generator.h"
#include "io/image/texture_read.h"
#include "mesa.h"
#include "mote/image_io.h"

#include <stdio.h>
#include <stdlib.h>

#define SKIPPED 77
#define TOLERANCE "// Tolerance: "

static uint32_t first_seed = 1;
static uint32_t seed_count = 12;

static void probe_mesa(probe *run) {
    static uint32_t values[MAX_SHOWN][4];
    static uint32_t tags[MAX_SHOWN];

    text_buffer shader = {0};
    append(&shader,
           MESA_HEADING "layout(std430, binding = 0) buffer Values { uvec4 shown[]; };\n"
                        "layout(std430, binding = 1) buffer Tags { uint shown_tag[]; };\n"
                        "uint TDIndex() { return gl_GlobalInvocationID.x; }\n"
                        "#define SAMPLES %d\n%s#line 1\n%s",
           run->samples, read_test_file("probe.glsl"), run->text);
    const char *problem = mesa_use(shader.bytes);
    free(shader.bytes);
    if (problem)
        fail_test(run->name, 0, "Mesa refuses this: %s", problem);

    mesa_buffer(0, NULL, sizeof values);
    mesa_buffer(1, NULL, sizeof tags);
    mesa_run(run->samples * run->shows);
    mesa_read(0, values, sizeof values);
    mesa_read(1, tags, sizeof tags);
    probe_decode(run, (const uint32_t *[]){values[0], values[0] + 1, values[0] + 2, values[0] + 3},
                 4, tags);
}

// Mesa 22 gets about one random shader in a hundred wrong where its lanes diverge, and then
// contradicts itself when all lanes run the same sample. That second answer is the one that counts.
static void rerun_without_divergence(const probe *ours, probe *theirs, int sample) {
    static probe alone;
    text_buffer text = {0};
    append(&text,
           "#define test any_test\n#line 1\n%s#undef test\nvoid test() { n = %d; any_test(); }\n",
           ours->text, sample);
    alone = *ours;
    alone.text = text.bytes;
    probe_mesa(&alone);
    free(text.bytes);

    print_message("%s: Mesa ran sample %d again, alone\n", ours->name, sample);
    for (int row = sample; row < ours->samples * ours->shows; row += ours->samples)
        theirs->results[row] = alone.results[row];
}

static void compare(probe *ours, double tolerance, bool may_ask_again) {
    static probe theirs;
    theirs = *ours;
    probe_mote(ours);
    probe_mesa(&theirs);
    require(theirs.results[0].line > 0);

    for (int i = 0; may_ask_again && i < ours->samples * ours->shows; i++)
        for (int k = 0; k < ours->results[i].size; k++)
            if (!shown_agree(&ours->results[i], &theirs.results[i], k, tolerance))
                rerun_without_divergence(ours, &theirs, i % ours->samples);

    for (int i = 0; i < ours->samples * ours->shows; i++) {
        const shown *a = &ours->results[i];
        const shown *b = &theirs.results[i];
        if (a->line != b->line || a->type != b->type || a->size != b->size)
            fail_test(ours->name, a->line, "Mesa shows another type or line, %d", b->line);
        for (int k = 0; k < a->size; k++)
            if (!shown_agree(a, b, k, tolerance))
                fail_test(ours->name, a->line,
                          "sample %d shows %.10g as component %d of %d, and on Mesa %.10g",
                          i % ours->samples, shown_number(a, k), k, a->size, shown_number(b, k));
    }
}

static void check_comments(const char *name, const char *text) {
    static probe run;
    if (strstr(text, "Only on mote"))
        return;

    run = (probe){.name = name, .text = text, .samples = 4, .shows = 48};
    probe_mesa(&run);
    probe_check_comments(&run);
}

TEST(mesa_confirms_the_expected_values_of_the_language_tests) {
    for_each_shader("language", check_comments);
}

// A file under builtins/ is the body of a function, which is compiled for each size of vector.
static void compare_builtins(const char *name, const char *body) {
    static const char *const types[][4] = {{"float", "int", "uint", "bool"},
                                           {"vec2", "ivec2", "uvec2", "bvec2"},
                                           {"vec3", "ivec3", "uvec3", "bvec3"},
                                           {"vec4", "ivec4", "uvec4", "bvec4"}};
    static probe run;
    text_buffer text = {0};
    append(&text, "%s", read_test_file("operands.glsl"));
    for (int i = 0; i < 4; i++)
        append(&text,
               "#define SIZE %d\n#define genType %s\n#define genIType %s\n#define genUType %s\n"
               "#define genBType %s\nvoid test%d() { OPERANDS\n#line 1\n%s}\n"
               "#undef SIZE\n#undef genType\n#undef genIType\n#undef genUType\n#undef genBType\n",
               i + 1, types[i][0], types[i][1], types[i][2], types[i][3], i + 1, body);
    append(&text, "void test() { test1(); test2(); test3(); test4(); }\n");

    const char *tolerance = strstr(body, TOLERANCE);
    require(tolerance);
    run = (probe){.name = name, .text = text.bytes, .samples = 64, .shows = 320};
    compare(&run, strtod(tolerance + strlen(TOLERANCE), NULL), false);
    free(text.bytes);
}

TEST(every_built_in_and_operator_agrees) {
    for_each_shader("builtins", compare_builtins);
}

static void write_textures(scratch *folder, mote_context *context) {
    uint8_t pixels[7 * 5 * 4];
    for (int i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (uint8_t)(i * i * 37);

    mote_error error;
    mote_image image = {7, 5, MOTE_PIXEL_RGBA8, pixels};
    require_ok(mote_image_save(context, &image, scratch_path(folder, "0.png"), &error), error);

    text_buffer field = {0};
    append(&field, "3,4,5, 0,0,0, 1,1,1,\n");
    for (int i = 0; i < 3 * 4 * 5 * 3; i++)
        append(&field, "%g,", i * i % 23 / 8.0 - 1);
    scratch_write(folder, "1.fga", field.bytes);
    free(field.bytes);
}

TEST(samplers_agree_for_each_filter_and_wrap) {
    static const char *const wraps[] = {"clamp", "repeat", "mirror", "zero"};
    static probe run;
    scratch folder;
    host recorder;
    scratch_open(&folder);
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    write_textures(&folder, recorder.context);

    char *text = strdup(read_test_file("samplers.glsl"));
    mote_error error;
    arena memory = {.context = recorder.context, .error = &error};
    for (int mode = 0; mode < 2 * COUNT_OF(wraps); mode++) {
        text_buffer uniforms = {0};
        for (int i = 0; i < 2; i++) {
            texels grid;
            const char *path = scratch_path(&folder, i ? "1.fga" : "0.png");
            require_ok(mote_read_texture(&memory, path, &grid, &error), error);
            mesa_texture(i, &grid, mode / 2, mode % 2);
            append(&uniforms, "%s: {file: %s, wrap: %s, filter: %s%s}, ", i ? "field" : "picture",
                   path, wraps[mode / 2], mode % 2 ? "nearest" : "linear", i ? ", tool: none" : "");
        }

        run = (probe){.name = "samplers.glsl",
                      .text = text,
                      .samples = 256,
                      .shows = 16,
                      .uniforms = uniforms.bytes};
        compare(&run, 1e-5, false);
        free(uniforms.bytes);
    }

    free(text);
    mote_arena_release(&memory);
    host_close(&recorder);
    scratch_close(&folder);
}

// llvmpipe's own division is exact, so this divides as a graphics card does.
TEST(whole_quotients_survive_a_reciprocal) {
    enum {
        DIVISORS = 4096
    };
    static float results[DIVISORS][4];
    text_buffer shader = {0};
    append(&shader,
           MESA_HEADING "layout(std430, binding = 0) buffer Results { vec4 results[]; };\n%s"
                        "void main() { uint i = gl_GlobalInvocationID.x; float b = float(i + 2u);"
                        "precise float reciprocal = 1.0 / b;"
                        "precise vec3 a = vec3(b, -7.0 * b, b - 1.0), rough = a * reciprocal;"
                        "results[i].w = rough.x; for (int k = 0; k < 3; k++)"
                        "results[i][k] = floor(settle_quotient(a[k], b, rough[k])); }",
           read_test_file("../../src/backend/gpu/shaders/quotient.glsl"));
    require(!mesa_use(shader.bytes));
    free(shader.bytes);
    mesa_buffer(0, NULL, sizeof results);
    mesa_run(DIVISORS);
    mesa_read(0, results, sizeof results);

    require(results[41 - 2][3] < 1);
    for (int i = 0; i < DIVISORS; i++)
        require(results[i][0] == 1 && results[i][1] == -7 && results[i][2] == 0);
}

static text_buffer generated;

TEST(random_shaders_agree_exactly) {
    static probe run;
    for (uint32_t seed = first_seed; seed - first_seed < seed_count; seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed_%u.glsl", seed);
        generated.length = 0;
        generate_shader(seed, &generated);

        // With few samples, more branches are skipped by a whole block.
        run = (probe){.name = name,
                      .text = generated.bytes,
                      .samples = seed % 4 ? 40 : 8,
                      .shows = GENERATED_SHOWS};
        compare(&run, 0, true);
    }
    generated.length = 0;
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mesa_confirms_the_expected_values_of_the_language_tests),
        cmocka_unit_test(every_built_in_and_operator_agrees),
        cmocka_unit_test(samplers_agree_for_each_filter_and_wrap),
        cmocka_unit_test(whole_quotients_survive_a_reciprocal),
        cmocka_unit_test(random_shaders_agree_exactly),
    };

    const char *problem = mesa_open(1);
    if (problem) {
        printf("skipped: %s\n", problem);
        return SKIPPED;
    }
    if (count == 3) {
        first_seed = (uint32_t)strtoul(arguments[1], NULL, 10);
        seed_count = (uint32_t)strtoul(arguments[2], NULL, 10);
        cmocka_set_test_filter("random_*");
    }

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (generated.length > 0)
        printf("The shader that failed:\n%s", generated.bytes);
    free(generated.bytes);
    return failures;
}
