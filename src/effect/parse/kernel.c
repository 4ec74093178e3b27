// Reads a user's kernel, and binds the scene's `uniforms` and `inputs` to it.
#include "base/suggest.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"

#define MAX_PASSES 256
#define MAX_INPUTS 256

static const source *read_source(compiler *c, const operator_plan *op) {
    const node *file = mote_node_get(op->parameters, "file");
    const node *code = mote_node_get(op->parameters, "code");
    if (!file == !code) {
        (void)FAIL_AT(c->error, op->where, "a kernel needs either a `file` or `code`");
        return NULL;
    }

    if (!mote_node_check_kind(file ? file : code, NODE_SCALAR, c->error))
        return NULL;
    return file ? mote_read_glsl_asset(c, file) : &code->scalar;
}

// A shader may use a uniform without declaring it, so each has to be known by its value's type
// before the shader is parsed. If the shader does declare it, that declaration wins.
static bool expose_uniform(system_plan *plan, const operator_plan *op, entry given,
                           external_list *exposed) {
    compiler *c = plan->compiler;
    if (!mote_check_identifier(given.key, c->error))
        return false;

    value_site site = {c, plan, op->list, op->path};
    glsl_external external = {node_text(given.key),
                              mote_infer_type(&site, given.value),
                              STORAGE_EXTERNAL,
                              -1 - exposed->count,
                              true,
                              0};

    // A lone word may be one of a uniform's @choices. If not, binding it will say what is wrong.
    if (!external.type && c->error->status == MOTE_ERROR_INPUT &&
        given.value->kind == NODE_SCALAR && mote_check_identifier(given.value, NULL))
        external.type = vector_type(SCALAR_FLOAT, 1);
    return external.type && PUSH(c->scratch, *exposed, external);
}

static bool expose_passes(compiler *c, operator_plan *op, external_list *exposed) {
    const glsl_type *type = vector_type(SCALAR_INT, 1);
    return mote_node_int(mote_node_get(op->parameters, "passes"), 1, MAX_PASSES, &op->passes,
                         c->error) &&
           PUSH(c->scratch, *exposed,
                (glsl_external){"uTDPass", type, STORAGE_EXTERNAL, HANDLE_PASS, true, 0}) &&
           PUSH(
               c->scratch, *exposed,
               (glsl_external){"uTDNumPasses", type, STORAGE_EXTERNAL, HANDLE_PASS_COUNT, true, 0});
}

bool mote_add_input(const system_plan *plan, operator_plan *op, const node *name) {
    compiler *c = plan->compiler;
    int number = 0;
    if (!mote_read_system_name(c, name, &number))
        return false;
    if (&c->plans[number] == plan)
        return FAIL_AT(c->error, name->where, "%s",
                       op->is_kernel ? "a kernel's own system is its input 0; list only the others"
                                     : "this is the operator's own system; name another");

    if (op->inputs.count == MAX_INPUTS)
        return FAIL_LIMIT(c->error, name->where, "a kernel can have at most %d inputs", MAX_INPUTS);
    return PUSH(c->scratch, op->inputs, &c->plans[number]);
}

bool mote_expose_input(const system_plan *input, int number, external_list *exposed) {
    int first = exposed->count;
    if (!mote_expose_attributes(input, LIST_INIT, true, exposed))
        return false;

    for (int i = first; i < exposed->count; i++) {
        exposed->items[i].storage = STORAGE_INPUT;
        exposed->items[i].input = number;
    }
    return true;
}

static bool expose_all(system_plan *plan, operator_plan *op, const node *uniforms,
                       external_list *exposed) {
    compiler *c = plan->compiler;
    const node *inputs = mote_node_get(op->parameters, "inputs");
    if (!mote_node_check_kind(uniforms, NODE_MAP, c->error) ||
        !mote_node_check_kind(inputs, NODE_LIST, c->error))
        return false;

    for (int i = 0; uniforms && i < uniforms->entries.count; i++)
        if (!expose_uniform(plan, op, uniforms->entries.items[i], exposed))
            return false;
    for (int i = 0; inputs && i < inputs->entries.count; i++)
        if (!mote_add_input(plan, op, inputs->entries.items[i].value) ||
            !mote_expose_input(op->inputs.items[i], i + 1, exposed))
            return false;
    return expose_passes(c, op, exposed);
}

// A system keeps its points' ages and normals only if something reads them.
static void note_input_ages(const operator_plan *op, const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *used = shader->globals.items[i];
        if (used->storage == STORAGE_INPUT &&
            (used->handle == ATTRIBUTE_AGE || used->handle == ATTRIBUTE_N))
            op->inputs.items[used->input - 1]->attributes.items[used->handle].is_stored = true;
    }
}

static void narrow_color(environment *names) {
    for (int i = 0; i < names->externals.count; i++) {
        glsl_external *external = &names->externals.items[i];
        if (external->storage != STORAGE_EXTERNAL && external->handle == ATTRIBUTE_CD)
            external->type = vector_type(SCALAR_FLOAT, 3);
    }
}

// Shaders in the wild take Cd as a vec4 or as a vec3, and nothing in them says which. If neither
// fits, the error that is furthest into the text is the real one.
glsl_shader *mote_parse_user_shader(compiler *c, const source *text, environment *names) {
    glsl_shader *shader = mote_glsl_parse(c->scratch, text, &names->glsl);
    if (shader || c->error->status != MOTE_ERROR_INPUT)
        return shader;

    mote_error first = *c->error;
    narrow_color(names);
    shader = mote_glsl_parse(c->scratch, text, &names->glsl);
    if (!shader && c->error->status == MOTE_ERROR_INPUT && c->error->line <= first.line)
        *c->error = first;
    return shader;
}

// Makes the exposed uniforms that the shader uses into parameters like its declared ones.
static bool adopt_uniforms(compiler *c, definition *defined) {
    for (int i = 0; i < defined->shader->globals.count; i++) {
        glsl_variable *global = defined->shader->globals.items[i];
        if (global->storage != STORAGE_EXTERNAL || global->handle >= 0)
            continue;

        parameter adopted = mote_plain_parameter(global->name, global->type);
        adopted.variable = global;
        if (!PUSH(c->scratch, defined->parameters, adopted))
            return false;
    }
    return true;
}

static bool check_used(const definition *defined, const node *key, mote_error *error) {
    suggestion search = {.wrong = node_text(key)};
    for (int i = 0; i < defined->parameters.count; i++) {
        if (same_text(defined->parameters.items[i].info.name, search.wrong))
            return true;
        mote_suggest(&search, defined->parameters.items[i].info.name);
    }
    return FAIL_AT(error, key->where, "this kernel has no uniform \"%s\"%s", search.wrong,
                   mote_suggestion_hint(&search));
}

// Passes that all read the first one's inputs are one operator, whose shader repeats.
static bool read_chaining(operator_plan *op, glsl_shader *shader, mote_error *error) {
    bool is_chained = true;
    if (!mote_node_bool(mote_node_get(op->parameters, "chain_passes"), "chain_passes", &is_chained,
                        error))
        return false;

    if (!is_chained) {
        shader->repeats = op->passes - 1;
        op->passes = 1;
    }
    return true;
}

bool mote_bind_kernel(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *uniforms = mote_node_get(op->parameters, "uniforms");
    const source *text = read_source(c, op);
    external_list exposed = {0};
    environment names;
    if (!text || !expose_all(plan, op, uniforms, &exposed) ||
        !mote_make_environment(plan, op->list, false, exposed, &names))
        return false;

    definition defined = {0};
    names.glsl.extra_input_count = op->inputs.count;
    glsl_shader *shader = mote_parse_user_shader(c, text, &names);
    if (!shader || !mote_define_parameters(c->scratch, shader, &defined) ||
        !adopt_uniforms(c, &defined) || !read_chaining(op, shader, c->error))
        return false;

    for (int i = 0; uniforms && i < uniforms->entries.count; i++)
        if (!check_used(&defined, uniforms->entries.items[i].key, c->error))
            return false;

    note_input_ages(op, shader);
    return mote_bind_uniforms(plan, op, &defined, uniforms);
}
