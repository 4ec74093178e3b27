// Runs scenes that tests write as text.
#include "support/scenes.h"

#include "io/scene/scene.h"

#include <stdio.h>

const char *scene_text(const char *format, ...) {
    static char text[1 << 16];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    require(length < (int)sizeof text);
    return text;
}

static void load(running *run, const char *text, const run_setup *setup, mote_error *error) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    desc.folder = setup->folder;
    desc.native = setup->native;
    desc.settings = setup->settings;
    while (desc.setting_count < COUNT_OF(setup->settings) && setup->settings[desc.setting_count])
        desc.setting_count++;

    host_open(&run->recorder, MAX(setup->threads, 1), setup->simd);
    run->effect = mote_load_scene(run->recorder.context, setup->path ? setup->path : "scene.yaml",
                                  &desc, !setup->unfused, error);
}

static const run_setup plain = {0};

void run_open(running *run, const char *text, const run_setup *setup) {
    mote_error error;
    setup = setup ? setup : &plain;
    load(run, text, setup, &error);
    require_ok(run->effect, error);

    run->sim = (setup->create ? setup->create : mote_sim_create)(run->effect, setup->sim, &error);
    require_ok(run->sim, error);
}

void run_steps(running *run, int steps) {
    mote_error error;
    for (int i = 0; i < steps; i++)
        require_ok(mote_sim_step(run->sim, &error), error);
}

void run_seek(running *run, double time) {
    mote_error error;
    require_ok(mote_sim_seek(run->sim, time, &error), error);
}

void run_close(running *run) {
    mote_sim_destroy(run->sim);
    mote_effect_destroy(run->effect);
    host_close(&run->recorder);
}

const mote_points *run_points(const running *run) {
    return mote_sim_points(run->sim, NULL);
}

int run_count(const running *run) {
    return run_points(run)->count;
}

const float *run_floats(const running *run, const char *column) {
    const float *values = mote_sim_column(run->sim, NULL, column);
    if (!values)
        fail_test(__FILE__, __LINE__, "there is no column %s", column);
    return values;
}

uint64_t run_points_hash(const running *run) {
    uint64_t hash = 0x6d6f7465;
    const mote_system_info *system;
    for (int k = 0; (system = mote_effect_system(run->effect, k)); k++) {
        const mote_points *points = mote_sim_points(run->sim, system->name);
        hash = mix_hash(mix_hash(hash, points->count), (uint32_t)points->births);
        for (int i = 0; i < system->column_count; i++) {
            const uint32_t *words = mote_sim_column(run->sim, system->name, system->columns[i]);
            for (int row = 0; row < points->count; row++)
                hash = mix_hash(hash, words[row]);
        }
    }
    return hash;
}

uint64_t points_hash_after(const char *text, const run_setup *setup, int steps) {
    running run;
    run_open(&run, text, setup);
    run_steps(&run, steps);
    uint64_t hash = run_points_hash(&run);
    run_close(&run);
    return hash;
}

uint64_t hash_after(const char *text, const run_setup *setup, int steps) {
    running run;
    run_open(&run, text, setup);
    run_steps(&run, steps);
    uint64_t hash = mote_sim_hash(run.sim);
    run_close(&run);
    return hash;
}

mote_error scene_error(const char *text, const run_setup *setup) {
    running run;
    mote_error error;
    load(&run, text, setup ? setup : &plain, &error);
    if (run.effect)
        fail_test(__FILE__, __LINE__, "this scene should not load:\n%s", text);

    host_close(&run.recorder);
    return error;
}

void expect_file_error(mote_error error, const char *place, const char *part) {
    char said[MOTE_ERROR_TEXT_SIZE];
    const char *found = strstr(mote_error_format(&error, said, sizeof said), place);
    assert_contains(said, place);
    assert_contains(said, part);
    require(found && strchr(":)", found[strlen(place)]));
}
