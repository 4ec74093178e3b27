// Writes an effect as a C file: its archive, its kernels, and the headers that they need.
#include "mote/baked.h"

#include "backend/native/native.h"
#include "base/ascii.h"
#include "compiler/emit/c.h"
#include "effect/bake/archive.h"
#include "io/os/output.h"

#define WORDS_PER_LINE 8

// Every release starts its files with this, so that it can tell them from the user's own.
#define SIGNATURE "// An effect, baked by mote "

// Fixes the floating-point rules and the warnings, whatever flags the game is built with.
static const char prelude[] =
    "#include \"mote/baked.h\"\n"
    "\n"
    "#if defined(__FAST_MATH__) || defined(_M_FP_FAST)\n"
    "#error \"Fast maths would change this effect's results. Compile this file without it.\"\n"
    "#elif defined(__clang__)\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#elif defined(__GNUC__)\n"
    "#pragma GCC optimize(\"fp-contract=off\")\n"
    "#elif defined(_MSC_VER)\n"
    "#pragma fp_contract(off)\n"
    "#pragma warning(disable : 4189)\n"
    "#endif\n"
    "\n"
    "#if defined(__GNUC__)\n"
    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"\n"
    "#endif\n"
    "\n";

static const struct {
    const char *name;
    const char *condition;
} lane_sets[] = {
    {"AVX512", "defined(__AVX512DQ__)"},
    {"AVX2", "defined(__AVX2__)"},
    {"SSE2", "defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))"},
    {"NEON", "defined(__aarch64__) || defined(_M_ARM64)"},
    {"WASM", "defined(__wasm_simd128__)"},
};

static bool check_name(const char *name, mote_error *error) {
    if (!name[0] || ascii_is_digit(name[0]) || *skip_identifier(name))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" cannot be a name in C", name);
    return true;
}

static bool check_target(const char *path, mote_error *error) {
    file_status status;
    if (mote_os_status(path, &status) != 0 || status.kind != FILE_REGULAR || status.size == 0)
        return true;

    FILE *stream;
    int fault = mote_os_open(path, &stream);
    if (fault)
        return FAIL_SYSTEM(error, "open", path, fault);

    char start[sizeof SIGNATURE] = "";
    bool is_ours = fgets(start, sizeof start, stream) && same_text(start, SIGNATURE);
    fclose(stream);
    return is_ours || FAIL(error, MOTE_ERROR_ARGUMENT,
                           "\"%s\" is there, and mote did not bake it; choose another name, or "
                           "remove the file",
                           path);
}

static void write_heading(string_builder *text, const char *name) {
    mote_string_line(text,
                     SIGNATURE MOTE_VERSION ". Compile this file alone, as C11, and link libmote:");
    mote_string_line(text, "//");
    mote_string_line(text, "//     extern const mote_baked %s;", name);
    mote_string_line(
        text, "//     mote_effect *effect = mote_effect_from_baked(context, &%s, &error);", name);
    mote_string_line(text, "//");
    mote_string_line(
        text, "// Its kernels use the widest vectors that the compiler is told of, as by -mavx2. "
              "Nothing here\n"
              "// runs on a CPU that lacks them: mote's interpreter then gives the same results.");
    mote_string_append(text, prelude, strlen(prelude));

    for (int i = 0; i < COUNT_OF(lane_sets); i++) {
        mote_string_line(text, "#%s %s", i ? "elif" : "if", lane_sets[i].condition);
        mote_string_line(text, "#define LANES_%s", lane_sets[i].name);
        mote_string_line(text, "#define BAKED_SIMD MOTE_SIMD_%s", lane_sets[i].name);
    }
    mote_string_line(text, "#else\n#define BAKED_SIMD MOTE_SIMD_SCALAR\n#endif\n");
}

static void write_words(string_builder *text, const uint32_t *words, int count) {
    mote_string_line(text, "static const uint32_t archive_words[] = {");
    for (int i = 0; i < count; i++) {
        bool ends_line = i % WORDS_PER_LINE == WORDS_PER_LINE - 1 || i == count - 1;
        mote_string_print(text, "%#x,%s", (unsigned)words[i], ends_line ? "\n" : "");
    }
    mote_string_line(text, "};\n");
}

static bool write_text(string_builder *text, const mote_effect *effect, const char *name) {
    archive a = {.scratch = text->memory};
    mote_archive_effect(&a, (void *)effect);
    if (a.failed)
        return false;

    write_heading(text, name);
    mote_c_support(text, true);
    mote_write_kernels(text, effect);
    write_words(text, a.written.items, a.written.count);
    mote_string_line(text, "extern const mote_baked %s;", name);
    mote_string_line(text, "const mote_baked %s = {", name);
    mote_string_line(text, "\"" MOTE_VERSION "\", %#llxu, archive_words, %d, BAKED_SIMD, kernels,",
                     (unsigned long long)mote_archive_format(), a.written.count);
    mote_string_line(text, "};");
    return !text->failed;
}

bool mote_effect_bake(const mote_effect *effect, const char *path, const char *name,
                      mote_error *error) {
    if (!effect || !path || !name)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the effect, the path or the name is NULL");

    arena scratch = {.context = effect->context, .error = error};
    string_builder text = {.memory = &scratch};
    output file;
    bool is_open = check_name(name, error) && check_target(path, error) &&
                   write_text(&text, effect, name) &&
                   mote_output_open(&file, effect->context, path, error);
    if (is_open)
        mote_output_write(&file, text.bytes, text.length);

    mote_arena_release(&scratch);
    return is_open && mote_output_commit(&file, error);
}
