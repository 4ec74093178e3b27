// The names that a scene's GLSL can use without declaring them, and the files that it can include.
#include "base/embedded.h"
#include "effect/planning.h"

const source *mote_find_part(const char *name) {
    for (const source *file = mote_embedded_operators; file->name; file++) {
        const char *folder = strstr(file->name, "/parts/");
        if (folder && same_text(folder + 1, name))
            return file;
    }
    return NULL;
}

static const source *include_part(void *user, const char *name, source_location where) {
    if (!mote_find_part(name))
        (void)FAIL_AT(((compiler *)user)->error, where, "there is no \"%s\" among the operators",
                      name);
    return mote_find_part(name);
}

static bool is_part(const source *text) {
    const source *file = mote_embedded_operators;
    while (file->name && file != text)
        file++;
    return file == text;
}

// An include that is not on disk falls back to ops/parts, so that a copy of a built-in operator
// works as it is.
static const source *include_file(void *user, const char *name, source_location where) {
    compiler *c = user;
    if (is_part(where.source))
        return include_part(user, name, where);

    c->effort.spent += (int64_t)c->node_digests.count * EFFORT_COMPARISON;
    const source *text = c->assets->text(c->memory, name, where);
    if (text)
        return mote_record_digest(c, NULL, mote_digest_glsl(text->text)) ? text : NULL;
    return c->error->status == MOTE_ERROR_SYSTEM ? mote_find_part(name) : NULL;
}

static bool add_all(arena *memory, external_list *to, const glsl_external *externals, int count) {
    for (int i = 0; i < count; i++)
        if (!PUSH(memory, *to, externals[i]))
            return false;
    return true;
}

bool mote_make_environment(const system_plan *plan, list_kind list, bool is_builtin,
                           external_list extra, environment *result) {
    compiler *c = plan->compiler;
    const glsl_type *matrix = mote_glsl_named_type("mat4");
    const glsl_external always[] = {
        {"time", vector_type(SCALAR_FLOAT, 1), STORAGE_EXTERNAL, HANDLE_TIME, true, 0},
        {"dt", vector_type(SCALAR_FLOAT, 1), STORAGE_EXTERNAL, HANDLE_DT, true, 0},
        {"sceneSeed", vector_type(SCALAR_UINT, 1), STORAGE_EXTERNAL, HANDLE_SEED, true, 0},
        {"sceneOrigin", vector_type(SCALAR_FLOAT, 3), STORAGE_EXTERNAL, HANDLE_ORIGIN, true, 0},
        {"simToWorld", matrix, STORAGE_EXTERNAL, HANDLE_SIM_TO_WORLD, true, 0},
        {"worldToSim", matrix, STORAGE_EXTERNAL, HANDLE_WORLD_TO_SIM, true, 0},
        {"birthNumber", vector_type(SCALAR_UINT, 1), STORAGE_EXTERNAL, HANDLE_BIRTH_NUMBER, true,
         0},
    };

    external_list *all = &result->externals;
    *all = (external_list){0};
    if (!add_all(c->scratch, all, extra.items, extra.count) ||
        !add_all(c->scratch, all, c->scene_parameters.items,
                 is_builtin ? 0 : c->scene_parameters.count) ||
        !mote_expose_attributes(plan, list, !is_builtin, all) ||
        !add_all(c->scratch, all, c->measure_names.items,
                 is_builtin ? 0 : c->measure_names.count) ||
        !add_all(c->scratch, all, always, COUNT_OF(always)))
        return false;

    c->effort.spent += (int64_t)all->count * EFFORT_NODE;
    result->glsl = (glsl_environment){all->items,
                                      all->count,
                                      is_builtin ? include_part : include_file,
                                      c,
                                      .effort = &c->effort,
                                      .dimension_count =
                                          is_builtin ? 0 : mote_find_dimensions(plan, (int[3]){0})};
    return true;
}

bool mote_make_scene_environment(compiler *c, environment *result) {
    const glsl_external time = {
        "time", vector_type(SCALAR_FLOAT, 1), STORAGE_EXTERNAL, HANDLE_TIME, true, 0};

    external_list *all = &result->externals;
    *all = (external_list){0};
    if (!add_all(c->scratch, all, c->scene_parameters.items, c->scene_parameters.count) ||
        !add_all(c->scratch, all, &time, 1))
        return false;

    c->effort.spent += (int64_t)all->count * EFFORT_NODE;
    result->glsl =
        (glsl_environment){all->items, all->count, include_file, c, .effort = &c->effort};
    return true;
}

void mote_note_parameters(compiler *c, const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *used = shader->globals.items[i];
        int number = used->handle - FIRST_VALUE_HANDLE;
        if (used->storage == STORAGE_EXTERNAL && number >= 0 && number < c->scene_parameters.count)
            c->parameter_is_read[number] = true;
    }
}

int mote_register_value(compiler *c, const parameter_value *value) {
    if (!value || !PUSH(c->scratch, c->values, value))
        return -1;
    return FIRST_VALUE_HANDLE + c->values.count - 1;
}
