// A scene running in a context of its own, which counts its memory.
#include "support/engine.h"

#include "support/race.h"
#include "support/serial.h"

#include <stdlib.h>
#include <string.h>

// A block's size is kept in front of it.
#define HEADER 16

static void *allocate(void *user, size_t bytes) {
    char *block = malloc(bytes + HEADER);
    race_demand(block, "out of memory");
    memcpy(block, &bytes, sizeof bytes);
    ((engine *)user)->bytes += bytes;
    return block + HEADER;
}

static void release(void *user, void *memory) {
    size_t bytes;
    memcpy(&bytes, (char *)memory - HEADER, sizeof bytes);
    ((engine *)user)->bytes -= bytes;
    free((char *)memory - HEADER);
}

void engine_open(engine *opened, engine_options options) {
    mote_context_desc desc = race_context_desc(options.threads ? options.threads : 1);
    desc.simd = options.simd ? options.simd : desc.simd;
    if (options.times_jobs)
        serial_use(&desc);
    desc.user = opened;
    desc.allocate = allocate;
    desc.release = release;

    mote_scene_desc scene = mote_scene_defaults();
    scene.native = options.is_native;
    scene.settings = &options.setting;
    scene.setting_count = options.setting != NULL;

    mote_error error;
    *opened = (engine){0};
    opened->context = mote_context_create(&desc, &error);
    race_require(opened->context, &error);
    opened->effect = mote_effect_load(opened->context, options.path, &scene, &error);
    race_require(opened->effect, &error);
    opened->sim = mote_sim_create(opened->effect, NULL, &error);
    race_require(opened->sim, &error);
}

void engine_close(engine *opened) {
    mote_sim_destroy(opened->sim);
    mote_effect_destroy(opened->effect);
    mote_context_destroy(opened->context);
}

void engine_step(void *opened) {
    mote_error error;
    race_require(mote_sim_step(((engine *)opened)->sim, &error), &error);
}

void engine_race_with_avx512(const char *name, engine_options options) {
    if (!mote_simd_available(MOTE_SIMD_AVX512))
        return;

    engine wide;
    options.simd = MOTE_SIMD_AVX512;
    engine_open(&wide, options);
    race_with_avx512((contender){name, engine_step, &wide, 0});
    engine_close(&wide);
}
