// Compiles a scene's description into an effect, and answers questions about one.
#include "base/simd/float_mode.h"
#include "base/suggest.h"
#include "effect/planning.h"

#define FORMAT_VERSION 1
#define MAX_SYSTEMS 256
#define MAX_WARM_SUBSTEPS 1000000 // that creating a sim may take, in all its systems

static bool check_version(const node *scene, mote_error *error) {
    const node *given = mote_node_get(scene, "mote");
    if (!given)
        return FAIL_AT(error, scene->where, "a scene starts with `mote: %d`, its format's version",
                       FORMAT_VERSION);

    int version = 0;
    if (!mote_node_int(given, 1, INT32_MAX, &version, error))
        return false;
    if (version > FORMAT_VERSION)
        return FAIL_AT(error, given->where,
                       "this scene needs a later mote: this one reads format %d", FORMAT_VERSION);
    return true;
}

static bool read_settings(compiler *c, const node *scene, int *substeps, double *prewarm) {
    mote_effect *effect = c->effect;
    int64_t seed = 0;
    effect->info.step_rate = 60;
    effect->info.seconds = 5;
    effect->max_iterations = 1000000;

    bool read =
        mote_node_integer(mote_node_get(scene, "seed"), 0, UINT32_MAX, &seed, c->error) &&
        mote_node_number(mote_node_get(scene, "step_rate"), 0.001, 1e6, &effect->info.step_rate,
                         c->error) &&
        mote_node_number(mote_node_get(scene, "seconds"), 0, 1e9, &effect->info.seconds,
                         c->error) &&
        mote_node_number(mote_node_get(scene, "prewarm"), 0, 3600, prewarm, c->error) &&
        mote_node_int(mote_node_get(scene, "substeps"), 1, MAX_SUBSTEPS, substeps, c->error) &&
        mote_node_int(mote_node_get(scene, "max_iterations"), 1, INT32_MAX - 1,
                      &effect->max_iterations, c->error) &&
        mote_read_loop(c, scene);
    effect->seed = (uint32_t)seed;

    // A loop's emitters go by the time within a lap, and its pre-warm depends on them.
    effect->warm_steps = effect->loop_steps > 0 ? 0 : llround(*prewarm * effect->info.step_rate);
    return read;
}

// Call after the solvers have chosen their substeps.
static bool finish_prewarm(compiler *c, const node *scene, double seconds) {
    const node *given = mote_node_get(scene, "prewarm");
    if (c->effect->loop_steps > 0 && !mote_close_loop(c, given, seconds))
        return false;

    double substeps = 0;
    for (int i = 0; i < c->effect->info.system_count; i++)
        substeps += (double)c->effect->warm_steps * c->effect->systems[i].info.substeps;
    return substeps <= MAX_WARM_SUBSTEPS ||
           FAIL_LIMIT(c->error, (given ? given : mote_node_get(scene, "loop"))->where,
                      "the pre-warm takes %.0f substeps, and the limit is %d", substeps,
                      MAX_WARM_SUBSTEPS);
}

static bool compile_systems(compiler *c, const node *scene, int substeps) {
    mote_effect *effect = c->effect;
    const node *list = mote_node_get(scene, "systems");
    if (!mote_node_check_kind(list, NODE_LIST, c->error))
        return false;
    if (!list || list->entries.count == 0)
        return FAIL_AT(c->error, (list ? list : scene)->where,
                       "a scene needs from 1 to %d `systems`", MAX_SYSTEMS);
    if (list->entries.count > MAX_SYSTEMS)
        return FAIL_LIMIT(c->error, list->where, "a scene can have at most %d systems",
                          MAX_SYSTEMS);

    const node *measures = mote_node_get(scene, "measures");
    effect->systems = NEW_ARRAY(c->memory, particle_system, list->entries.count + 1);
    c->plans = NEW_ARRAY(c->scratch, system_plan, list->entries.count + 1);
    if (!effect->systems || !c->plans || !mote_node_check_kind(measures, NODE_MAP, c->error))
        return false;

    effect->has_measures = measures && measures->entries.count > 0;
    for (int i = 0; i < list->entries.count + effect->has_measures; i++) {
        particle_system *system = &effect->systems[i];
        bool is_listed = !measures || i < list->entries.count;
        const node *description = is_listed ? list->entries.items[i].value
                                            : mote_describe_measures(c->memory, measures->where);
        system->info.substeps = is_listed ? substeps : 1;
        c->plans[i] = (system_plan){.compiler = c, .system = system, .description = description};
        if (!description || !mote_read_system(&c->plans[i]))
            return false;
        if (mote_effect_find_system(effect, system->info.name, NULL) >= 0)
            return FAIL_AT(c->error, system->where, "there is already a system \"%s\"",
                           system->info.name);
        effect->info.system_count++;
    }
    return mote_read_measures(c, measures) && mote_compile_systems(c);
}

static bool compile(compiler *c, const node *scene) {
    static const char *const keys[] = {
        "mote",           "seed",       "step_rate", "substeps", "seconds", "prewarm",
        "max_iterations", "parameters", "operators", "systems",  "camera",  "render",
        "$schema",        "measures",   "audio",     "loop",     NULL};

    // A later format may have keys that this one lacks, so its version is checked first.
    if (mote_node_get(scene, "mote") && !check_version(scene, c->error))
        return false;

    int substeps = 1;
    double prewarm = 0;
    c->shows_motion = mote_shows_motion(scene);
    return mote_node_check_keys(scene, keys, "a scene", c->error) &&
           check_version(scene, c->error) && read_settings(c, scene, &substeps, &prewarm) &&
           mote_read_parameters(c, scene) &&
           mote_read_user_operators(c, mote_node_get(scene, "operators")) &&
           compile_systems(c, scene, substeps) && finish_prewarm(c, scene, prewarm) &&
           mote_link_solvers(c) && mote_identify_effect(c, scene) &&
           mote_read_scene_style(c, scene) && mote_find_unused_parameters(c);
}

mote_effect *mote_effect_compile(mote_context *context, arena *memory, const node *scene,
                                 const asset_reader *assets, bool fuse) {
    arena scratch = {.context = context, .error = memory->error};
    compiler c = {.effect = NEW(memory, mote_effect),
                  .memory = memory,
                  .scratch = &scratch,
                  .error = memory->error,
                  .effort.error = memory->error,
                  .assets = assets,
                  .fuse = fuse};
    if (!c.effect)
        return NULL;

    c.effect->context = context;
    float_mode host_mode = float_mode_enter();
    bool compiled = compile(&c, scene) && mote_add_pooled_programs(c.effect, memory);
    float_mode_leave(host_mode);
    mote_arena_release(&scratch);
    if (!compiled)
        return NULL;

    c.effect->memory = *memory;
    c.effect->memory.error = NULL;
    *memory = (arena){.context = context, .error = memory->error};
    return c.effect;
}

void mote_effect_destroy(mote_effect *effect) {
    if (effect && effect->unload)
        effect->unload(effect->library);
    if (effect)
        mote_arena_release(&effect->memory);
}

const mote_effect_info *mote_effect_describe(const mote_effect *effect) {
    return effect ? &effect->info : NULL;
}

const mote_system_info *mote_effect_system(const mote_effect *effect, int system) {
    return effect && system >= 0 && system < effect->info.system_count
               ? &effect->systems[system].info
               : NULL;
}

const mote_live_parameter *mote_effect_parameter(const mote_effect *effect, int index) {
    return effect && index >= 0 && index < effect->parameters.count
               ? &effect->parameters.items[index].info
               : NULL;
}

int mote_effect_find_system(const mote_effect *effect, const char *name, mote_error *error) {
    if (!effect) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the effect is NULL");
        return -1;
    }

    for (int i = 0; i < effect->info.system_count; i++)
        if (name ? same_text(effect->systems[i].info.name, name) : listed_system_count(effect) == 1)
            return i;

    suggestion search = {.wrong = name ? name : ""};
    for (int i = 0; i < effect->info.system_count; i++)
        mote_suggest(&search, effect->systems[i].info.name);
    if (name)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "no system \"%s\"%s", name,
                   mote_suggestion_hint(&search));
    else
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the scene has several systems, so name one%s",
                   mote_suggestion_hint(&search));
    return -1;
}

int mote_effect_find_column(const mote_effect *effect, int system, const char *name,
                            mote_error *error) {
    const mote_system_info *info = mote_effect_system(effect, system);
    if (!info) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the effect is NULL, or has no system %d", system);
        return -1;
    }

    int column = name ? find_column(&effect->systems[system], name) : NO_COLUMN;
    if (column != NO_COLUMN)
        return column;

    suggestion search = {.wrong = name ? name : ""};
    for (int i = 0; i < info->column_count; i++)
        mote_suggest(&search, info->columns[i]);
    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" has no column \"%s\"%s", info->name,
               search.wrong, mote_suggestion_hint(&search));
    return -1;
}
