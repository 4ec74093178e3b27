// Runs a test's shader after probe.glsl, and collects the values that it shows.
#include "probe.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FOLDER PROJECT_ROOT "/tests/glsl/"
#define EXPECTATION "// is "

const char *read_test_file(const char *name) {
    static char text[1 << 16];
    snprintf(text, sizeof text, FOLDER "%s", name);
    FILE *file = fopen(text, "rb");
    require(file);

    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    require(length < sizeof text);
    text[length] = 0;
    return text;
}

void for_each_shader(const char *folder, void (*visit)(const char *name, const char *text)) {
    glob_t found;
    require(glob(scene_text(FOLDER "%s/*.glsl", folder), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + strlen(FOLDER);
        char *text = strdup(read_test_file(name));
        visit(name, text);
        free(text);
    }
    globfree(&found);
}

void probe_decode(probe *run, const uint32_t *const values[4], int stride, const uint32_t *tags) {
    int count = run->samples * run->shows;
    for (int row = 0; row < count; row++) {
        shown *result = &run->results[row];
        *result = (shown){(int)(tags[row] >> 8), tags[row] >> 4 & 3, (int)(tags[row] & 7), {0}};
        for (int k = 0; k < 4; k++)
            result->bits[k] = values[k][row * stride];
        if (result->line && row >= count - run->samples)
            fail_test(run->name, result->line, "this shows more values than there is room for");
    }
}

void probe_mote(probe *run) {
    static const char *const columns[] = {"shown.x", "shown.y", "shown.z", "shown.w"};
    require(run->samples * run->shows <= MAX_SHOWN);

    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "probe.glsl", read_test_file("probe.glsl"));
    scratch_write(&folder, run->name, run->text);
    run->setup.path = scratch_path(&folder, "scene.yaml");
    run->setup.folder = "/"; // textures are in the tests' own scratch folders

    running sim;
    run_open(&sim,
             scene_text(ONE_SYSTEM "    attributes: {shown: uvec4, shown_tag: uint}\n"
                                   "    emit: [point: {count: %d}]\n"
                                   "    update:\n"
                                   "      - kernel:\n"
                                   "          uniforms: {%s}\n"
                                   "          code: |\n"
                                   "            #define SAMPLES %d\n"
                                   "            #include \"probe.glsl\"\n"
                                   "            #include \"%s\"\n",
                        run->samples * run->shows, run->uniforms ? run->uniforms : "", run->samples,
                        run->name),
             &run->setup);
    run_steps(&sim, 1);

    const uint32_t *values[4];
    for (int k = 0; k < 4; k++)
        values[k] = mote_sim_column(sim.sim, NULL, columns[k]);
    probe_decode(run, values, 1, mote_sim_column(sim.sim, NULL, "shown_tag"));
    run_close(&sim);
    scratch_close(&folder);
}

double shown_number(const shown *value, int component) {
    uint32_t bits = value->bits[component];
    if (value->type == SCALAR_FLOAT)
        return float_of_bits(bits);
    return value->type == SCALAR_INT ? (double)(int32_t)bits : (double)bits;
}

bool shown_agree(const shown *ours, const shown *theirs, int k, double tolerance) {
    double a = shown_number(ours, k);
    double b = shown_number(theirs, k);
    return a == b || (ours->type == SCALAR_FLOAT &&
                      (fabs(a - b) <= tolerance * fmax(fabs(b), 1) || (isnan(a) && isnan(b))));
}

// Returns the text after the value's numbers.
static const char *check_value(const probe *run, const shown *value, int sample,
                               const char *expected) {
    for (int k = 0; k < value->size; k++) {
        char *end;
        double wanted = strtod(expected, &end);
        double actual = shown_number(value, k);
        double tolerance = value->type == SCALAR_FLOAT && isfinite(wanted)
                               ? 2e-6 * fabs(wanted) + (wanted == 0) * 1e-6
                               : 0;
        bool agrees = actual == wanted || fabs(actual - wanted) <= tolerance ||
                      (isnan(actual) && isnan(wanted));
        if (end == expected || !agrees)
            fail_test(run->name, value->line, "sample %d shows %.10g as component %d", sample,
                      actual, k);
        expected = end;
    }
    return expected + (*expected == ',');
}

static void check_line(const probe *run, int line, int sample, const char *expected) {
    for (int i = 0; i < sample && expected[strcspn(expected, "|\n")] == '|'; i++)
        expected = strchr(expected, '|') + 1;

    for (int k = 0; k < run->shows; k++) {
        const shown *value = &run->results[k * run->samples + sample];
        if (value->line == line)
            expected = check_value(run, value, sample, expected);
    }

    if (!strchr("|\n", expected[strspn(expected, " -")]))
        fail_test(run->name, line, "sample %d shows less than this line expects", sample);
}

void probe_check_comments(const probe *run) {
    int line = 1;
    for (const char *at = run->text; *at; at = strchr(at, '\n') + 1, line++) {
        const char *comment = strstr(at, EXPECTATION);
        bool is_here = comment && comment < strchr(at, '\n');
        for (int sample = 0; sample < run->samples; sample++)
            check_line(run, line, sample, is_here ? comment + strlen(EXPECTATION) : "\n");
    }
}
