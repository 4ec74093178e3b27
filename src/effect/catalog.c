// Lists the built-in operators for a host, from the same definitions that check a scene.
#include "base/embedded.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"
#include "effect/text.h"

struct mote_catalog {
    arena memory; // holds all of the catalogue, itself included
    LIST(mote_operator_info) operators;
};

static const char *format_default(arena *memory, const parameter *described) {
    if (described->choices)
        return described->choices[described->default_bits[0]];

    const glsl_type *type = described->type;
    if (type->scalar == SCALAR_BOOL && type->size == 1)
        return described->default_bits[0] ? "true" : "false";

    const char *list = "";
    for (int i = 0; list && i < type->size; i++) {
        uint32_t bits = described->default_bits[i];
        char number[NUMBER_TEXT_SIZE];
        mote_print_number(number, 6,
                          type->scalar == SCALAR_FLOAT ? (double)float_of_bits(bits)
                                                       : (double)(int32_t)bits);
        list = mote_format_text(memory, "%s%s%s", list, i > 0 ? ", " : "", number);
    }
    return list && type->size > 1 ? mote_format_text(memory, "[%s]", list) : list;
}

static bool add_operator(mote_catalog *catalog, const system_plan *plan, const source *file) {
    arena *memory = plan->compiler->scratch;
    definition defined;
    if (!mote_define_operator(plan, file, &defined))
        return false;

    LIST(const mote_parameter_info *) infos = {0};
    for (int i = 0; i < defined.parameters.count; i++) {
        parameter *described = &defined.parameters.items[i];
        if (described->default_bits && !described->info.default_value[0])
            described->info.default_value = format_default(memory, described);
        if (!described->info.default_value || !PUSH(memory, infos, &described->info))
            return false;
    }

    // Linked points are born once, so the emission timing keys do not apply.
    bool emits = mote_has_word(defined.lists, mote_list_names[LIST_EMIT]);
    const mote_parameter_info *end = mote_emits_links(defined.name) ? mote_emission_key(0) : NULL;
    for (int i = 0; emits && mote_birth_key(i) != end; i++)
        if (!PUSH(memory, infos, mote_birth_key(i)))
            return false;

    bool is_force = mote_has_word(defined.lists, mote_list_names[LIST_FORCES]);
    const mote_parameter_info *space =
        mote_space_key(&defined, is_force ? LIST_FORCES : LIST_UPDATE);
    if ((space && !PUSH(memory, infos, space)) ||
        (is_force && !PUSH(memory, infos, mote_region_key())))
        return false;

    mote_operator_info info = {defined.name, defined.lists, defined.help, infos.count, infos.items};
    return PUSH(memory, catalog->operators, info);
}

mote_catalog *mote_catalog_create(mote_context *context, mote_error *error) {
    if (!context) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
        return NULL;
    }

    arena memory = {.context = context, .error = error};
    compiler c = {.memory = &memory, .scratch = &memory, .error = error, .effort.error = error};
    system_plan plan = {.compiler = &c};
    mote_catalog *catalog = NEW(&memory, mote_catalog);

    bool listed = catalog && mote_add_standard_attributes(&plan);
    for (const source *file = mote_embedded_operators; listed && file->name; file++)
        listed = !mote_is_operator_file(file) || add_operator(catalog, &plan, file);
    if (!listed) {
        mote_arena_release(&memory);
        return NULL;
    }

    catalog->memory = memory;
    return catalog;
}

void mote_catalog_destroy(mote_catalog *catalog) {
    if (catalog)
        mote_arena_release(&catalog->memory);
}

const mote_operator_info *mote_catalog_operator(const mote_catalog *catalog, int index) {
    return catalog && index >= 0 && index < catalog->operators.count
               ? &catalog->operators.items[index]
               : NULL;
}

const mote_operator_info *mote_catalog_find(const mote_catalog *catalog, const char *name,
                                            mote_error *error) {
    if (!catalog || !name) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the catalogue or the name is NULL");
        return NULL;
    }

    for (int i = 0; i < catalog->operators.count; i++)
        if (same_text(catalog->operators.items[i].name, name))
            return &catalog->operators.items[i];

    if (mote_is_style(name))
        (void)FAIL(
            error, MOTE_ERROR_INPUT,
            "\"%s\" is a way to draw, not an operator; the manual's Rendering page has its keys",
            name);
    else
        mote_find_operator_file(name, NOWHERE, error);
    return NULL;
}
