// Compiles an effect's programs to native code, and loads it.
#include "backend/native/native.h"

#include "backend/native/library_cache.h"
#include "compiler/emit/c.h"
#include "io/os/system.h"

#define SYMBOL "mote_native_kernels"

// On Windows, GCC spills wide vectors as if the stack were aligned for them (GCC bug 54412).
#ifdef _WIN32
#define PLATFORM_FLAG "-Wa,-muse-unaligned-vector-move"
#else
#define PLATFORM_FLAG "-fPIC"
#endif

// The compiler flags for each instruction set, as in cmake/lanes.cmake.
static const struct {
    const char *name;
    const char *flags[2];
} lane_sets[] = {
    {"sse2", {"-DLANES_SSE2"}},
    {"avx2", {"-DLANES_AVX2", "-mavx2"}},
    {"avx512", {"-DLANES_AVX512", "-mavx512dq"}},
    {"neon", {"-DLANES_NEON"}},
    {NULL, {NULL}},
};

void mote_write_kernels(string_builder *text, const mote_effect *effect) {
    for (int i = 0; i < effect->programs.count && !text->failed; i++) {
        ir_function function;
        if (mote_ir_unpack(&effect->programs.items[i]->ir, text->memory, &function))
            mote_c_kernel(text, &function, i);
        else
            text->failed = true;
    }

    mote_string_line(text, "static const mote_kernel kernels[] = {");
    for (int i = 0; i < effect->programs.count; i++)
        mote_string_line(text, "KERNEL_%d,", i);
    mote_string_line(text, "{NULL, NULL, 0},");
    mote_string_line(text, "};\n");
}

static void *load(const mote_effect *effect, arena *scratch) {
    string_builder text = {.memory = scratch};
    mote_c_support(&text, false);
    mote_write_kernels(&text, effect);
    mote_string_line(&text, "const mote_kernel *const " SYMBOL " = kernels;");

    int set = 0;
    const char *wanted = mote_simd_name(mote_context_simd(effect->context));
    while (lane_sets[set].name && !same_text(lane_sets[set].name, wanted))
        set++;

    // The flags about floats come after any in CC, and so overrule them.
    const char *const *simd_flags = lane_sets[set].flags;
    const char *const flags[] = {
        "-std=c11",    "-O2",     "-fno-fast-math", "-ffp-contract=off", "-fno-math-errno",
        PLATFORM_FLAG, "-shared", simd_flags[0],    simd_flags[1],       NULL};
    return text.failed ? NULL : mote_load_library(&text, flags);
}

bool mote_compile_native(mote_effect *effect, mote_error *error) {
    arena scratch = {.context = effect->context, .error = error};
    effect->library = load(effect, &scratch);
    mote_arena_release(&scratch);
    if (!effect->library)
        return false;

    effect->unload = mote_os_unload_library;
    const mote_kernel *const *kernels = mote_os_find_symbol(effect->library, SYMBOL);
    if (!kernels)
        return FAIL(error, MOTE_ERROR_SYSTEM, "the C compiler made a library without " SYMBOL);

    mote_use_kernels(effect, *kernels);
    return true;
}
