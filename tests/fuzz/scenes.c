// The targets that go on to run a sim: GLSL, scenes and snapshots.
#include "targets.h"

#include "base/checksum.h"
#include "effect/effect.h"
#include "mote/render.h"
#include "mote/scene.h"
#include "mote/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

#define STEPS 3

// A scene may rightly ask for hours of work. Beyond this many point-substeps it is loaded but not
// run.
#define MAX_WORK 30000
#define WORK_OF_A_SUBSTEP 200

#define HOST_SCENE                                                                   \
    "{mote: 1, operators: [input.glsl], parameters: {gust: 2}, systems: [{name: s, " \
    "attributes: {heat: float, tags: 'int[3]'}, %s}]}"
#define POINTS "emit: [point: {count: 5, life: 1}], "

// The first of these marks that a shader holds picks the scene around it. So each of the project's
// shaders runs unchanged, whether it is an operator, a test of the language or a kernel.
static const struct {
    const char *mark;
    const char *keys;
} uses[] = {
    {"@lists emit", "emit: [input: {count: 5}]"},
    {"@lists forces", POINTS "forces: [input]"},
    {"@lists", POINTS "update: [input]"},
    {"void test()", POINTS "update: [kernel: {code: \"int n = int(TDIndex());\\n"
                           "#define show(x) heat += float(x)\\n#include <input.glsl>\\n"
                           "void main() { test(); }\"}]"},
    {"sampler", POINTS "update: [kernel: {file: input.glsl, "
                       "uniforms: {ramp: ['#ff0000', '#0000ff'], image: a.png, field: a.fga}}]"},
    {"", POINTS "update: [kernel: {file: input.glsl}]"},
};

static mote_effect *load(sandbox *box, const char *path, const char *text) {
    static const char *const settings[] = {"max_iterations=300"};
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    desc.settings = settings;
    desc.setting_count = COUNT_OF(settings);
    return mote_effect_load(box->context, path, &desc, &box->error);
}

static bool is_small(const mote_effect *effect) {
    double work = 0;
    for (int i = 0; i < effect->info.system_count; i++) {
        const mote_system_info *system = mote_effect_system(effect, i);
        work += (double)(STEPS + effect->warm_steps) * system->substeps *
                (system->capacity + WORK_OF_A_SUBSTEP);
    }
    return work <= MAX_WORK;
}

static void expect_valid_counts(const mote_effect *effect, const mote_sim *sim) {
    for (int i = 0; i < effect->info.system_count; i++) {
        const mote_system_info *system = mote_effect_system(effect, i);
        const mote_points *points = mote_sim_points(sim, system->name);
        expect(points->count >= 0 && points->count <= system->capacity);
    }
}

static bool takes_steps(sandbox *box, const mote_effect *effect, mote_sim *sim) {
    for (int i = 0; i < STEPS; i++) {
        if (!mote_sim_step(sim, &box->error))
            return false;
        expect_valid_counts(effect, sim);
    }
    return true;
}

static bool draws(sandbox *box, const mote_effect *effect, mote_sim *sim) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 12;
    desc.height = 8;
    desc.seconds = 1 / effect->info.step_rate;

    mote_renderer *renderer = mote_renderer_create(sim, &desc, &box->error);
    bool is_drawn = renderer && mote_render(renderer, sim, &box->error);
    mote_renderer_destroy(renderer);
    return is_drawn;
}

// Destroys the effect.
static bool runs(sandbox *box, mote_effect *effect, bool is_drawn) {
    bool has_run = effect != NULL;
    if (effect && is_small(effect)) {
        mote_sim *sim = mote_sim_create(effect, NULL, &box->error);
        has_run = sim && takes_steps(box, effect, sim) && (!is_drawn || draws(box, effect, sim));
        mote_sim_destroy(sim);
    }
    mote_effect_destroy(effect);
    return sandbox_accepts(box, has_run);
}

bool accepts_glsl(sandbox *box) {
    int use = 0;
    while (!strstr((const char *)box->bytes, uses[use].mark))
        use++;

    char scene[1024];
    snprintf(scene, sizeof scene, HOST_SCENE, uses[use].keys);
    sandbox_name_input(box, "input.glsl");
    return runs(box, load(box, "scene.yaml", scene), false);
}

bool accepts_scene(sandbox *box) {
    return runs(box, load(box, sandbox_name_input(box, "scene.yaml"), NULL), true);
}

// Compiling the effect would take longer than all the rest, so it is kept.
static const mote_effect *snapshots_effect(void) {
    static sandbox home;
    static mote_effect *effect;
    if (!effect) {
        size_t size;
        char *text = read_project_file("tests/snapshot/v1/scene.yaml", &size);
        sandbox_open(&home, FUZZ_MEMORY, text, size);
        free(text);
        effect =
            mote_effect_load(home.context, sandbox_name_input(&home, "scene.yaml"), NULL, NULL);
    }
    expect(effect);
    return effect;
}

// Gives the snapshot the size and the checksum that its bytes call for.
static void repair_snapshot(sandbox *box) {
    enum {
        SIZE_AT = 12,
        MIN_SIZE = 28
    };
    if (box->size < MIN_SIZE)
        return;

    uint64_t size = box->size;
    memcpy(box->bytes + SIZE_AT, &size, sizeof size);
    uint64_t checksum = mote_checksum(0, box->bytes, box->size - sizeof checksum);
    memcpy(box->bytes + box->size - sizeof checksum, &checksum, sizeof checksum);
}

bool accepts_snapshot(sandbox *box) {
    const mote_effect *effect = snapshots_effect();
    mote_sim *sim = mote_sim_create(effect, NULL, NULL);
    expect(sim);

    uint64_t before = mote_sim_hash(sim);
    repair_snapshot(box);

    // With no spare byte, so that ASan sees a read past the end.
    void *exact = malloc(MAX(box->size, 1));
    expect(exact);
    bool is_restored =
        mote_sim_restore(sim, memcpy(exact, box->bytes, box->size), box->size, &box->error);
    free(exact);
    expect(is_restored ? takes_steps(box, effect, sim) : mote_sim_hash(sim) == before);
    mote_sim_destroy(sim);
    return sandbox_accepts(box, is_restored);
}
