// Prints hashes that must be the same on every platform: platform_hashes TAPE SIMD THREADS [odd]
//
// With `odd`, the scenes run for a host that rounds upward and flushes denormals to zero.
#include "hashes.h"

#include "base/simd/dispatch.h"
#include "mote/render.h"
#include "tape.h"

#include <fenv.h>
#include <stdlib.h>

#if defined(CPU_X86_64)
#include <xmmintrin.h>
#endif

// A scene runs for its own length, or for this much work: a point's substep counts 1.
#define MOST_WORK 150000
#define WORK_OF_A_SOLVER 1500
#define MOST_STEPS 240

void print_hash(const char *name, const char *part, uint64_t hash) {
    printf("%08lx%08lx %s %s\n", (unsigned long)(hash >> 32), (unsigned long)(hash & 0xffffffff),
           name, part);
}

static void enter_odd_mode(void) {
#if defined(FE_UPWARD)
    fesetround(FE_UPWARD);
#endif
#if defined(CPU_X86_64)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(CPU_AARCH64) && defined(__GNUC__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1 << 24));
#endif
}

// A value that differs with the rounding, and with the treatment of denormals.
static uint64_t mode_fingerprint(void) {
    volatile float one = 1;
    volatile float tiny = 0x1p-126f;
    uint64_t mark = mix_hash(fegetround(), bits_of_float(one + tiny));
    return mix_hash(mark, bits_of_float(tiny / 2));
}

static bool hash_steps(const mote_effect *effect, mote_sim *sim, const char *name,
                       mote_error *error) {
    uint64_t hash = mote_sim_hash(sim);
    int64_t work = 0;
    uint64_t births = 0;

    int steps = 0;
    for (;
         steps < MOST_STEPS && work < MOST_WORK && mote_sim_time(sim) + 1e-6 < effect->info.seconds;
         steps++) {
        if (!mote_sim_step(sim, error))
            return false;

        births = 0;
        for (int i = 0; i < effect->info.system_count; i++) {
            const particle_system *system = &effect->systems[i];
            const mote_points *points = mote_sim_points(sim, system->info.name);
            work += (points->count + WORK_OF_A_SOLVER * system->solvers.count) *
                    (int64_t)system->info.substeps;
            births += points->births;
        }
        hash = mix_hash(hash, (uint32_t)mote_sim_hash(sim));
    }

    char part[64];
    snprintf(part, sizeof part, "state: %d steps, %lu births", steps, (unsigned long)births);
    print_hash(name, part, hash ^ mote_sim_hash(sim));
    return true;
}

static bool hash_picture(mote_sim *sim, const char *name, mote_error *error) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 131;
    desc.height = 75;
    desc.seconds = 0.03;

    mote_renderer *renderer = mote_renderer_create(sim, &desc, error);
    const mote_image *image = renderer ? mote_render(renderer, sim, error) : NULL;
    bool ok = image != NULL;
    if (ok)
        print_hash(name, "picture", hash_bytes(0, image->pixels, 3 * desc.width * desc.height));
    mote_renderer_destroy(renderer);
    return ok;
}

static bool hash_next_scene(mote_context *context, mote_error *error) {
    arena memory = {.context = context, .error = error};
    const char *name = NULL;
    mote_effect *effect = tape_compile(context, &memory, NULL, &name);
    mote_sim *sim = effect ? mote_sim_create(effect, NULL, error) : NULL;

    // The scenes that try one operator have no extension, and all look alike.
    bool ok = sim && hash_steps(effect, sim, name, error) &&
              (!strchr(name, '.') || hash_picture(sim, name, error));

    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_arena_release(&memory);
    return ok;
}

static bool hash_scenes(mote_context *context, const char *path, mote_error *error) {
    FILE *tape = fopen(path, "rb");
    if (!tape)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot open %s", path);
    tape_start(tape, NULL);

    uint64_t mode = mode_fingerprint();
    bool ok = true;
    while (ok && ungetc(getc(tape), tape) != EOF)
        ok = hash_next_scene(context, error) &&
             (mode_fingerprint() == mode ||
              FAIL(error, MOTE_ERROR_SYSTEM, "the host's floating-point mode was not given back"));
    fclose(tape);
    return ok;
}

int main(int count, char **arguments) {
    if (count < 4) {
        fprintf(stderr, "usage: platform_hashes TAPE SIMD THREADS [odd]\n");
        return 2;
    }

    mote_context_desc desc = mote_context_defaults();
    desc.threads = (int)strtol(arguments[3], NULL, 10);
    while (mote_simd_name(desc.simd) && !same_text(mote_simd_name(desc.simd), arguments[2]))
        desc.simd++;

    mote_error error = {0};
    mote_context *context = mote_context_create(&desc, &error);
    bool ok = context && hash_operations(mote_context_simd(context)) && hash_maths();
    if (count > 4)
        enter_odd_mode();
    ok = ok && hash_scenes(context, arguments[1], &error);

    char text[MOTE_ERROR_TEXT_SIZE];
    if (!ok && error.status != MOTE_OK)
        fprintf(stderr, "%s\n", mote_error_format(&error, text, sizeof text));
    mote_context_destroy(context);
    return !ok;
}
