// Makes an effect from what `mote bake` wrote.
#include "mote/baked.h"

#include "base/context.h"
#include "effect/bake/archive.h"

static bool check_release(const mote_context *context, const mote_baked *baked, mote_error *error) {
    if (!context || !baked || !baked->release)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context or the baked effect is NULL");
    if (!same_text(baked->release, MOTE_VERSION))
        return FAIL(error, MOTE_ERROR_INPUT,
                    "this effect was baked by mote %s, and the library is %s; bake it again",
                    baked->release, MOTE_VERSION);
    if (baked->format != mote_archive_format())
        return FAIL(error, MOTE_ERROR_INPUT,
                    "this effect was baked by another build of mote %s; bake it again",
                    MOTE_VERSION);
    return true;
}

// The interpreter gives the same bits, so it stands in for kernels that this CPU cannot run, and
// for those with under half its lanes, which it outruns.
static bool can_use_kernels(const mote_context *context, mote_simd simd) {
    static const int lanes[] = {
        [MOTE_SIMD_SCALAR] = 1,  [MOTE_SIMD_SSE2] = 4, [MOTE_SIMD_AVX2] = 8,
        [MOTE_SIMD_AVX512] = 16, [MOTE_SIMD_NEON] = 4, [MOTE_SIMD_WASM] = 4};
    return mote_simd_available(simd) && 2 * lanes[simd] >= lanes[context->desc.simd];
}

static mote_effect *read_effect(arena *memory, const mote_baked *baked) {
    arena scratch = {.context = memory->context, .error = memory->error};
    archive a = {.memory = memory,
                 .scratch = &scratch,
                 .unread = baked->words,
                 .unread_count = baked->word_count};
    mote_effect *effect = NEW(memory, mote_effect);
    if (effect)
        mote_archive_effect(&a, effect);

    mote_arena_release(&scratch);
    return effect && !a.failed && mote_add_pooled_programs(effect, memory) ? effect : NULL;
}

mote_effect *mote_effect_from_baked(mote_context *context, const mote_baked *baked,
                                    mote_error *error) {
    arena memory = {.context = context, .error = error};
    mote_effect *effect = check_release(context, baked, error) ? read_effect(&memory, baked) : NULL;
    if (!effect) {
        mote_arena_release(&memory);
        return NULL;
    }

    effect->context = context;
    effect->memory = memory;
    effect->memory.error = NULL;
    mote_use_kernels(effect, can_use_kernels(context, baked->simd) ? baked->kernels : NULL);
    return effect;
}

static void reserve_scratch(mote_effect *effect, const effect_program *program) {
    if (program)
        effect->scratch_size = MAX(effect->scratch_size, mote_vm_scratch_size(program->bytecode));
}

void mote_use_kernels(mote_effect *effect, const mote_kernel *kernels) {
    effect->info.is_native = kernels != NULL;
    for (int i = 0; i < effect->programs.count; i++) {
        vm_program *program = effect->programs.items[i]->bytecode;
        mote_vm_use_kernel(program, kernels ? &kernels[i] : NULL);
        effect->scratch_size = MAX(effect->scratch_size, mote_vm_scratch_size(program));
    }

    // These are always interpreted.
    for (int i = 0; i < effect->colliders.count; i++) {
        reserve_scratch(effect, effect->colliders.items[i]->formula);
        reserve_scratch(effect, effect->colliders.items[i]->sampler);
    }
    for (int i = 0; i < effect->info.system_count; i++) {
        const stage *step = &effect->systems[i].step;
        for (int k = 0; k < step->passes.count; k++) {
            reserve_scratch(effect, step->passes.items[k].general);
            reserve_scratch(effect, step->passes.items[k].general_newborn);
        }
    }
}
