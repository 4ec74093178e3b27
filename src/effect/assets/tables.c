// The tables that programs fetch from: constant arrays, textures, other systems' columns, and what
// C code makes for an operator.
#include "effect/assets/tables.h"

#include "effect/assets/shape_tables.h"
#include "effect/planning.h"

int mote_add_table(compiler *c, table_source wanted) {
    c->effort.spent += (int64_t)c->effect->tables.count * EFFORT_COMPARISON;
    for (int i = 0; i < c->effect->tables.count; i++) {
        const table_source *known = &c->effect->tables.items[i];
        if (known->words == wanted.words && known->system == wanted.system &&
            known->column == wanted.column)
            return FIRST_TABLE + i;
    }
    return PUSH(c->memory, c->effect->tables, wanted) ? FIRST_TABLE + c->effect->tables.count - 1
                                                      : -1;
}

int mote_add_constant_table(compiler *c, const uint32_t *words, int count) {
    size_t size = count * sizeof *words;
    c->effort.spent += (int64_t)c->effect->tables.count * EFFORT_COMPARISON;
    for (int i = 0; i < c->effect->tables.count; i++) {
        const table_source *known = &c->effect->tables.items[i];
        if (known->column == TABLE_CONSTANT && known->count == count &&
            memcmp(known->words, words, size) == 0)
            return FIRST_TABLE + i;
    }

    uint32_t *kept = NEW_ARRAY(c->memory, uint32_t, count);
    return kept ? mote_add_table(c, (table_source){.words = memcpy(kept, words, size),
                                                   .count = count,
                                                   .column = TABLE_CONSTANT})
                : -1;
}

// A fetch past the end reads the last word, so a missing channel needs only one.
bool mote_add_texel_tables(compiler *c, const texels *grid, glsl_texture *texture) {
    static const float missing[] = {0, 0, 0, 1};
    for (int axis = 0; axis < 3; axis++) {
        texture->size[axis] = grid->size[axis];
        texture->bounds[0][axis] = grid->has_bounds ? grid->bounds[0][axis] : 0.0f;
        texture->bounds[1][axis] = grid->has_bounds ? grid->bounds[1][axis] : 1.0f;
    }

    for (int i = 0; i < 4; i++) {
        const float *channel = grid->channels[i];
        texture->tables[i] =
            mote_add_table(c, (table_source){.words = channel ? channel : &missing[i],
                                             .count = channel ? texel_count(grid) : 1});
        if (texture->tables[i] < 0)
            return false;
    }
    return true;
}

bool mote_add_replaceable(compiler *c, const node *file, replaceable added) {
    added.file = file ? mote_arena_text(c->memory, node_text(file), strlen(node_text(file))) : "";
    return added.file && PUSH(c->memory, c->effect->replaceables, added);
}

bool mote_required_file(compiler *c, const operator_plan *op, file_reference *file) {
    const node *given = mote_node_get(op->parameters, "file");
    return (given || mote_required_key(c, op, "file")) &&
           mote_read_file_reference(c, given, NULL, file);
}

const node *mote_required_key(const compiler *c, const operator_plan *op, const char *key) {
    const node *given = mote_node_get(op->parameters, key);
    if (!given)
        (void)FAIL_AT(c->error, op->where, "%s needs a `%s`", op->defined.name, key);
    return given && mote_node_check_kind(given, NODE_SCALAR, c->error) ? given : NULL;
}

static glsl_variable *find_uniform(const operator_plan *op, const char *name) {
    for (int i = 0; i < op->shader->globals.count; i++) {
        glsl_variable *global = op->shader->globals.items[i];
        if (global->storage == STORAGE_UNIFORM && same_text(global->name, name))
            return global;
    }
    return NULL;
}

bool mote_set_uniform_value(compiler *c, const operator_plan *op, const char *name,
                            parameter_value value) {
    glsl_variable *uniform = find_uniform(op, name);
    if (!uniform)
        return true;

    parameter_value *kept = NEW(c->scratch, parameter_value);
    if (!kept)
        return false;

    *kept = value;
    kept->type = value.type ? value.type : uniform->type;
    kept->where = op->where;
    uniform->handle = mote_register_value(c, kept);
    return uniform->handle >= 0;
}

bool mote_set_uniform_constant(compiler *c, const operator_plan *op, const char *name,
                               const void *words) {
    glsl_variable *uniform = find_uniform(op, name);
    if (!uniform)
        return true;

    int size = uniform->type->size;
    parameter_value *parts = NEW_ARRAY(c->scratch, parameter_value, size);
    if (!parts)
        return false;

    for (int i = 0; i < size; i++) {
        parts[i].kind = VALUE_FIXED;
        parts[i].type = vector_type(mote_glsl_scalar_at(uniform->type, i), 1);
        memcpy(&parts[i].bits, (const char *)words + i * sizeof(uint32_t), sizeof(uint32_t));
    }
    return mote_set_uniform_value(
        c, op, name,
        (parameter_value){.kind = VALUE_COMPONENTS, .components = parts, .component_count = size});
}

bool mote_set_uniform_texels(compiler *c, const operator_plan *op, const char *name,
                             const texels *grid) {
    if (!find_uniform(op, name))
        return true;

    glsl_texture *texture = NEW(c->scratch, glsl_texture);
    return texture && mote_add_texel_tables(c, grid, texture) &&
           mote_set_uniform_value(c, op, name,
                                  (parameter_value){.kind = VALUE_TEXTURE, .texture = texture});
}

void mote_list_uniform_tables(const compiler *c, const operator_plan *op, const char *name,
                              int count, int *tables) {
    const parameter_value *bound =
        c->values.items[find_uniform(op, name)->handle - FIRST_VALUE_HANDLE];
    memcpy(tables, bound->texture->tables, count * sizeof *tables);
}

bool mote_set_uniform_floats(compiler *c, const operator_plan *op, const char *name,
                             const float *floats, int count) {
    texels row = {.size = {count, 1, 1}, .channels = {(float *)floats}};
    return mote_set_uniform_texels(c, op, name, &row);
}

// The C code that an operator's `@tables` can name.
static const struct {
    const char *name;
    table_maker *make;
} makers[] = {
    {"curve", mote_make_curve_table},
    {"image_emitter", mote_make_image_emitter},
    {"text_emitter", mote_make_text_emitter},
    {"mesh_emitter", mote_make_mesh_emitter},
    {"opacity_base", mote_make_opacity_base},
    {"size_base", mote_make_size_base},
    {"collider", mote_make_collider},
    {"advect", mote_make_advection},
    {"follow_gradient", mote_make_gradient_force},
    {"gas", mote_make_gas},
    {"depths", mote_make_depths},
    {"conform", mote_make_conform},
    {"cells", mote_make_cell_emitter},
    {"diffuse", mote_make_diffusion},
    {"deposit", mote_make_deposit},
    {NULL, NULL},
};

static table_maker *find_table_maker(const char *name) {
    for (int i = 0; makers[i].name; i++)
        if (same_text(makers[i].name, name))
            return makers[i].make;
    return NULL;
}

bool mote_make_tables(system_plan *plan, operator_plan *op) {
    mote_error *error = plan->compiler->error;
    table_maker *make = find_table_maker(op->defined.tables);
    if (!make)
        return FAIL_AT(error, op->where, "nothing makes the tables \"%s\"", op->defined.tables);
    if (!make(plan, op))
        return false;

    for (int i = 0; i < op->shader->globals.count; i++) {
        const glsl_variable *global = op->shader->globals.items[i];
        if (global->storage == STORAGE_UNIFORM && global->is_used &&
            global->handle < FIRST_VALUE_HANDLE)
            return FAIL_AT(error, op->where, "%s was given no \"%s\"", op->defined.name,
                           global->name);
    }
    return true;
}
