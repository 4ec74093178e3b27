// Asks glslang, the reference front end, which code is well-typed.
#include "cases.h"
#include "compiler/glsl/glsl.h"
#include "probe.h"

#include <stdio.h>
#include <stdlib.h>

#define SKIPPED 77
#define HEADING "#version 460\n#line 1\n"
#define MAX_TRIALS 20000

// Each variable is named after its type. Calls take only the first few for their many arguments.
static const char variables[] =
    "float f; int i; uint u; bool b; vec3 v3; ivec3 i3; uvec3 u3; bvec3 b3; vec2 v2; mat3 m3; "
    "vec4 v4; mat2x3 m23; float a[2]; struct S { float x; } s;";
static const char *const operands[] = {"f",  "i",  "u",  "b",  "v3",  "i3", "u3",
                                       "b3", "v2", "m3", "v4", "m23", "a",  "s"};

// Each has # for an operand, and how many of the operands to try there.
static const struct {
    const char *code;
    const char *words; // each in turn stands for @
    int operand_count;
} patterns[] = {
    {"# @ #", "+ - * / % << >> < >= == != & | ^ && ^^ = += *= /= %= <<= &= ,", 14},
    {"@#", "- ! ~ ++", 14}, // glslang lets + stand before anything, though GLSL does not
    {"#@", "-- .x .xyz .w .length() [0] [2] [i] [f] [0][0]", 14},
    {"b ? # : #@", ";", 14},
    {"@(#)", "float bool ivec3 vec4 mat2 mat3 S float[1] float[]", 14},
    {"@(#, #)", "int vec2 bvec3 vec4 mat2 mat3x2 S float[2] vec3[]", 14},
    {"@(#)",
     "radians sin atan sinh exp sqrt inversesqrt abs sign floor round fract isnan floatBitsToInt "
     "intBitsToFloat uintBitsToFloat length normalize transpose determinant inverse any not "
     "bitCount findMSB bitfieldReverse packHalf2x16 packUnorm4x8 unpackSnorm2x16",
     12},
    {"@(#, #)",
     "atan pow mod modf min step frexp ldexp dot cross matrixCompMult outerProduct lessThan equal",
     10},
    {"@(#, #, #)", "clamp mix smoothstep refract bitfieldExtract uaddCarry", 6},
};

static scratch folder;

// What glslang prints for the files, which it checks one by one.
static char *ask_glslang(const char *files) {
    text_buffer command = {0};
    text_buffer answer = {0};
    append(&command, "cd '%s' && glslangValidator -C %s 2>&1", folder.path, files);
    append(&answer, "\n");

    FILE *pipe = popen(command.bytes, "r");
    char line[1024];
    while (pipe && fgets(line, sizeof line, pipe))
        append(&answer, "%s", line);
    require(pipe && pclose(pipe) != -1);
    free(command.bytes);
    return answer.bytes;
}

static bool mote_accepts(mote_context *context, const char *code, mote_error *error) {
    arena memory = {.context = context, .error = error};
    const char *text = scene_text("%s void main() { %s; }", variables, code);
    source file = {.name = "trial", .text = text, .length = strlen(text)};
    bool accepted =
        mote_glsl_parse(&memory, &file, &(glsl_environment){.effort = &(effort){0}}) != NULL;
    mote_arena_release(&memory);
    return accepted;
}

// `choice` picks the operands, as the digits of a number do. False once they are used up.
static bool fill(text_buffer *code, int pattern, const char *word, int choice) {
    int count = patterns[pattern].operand_count;
    for (const char *at = patterns[pattern].code; *at; at++) {
        if (*at == '@')
            append(code, "%.*s", (int)strcspn(word, " "), word);
        else if (*at == '#')
            append(code, "%s", operands[choice % count]);
        else
            append(code, "%c", *at);
        choice /= *at == '#' ? count : 1;
    }
    return choice == 0;
}

static int list_trials(char **trials) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *word = patterns[i].words; *word;
             word += strcspn(word, " "), word += *word == ' ') {
            text_buffer code = {0};
            for (int choice = 0; fill(&code, i, word, choice); choice++) {
                require(count < MAX_TRIALS);
                trials[count++] = code.bytes;
                code = (text_buffer){0};
            }
            free(code.bytes);
        }
    }
    return count;
}

static void find_refused_lines(char **trials, int count, bool *refused) {
    text_buffer shader = {0};
    append(&shader, "#version 460\n%s void main() {\n#line 1\n", variables);
    for (int i = 0; i < count; i++)
        append(&shader, "%s;\n", trials[i]);
    append(&shader, "}\n");
    scratch_write(&folder, "trials.comp", shader.bytes);

    char *answer = ask_glslang("trials.comp");
    for (const char *at = answer; (at = strstr(at, "ERROR: 0:")); at++) {
        long line = strtol(at + strlen("ERROR: 0:"), NULL, 10);
        require(line >= 1 && line <= count);
        refused[line - 1] = true;
    }
    free(answer);
    free(shader.bytes);
}

TEST(operators_constructors_and_calls_take_the_types_that_glslang_takes) {
    static char *trials[MAX_TRIALS];
    static bool refused[MAX_TRIALS];
    int count = list_trials(trials);
    find_refused_lines(trials, count, refused);

    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    int accepted = 0;
    int disagreements = 0;
    for (int i = 0; i < count; i++) {
        mote_error error;
        bool accepts = mote_accepts(recorder.context, trials[i], &error);
        if (accepts == refused[i])
            print_message("%s: %s\n", trials[i], accepts ? "glslang refuses this" : error.message);
        accepted += accepts;
        disagreements += accepts == refused[i];
        free(trials[i]);
    }

    host_close(&recorder);
    print_message("%d of %d trials are well-typed\n", accepted, count);
    assert_int_equal(disagreements, 0);
    assert_between(accepted, 1000, count - 1000);
}

static text_buffer case_files;
static int case_count;

static void write_case(const error_case *refused) {
    char name[32];
    if (refused->is_good_glsl)
        return;

    snprintf(name, sizeof name, "case_%d.comp", case_count++);
    scratch_write(&folder, name, scene_text(HEADING "%s", refused->text));
    append(&case_files, "%s ", name);
}

TEST(glslang_refuses_the_bad_shaders_too) {
    for_each_error_case(write_case);
    char *answer = ask_glslang(case_files.bytes);
    for (int i = 0; i < case_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "case_%d.comp", i);
        const char *report = strstr(answer, name);
        const char *error = report ? strstr(report, "ERROR") : NULL;
        const char *next = report ? strstr(report, "\ncase_") : NULL;
        if (!error || (next && next < error))
            fail_test(__FILE__, __LINE__, "glslang accepts this:\n%s",
                      scratch_read(&folder, name, NULL));
    }

    free(answer);
    free(case_files.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_constructors_and_calls_take_the_types_that_glslang_takes),
        cmocka_unit_test(glslang_refuses_the_bad_shaders_too),
    };

    scratch_open(&folder);
    char *version = ask_glslang("--version");
    int status = SKIPPED;
    if (strstr(version, "Glslang Version"))
        status = cmocka_run_group_tests(tests, NULL, NULL);
    else
        printf("skipped: glslangValidator is not installed\n");

    free(version);
    scratch_close(&folder);
    return status;
}
