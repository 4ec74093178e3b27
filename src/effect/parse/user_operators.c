// User operators: the GLSL files that a scene lists under `operators:`.
#include "base/suggest.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"

#define MAX_USER_OPERATORS 1024

static const user_operator *find(const compiler *c, const char *name) {
    for (int i = 0; i < c->user_operators.count; i++)
        if (same_text(c->user_operators.items[i].name, name))
            return &c->user_operators.items[i];
    return NULL;
}

// As a built-in one is, an operator is named after its file.
static bool read_operator(compiler *c, const node *file) {
    if (!mote_node_check_kind(file, NODE_SCALAR, c->error))
        return false;

    if (c->user_operators.count == MAX_USER_OPERATORS)
        return FAIL_LIMIT(c->error, file->where, "a scene can bring at most %d operators",
                          MAX_USER_OPERATORS);

    const char *stem = node_text(file);
    for (const char *at = stem; *at; at++)
        if (*at == '/' || *at == '\\')
            stem = at + 1;

    user_operator added = {mote_arena_text(c->scratch, stem, strcspn(stem, ".")), NULL};
    added.file = added.name ? mote_read_glsl_asset(c, file) : NULL;
    if (!added.file)
        return false;
    // A setting's path treats "kernel" apart.
    if (find(c, added.name) || same_text(added.name, "kernel"))
        return FAIL_AT(c->error, file->where,
                       "there is already an operator \"%s\"; rename this file", added.name);
    return PUSH(c->scratch, c->user_operators, added);
}

bool mote_read_user_operators(compiler *c, const node *list) {
    if (!mote_node_check_kind(list, NODE_LIST, c->error))
        return false;

    for (int i = 0; list && i < list->entries.count; i++)
        if (!read_operator(c, list->entries.items[i].value))
            return false;
    return true;
}

// The sim reads an emitter's `rate` and `count`, so an emitter that does not declare them gets
// those of `point`.
static bool add_birth_parameter(compiler *c, const parameter *standard, definition *result) {
    for (int i = 0; i < result->parameters.count; i++) {
        parameter *own = &result->parameters.items[i];
        if (!same_text(own->info.name, standard->info.name))
            continue;
        if (own->type != standard->type || (own->default_bits && (int32_t)own->default_bits[0] < 0))
            return FAIL_AT(c->error, own->variable->where,
                           "an emitter's \"%s\" must be %s, and not negative", own->info.name,
                           standard->type->name);

        own->is_fixed = standard->is_fixed;
        own->info.min = MAX(own->info.min, standard->info.min);
        return true;
    }
    return PUSH(c->scratch, result->parameters, *standard);
}

static bool add_birth_parameters(const system_plan *plan, definition *result) {
    compiler *c = plan->compiler;
    definition point;
    const source *file = mote_find_operator_file("point", NOWHERE, c->error);
    if (!file || !mote_define_operator(plan, file, &point))
        return false;

    for (int i = 0; i < point.parameters.count; i++)
        if (mote_has_word("rate count", point.parameters.items[i].info.name) &&
            !add_birth_parameter(c, &point.parameters.items[i], result))
            return false;
    return true;
}

static bool define_user_operator(const system_plan *plan, list_kind list, const user_operator *own,
                                 definition *result) {
    compiler *c = plan->compiler;
    definition header = {.lists = "emit init forces update"};
    environment names;
    if (!mote_read_doc_header(c->scratch, own->file, &header))
        return false;

    // Only built-in operators have C code behind them.
    *result = (definition){
        .name = own->name, .lists = header.lists, .help = header.help, .is_user = true};
    if (!mote_has_word(result->lists, mote_list_names[list]))
        return true;
    if (!mote_make_environment(plan, list, false, (external_list){0}, &names))
        return false;

    glsl_shader *shader = mote_parse_user_shader(c, own->file, &names);
    return shader && mote_define_parameters(c->scratch, shader, result) &&
           (list != LIST_EMIT || add_birth_parameters(plan, result));
}

// A level may have thousands of colliders, so each kind is parsed once, and the rest copy its
// parameters. The routine that walks them uses every one.
static bool copy_collider(compiler *c, definition from, definition *result) {
    int count = from.parameters.count;
    parameter *parameters = NEW_ARRAY(c->scratch, parameter, count);
    glsl_variable *variables = NEW_ARRAY(c->scratch, glsl_variable, count);
    if (!parameters || !variables)
        return false;

    for (int i = 0; i < count; i++) {
        parameters[i] = from.parameters.items[i];
        if (!parameters[i].variable)
            continue;

        variables[i] = *parameters[i].variable;
        variables[i].is_used = true;
        parameters[i].variable = &variables[i];
    }
    *result = from;
    result->parameters.items = parameters;
    result->parameters.capacity = count;
    return true;
}

// User operators come first, so that a built-in added in a later release cannot change a scene.
bool mote_define_named_operator(const system_plan *plan, list_kind list, const node *name,
                                definition *result) {
    compiler *c = plan->compiler;
    const user_operator *own = find(c, node_text(name));
    if (own)
        return define_user_operator(plan, list, own, result);

    for (int i = plan->operators.count - 1; i >= 0; i--) {
        const definition *earlier = &plan->operators.items[i].defined;
        if (is_collider(earlier) && same_text(earlier->name, node_text(name)))
            return copy_collider(c, *earlier, result);
    }

    const source *file = mote_find_operator_file(node_text(name), name->where, c->error);
    if (file)
        return mote_define_operator(plan, file, result) &&
               (!is_collider(result) || copy_collider(c, *result, result));

    suggestion search = {.wrong = node_text(name)};
    for (int i = 0; i < c->user_operators.count; i++)
        mote_suggest(&search, c->user_operators.items[i].name);
    if (search.nearest)
        return FAIL_AT(c->error, name->where, "no operator \"%s\"%s", search.wrong,
                       mote_suggestion_hint(&search));
    if (strstr(search.wrong, ".glsl"))
        return FAIL_AT(c->error, name->where,
                       "list this file under the scene's `operators:`, and use it here by its name "
                       "without .glsl");
    return false;
}
