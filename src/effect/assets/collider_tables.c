// The table makers of the colliders and `conform`: they find each one's shape, in a file or an
// expression.
#include "effect/assets/shape_files.h"
#include "effect/assets/tables.h"
#include "effect/planning.h"

#define DEFAULT_RESOLUTION 64
#define DEFAULT_DRAWN_REACH 2.0f

static shape_data plain_shape(int kind) {
    return (shape_data){.kind = kind, .field = NO_DATA, .tree = NO_DATA};
}

// A shape comes from a `file` or from an expression. This sets `file`, to NULL for an expression.
static bool choose_source(compiler *c, const operator_plan *op, const char *expression,
                          const node **file) {
    *file = mote_node_get(op->parameters, "file");
    if ((*file != NULL) == (mote_node_get(op->parameters, expression) != NULL))
        return FAIL_AT(c->error, op->where, "%s needs either a `file` or a `%s`", op->defined.name,
                       expression);
    return true;
}

// `keys` ends with NULL.
static bool refuse_keys(compiler *c, const operator_plan *op, const char *const *keys,
                        const char *with) {
    for (; *keys; keys++)
        if (mote_node_entry(op->parameters, *keys))
            return FAIL_AT(c->error, mote_node_entry(op->parameters, *keys)->key->where,
                           "`%s` means nothing with %s", *keys, with);
    return true;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The shape's field is the expression's handle, which GLSL then calls with _evaluate.
static bool read_formula(system_plan *plan, const operator_plan *op, const char *key,
                         shape_data *shape) {
    compiler *c = plan->compiler;
    parameter wanted = mote_plain_parameter(key, vector_type(SCALAR_FLOAT, 1));
    const parameter_value *formula =
        mote_find_parameter(op, key)->variable
            ? mote_bound_value(c, op, key)
            : mote_read_value(&(value_site){c, plan, op->list, op->path}, &wanted,
                              mote_node_get(op->parameters, key), op->where);
    shape->field = mote_register_value(c, formula);
    return shape->field >= 0;
}

static bool read_heights(system_plan *plan, const operator_plan *op, shape_data *shape) {
    compiler *c = plan->compiler;
    const node *file;
    *shape = plain_shape(SHAPE_HEIGHT_FORMULA);
    if (!choose_source(c, op, "height", &file))
        return false;
    if (!file)
        return read_formula(plan, op, "height", shape);

    return refuse_keys(c, op, KEYS("thickness"), "a file") &&
           mote_node_check_kind(file, NODE_SCALAR, c->error) &&
           mote_load_height_map(c, file, shape);
}

static bool is_container(const compiler *c, const operator_plan *op) {
    return mote_find_parameter(op, "container") && mote_bound_value(c, op, "container")->bits != 0;
}

static bool read_grid(compiler *c, const operator_plan *op, const node *given, shape_data *shape) {
    file_reference file;
    if (!refuse_keys(c, op, KEYS("thickness"), "a file") ||
        !mote_read_file_reference(c, given, NULL, &file))
        return false;
    if (mote_infer_texture(file.name))
        return refuse_keys(c, op, KEYS("resolution"), "a field's file") &&
               mote_load_distance_grid(c, &file, mote_node_get(op->parameters, "bounds"), shape);

    int resolution = DEFAULT_RESOLUTION;
    baked_use use = op->list == LIST_FORCES ? BAKED_TO_ATTRACT
                    : is_container(c, op)   ? BAKED_AS_CONTAINER
                                            : BAKED_AS_SOLID;
    return refuse_keys(c, op, KEYS("bounds"), "a mesh") &&
           mote_node_int(mote_node_get(op->parameters, "resolution"), 8, 256, &resolution,
                         c->error) &&
           mote_bake_distance_grid(c, &file, resolution, use, shape);
}

static bool read_distances(system_plan *plan, const operator_plan *op, shape_data *shape) {
    compiler *c = plan->compiler;
    const node *file;
    const node *bounds = mote_node_get(op->parameters, "bounds");
    if (!choose_source(c, op, "distance", &file))
        return false;
    if (file)
        return read_grid(c, op, file, shape);

    float drawn[2][3];
    for (int i = 0; i < 6; i++)
        drawn[i / 3][i % 3] = i < 3 ? -DEFAULT_DRAWN_REACH : DEFAULT_DRAWN_REACH;
    if (bounds && !mote_read_bounds(bounds, drawn, c->error))
        return false;

    *shape = plain_shape(SHAPE_FORMULA);
    memcpy(shape->drawn_bounds, drawn, sizeof drawn);
    return refuse_keys(c, op, KEYS("resolution"), "an expression") &&
           read_formula(plan, op, "distance", shape);
}

static bool read_shape(system_plan *plan, const operator_plan *op, shape_data *shape) {
    static const struct {
        const char *name;
        int kind;
    } plain[] = {{"collide_plane", SHAPE_PLANE},
                 {"collide_sphere", SHAPE_SPHERE},
                 {"collide_capsule", SHAPE_CAPSULE},
                 {"collide_box", SHAPE_BOX},
                 {"collide_world", SHAPE_WORLD}};
    for (int i = 0; i < COUNT_OF(plain); i++) {
        if (is_built_in_as(op, plain[i].name)) {
            *shape = plain_shape(plain[i].kind);
            return true;
        }
    }

    if (is_built_in_as(op, "collide_height"))
        return read_heights(plan, op, shape);
    if (is_built_in_as(op, "collide_field"))
        return read_distances(plan, op, shape);

    file_reference file;
    return mote_required_file(plan->compiler, op, &file) &&
           mote_load_mesh_shape(plan->compiler, &file, shape);
}

bool mote_make_collider(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    op->collider = NEW(c->memory, collider);
    if (!op->collider)
        return false;

    *op->collider = (collider){.name = mote_arena_text(c->memory, op->name, strlen(op->name)),
                               .system = (int)(plan - c->plans),
                               .contains = is_container(c, op),
                               .has_speed_limit = mote_node_get(op->parameters, "max_speed"),
                               .swept_input = NO_INPUT};
    return op->collider->name && read_shape(plan, op, &op->collider->shape);
}

bool mote_make_conform(system_plan *plan, operator_plan *op) {
    static const int choices[] = {SHAPE_SPHERE, SHAPE_BOX,        SHAPE_CAPSULE,
                                  SHAPE_PLANE,  SHAPE_HEIGHT_MAP, SHAPE_GRID};
    compiler *c = plan->compiler;
    shape_data shape = plain_shape(choices[mote_bound_value(c, op, "shape")->bits]);
    bool is_read =
        shape.kind == SHAPE_GRID
            ? read_distances(plan, op, &shape)
            : refuse_keys(c, op, KEYS("distance", "resolution", "bounds"), "this `shape`") &&
                  (shape.kind == SHAPE_HEIGHT_MAP
                       ? read_heights(plan, op, &shape)
                       : refuse_keys(c, op, KEYS("file"), "this `shape`"));

    int32_t field[] = {c->shapes ? mote_shape_table(c) : 0, shape.field};
    return is_read && mote_set_uniform_constant(c, op, "kind", &shape.kind) &&
           mote_set_uniform_constant(c, op, "field", field);
}

// All systems share one depth buffer.
bool mote_make_depths(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    if (!is_shifted(plan->system))
        return FAIL_AT(c->error, op->where,
                       "collide_depth needs particles in world space, and no crowd");

    const int counts[2] = {sizeof(depth_view) / sizeof(float), DEPTH_SIDE * DEPTH_SIDE};
    const replaceable *known = find_depths(c->effect);
    replaceable added = {.kind = REPLACEABLE_DEPTHS};
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "camera" : "depths";
        const float *zeros = known ? c->effect->tables.items[known->tables[i] - FIRST_TABLE].words
                                   : NEW_ARRAY(c->memory, float, counts[i]);
        if (!zeros || !mote_set_uniform_floats(c, op, name, zeros, counts[i]))
            return false;
        mote_list_uniform_tables(c, op, name, 1, &added.tables[i]);
    }
    return mote_set_uniform_constant(c, op, "side", &(int32_t){DEPTH_SIDE}) &&
           (known || mote_add_replaceable(c, NULL, added));
}
