// The table makers of the colliders and `conform`: they load files, and bind expressions and
// motion.
#include "data/distance_grid.h"
#include "effect/assets/tables.h"

#include <math.h>

#define DEFAULT_RESOLUTION 64
#define DEFAULT_DRAWN_REACH 2.0f

// As the operators' choices list them.
enum {
    RESPONSE_STICK = 1,
    SHAPE_HEIGHT = 4,
    SHAPE_FIELD = 5
};

static bool set_bool(compiler *c, const operator_plan *op, const char *name, bool truth) {
    return mote_set_uniform_constant(c, op, name, &(uint32_t){truth ? UINT32_MAX : 0});
}

// Replaces a parameter with its value at the end of the substep, and sets the uniform `earlier` to
// its value at the start.
static bool set_motion(compiler *c, const operator_plan *op, const char *name,
                       const char *earlier) {
    parameter_value *given = NEW(c->scratch, parameter_value);
    if (!given)
        return false;

    *given = *mote_bound_value(c, op, name);
    parameter_value moving = {.kind = VALUE_MOVING, .components = given};
    moving.bits = same_text(name, "rotation") && given->kind == VALUE_CONSTANT ? MOVING_ANGLES : 0;
    if (!mote_set_uniform_value(c, op, name, moving))
        return false;

    moving.bits |= MOVING_EARLIER;
    return mote_set_uniform_value(c, op, earlier, moving);
}

static bool add_collider(system_plan *plan, operator_plan *op, collider added) {
    compiler *c = plan->compiler;
    bool is_plane = mote_find_parameter(op, "normal") != NULL;
    added.system = (int)(plan - c->plans);
    op->collider = NEW(c->memory, collider);
    if (!op->collider)
        return false;

    *op->collider = added;
    plan->attributes.items[ATTRIBUTE_STUCK].is_stored |=
        mote_bound_value(c, op, "response")->bits == RESPONSE_STICK;
    return PUSH(c->memory, c->effect->colliders, op->collider) &&
           mote_set_uniform_constant(c, op, "schedule", (int32_t[4]){0}) &&
           set_motion(c, op, "position", "earlierPosition") &&
           set_motion(c, op, is_plane ? "normal" : "rotation",
                      is_plane ? "earlierNormal" : "earlierRotation");
}

static const tree_triangle *read_triangles(compiler *c, const file_reference *file, int *count) {
    arena memory = {.context = c->scratch->context, .error = c->error};
    mesh_geometry read;
    const tree_triangle *triangles = mote_read_mesh_asset(c, &memory, file, &read)
                                         ? mote_list_triangles(c->scratch, &read, count)
                                         : NULL;
    mote_arena_release(&memory);
    if (!triangles || (*count > 0 && *count <= MAX_BVH_TRIANGLES))
        return triangles;

    (void)FAIL_AT(c->error, file->name->where,
                  "\"%s\" has %d triangles with an area, and a surface needs from 1 to %d",
                  node_text(file->name), *count, MAX_BVH_TRIANGLES);
    return NULL;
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

// The sampler stands for the expression, which GLSL then calls with _evaluate.
static bool set_formula(system_plan *plan, const operator_plan *op, const char *key,
                        const char *sampler) {
    compiler *c = plan->compiler;
    parameter wanted = mote_plain_parameter(key, vector_type(SCALAR_FLOAT, 1));
    const parameter_value *formula =
        mote_find_parameter(op, key)->variable
            ? mote_bound_value(c, op, key)
            : mote_read_value(&(value_site){c, plan, op->list, op->path}, &wanted,
                              mote_node_get(op->parameters, key), op->where);
    return formula && mote_set_uniform_value(c, op, sampler, *formula);
}

// Placeholders. A sampler that is not set again later is never read.
static bool set_placeholder_fields(compiler *c, const operator_plan *op) {
    static const char *const samplers[] = {"heights", "heightFormula", "distances",
                                           "distanceFormula"};
    static const float zeros[2] = {0};
    for (int i = 0; i < COUNT_OF(samplers); i++)
        if (!mote_set_uniform_floats(c, op, samplers[i], zeros, 1))
            return false;
    return set_bool(c, op, "hasImage", false) && set_bool(c, op, "hasGrid", false) &&
           mote_set_uniform_constant(c, op, "steepest", zeros);
}

static void find_steepest(const texels *image, float steepest[2]) {
    const float *heights = image->channels[0];
    int width = image->size[0];
    for (int i = 0; i < texel_count(image); i++) {
        if (i % width > 0)
            steepest[0] = fmaxf(steepest[0], fabsf(heights[i] - heights[i - 1]));
        if (i >= width)
            steepest[1] = fmaxf(steepest[1], fabsf(heights[i] - heights[i - width]));
    }
}

static bool set_heights(system_plan *plan, const operator_plan *op) {
    compiler *c = plan->compiler;
    const node *file;
    if (!choose_source(c, op, "height", &file))
        return false;
    if (!file)
        return set_formula(plan, op, "height", "heightFormula");

    texels image;
    if (!refuse_keys(c, op, KEYS("thickness"), "a file") ||
        !mote_node_check_kind(file, NODE_SCALAR, c->error) ||
        !mote_read_texture_asset(c, c->memory, file, &image))
        return false;
    if (image.size[2] > 1)
        return FAIL_AT(c->error, file->where, "\"%s\" is %d cells deep, and so is no height field",
                       node_text(file), image.size[2]);

    float steepest[2] = {0};
    find_steepest(&image, steepest);
    return mote_set_uniform_texels(c, op, "heights", &image) && set_bool(c, op, "hasImage", true) &&
           mote_set_uniform_constant(c, op, "steepest", steepest);
}

// Points can be attracted to an open mesh, but not kept out of it.
static bool bake(compiler *c, const operator_plan *op, const file_reference *file, texels *grid) {
    int resolution = DEFAULT_RESOLUTION;
    if (!refuse_keys(c, op, KEYS("bounds"), "a mesh") ||
        !mote_node_int(mote_node_get(op->parameters, "resolution"), 8, 256, &resolution, c->error))
        return false;

    int count = 0;
    int inside = 0;
    const tree_triangle *triangles = read_triangles(c, file, &count);
    if (!triangles ||
        !mote_bake_distances(c->memory, c->scratch, triangles, count, resolution, grid, &inside))
        return false;
    return inside > 0 || op->list == LIST_FORCES ||
           FAIL_AT(c->error, file->name->where,
                   "\"%s\" encloses no cell, as it is open or thin; use collide_mesh, or a higher "
                   "`resolution`",
                   node_text(file->name));
}

static bool read_grid(compiler *c, const operator_plan *op, const node *given, texels *grid) {
    file_reference file;
    if (!refuse_keys(c, op, KEYS("thickness"), "a file") ||
        !mote_read_file_reference(c, given, NULL, &file))
        return false;
    if (!mote_infer_texture(file.name))
        return bake(c, op, &file, grid);

    if (!refuse_keys(c, op, KEYS("resolution"), "a field's file") ||
        !mote_read_texture_asset(c, c->memory, file.name, grid) ||
        !mote_import_field(c, &file, true, grid))
        return false;
    if (!grid->has_bounds && !mote_node_get(op->parameters, "bounds"))
        return FAIL_AT(c->error, file.name->where,
                       "\"%s\" does not say where it lies; give `bounds`", node_text(file.name));

    grid->has_bounds = true;
    return true;
}

static bool set_distances(system_plan *plan, const operator_plan *op) {
    compiler *c = plan->compiler;
    const node *file;
    const node *bounds = mote_node_get(op->parameters, "bounds");
    texels grid = {0};
    for (int i = 0; i < 6; i++)
        grid.bounds[i / 3][i % 3] = i < 3 ? -DEFAULT_DRAWN_REACH : DEFAULT_DRAWN_REACH;

    if (!choose_source(c, op, "distance", &file) || (file && !read_grid(c, op, file, &grid)) ||
        (bounds && !mote_read_bounds(bounds, grid.bounds, c->error)) ||
        !mote_set_uniform_constant(c, op, "drawnBounds", grid.bounds))
        return false;
    if (!file)
        return refuse_keys(c, op, KEYS("resolution"), "an expression") &&
               set_formula(plan, op, "distance", "distanceFormula");
    return mote_set_uniform_texels(c, op, "distances", &grid) && set_bool(c, op, "hasGrid", true);
}

bool mote_make_plane_collider(system_plan *plan, operator_plan *op) {
    return add_collider(plan, op, (collider){.outline = OUTLINE_SHEET, .is_convex = true});
}

bool mote_make_convex_collider(system_plan *plan, operator_plan *op) {
    bool contains = mote_bound_value(plan->compiler, op, "container")->bits != 0;
    return add_collider(plan, op, (collider){.outline = OUTLINE_CUBE, .is_convex = !contains});
}

bool mote_make_height_collider(system_plan *plan, operator_plan *op) {
    return set_placeholder_fields(plan->compiler, op) && set_heights(plan, op) &&
           add_collider(plan, op, (collider){.outline = OUTLINE_SHEET});
}

bool mote_make_field_collider(system_plan *plan, operator_plan *op) {
    return set_placeholder_fields(plan->compiler, op) && set_distances(plan, op) &&
           add_collider(plan, op, (collider){.outline = OUTLINE_LATTICE});
}

static float find_extent(const tree_node *root) {
    float extent = 0;
    for (int i = 0; i < TREE_WIDTH && root->children[i]; i++)
        for (int k = 0; k < 6; k++)
            extent = fmaxf(extent, fabsf(root->sides[k / 3][k % 3][i]));
    return extent;
}

bool mote_make_mesh_collider(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    int count = 0;
    file_reference file;
    const tree_triangle *triangles =
        mote_required_file(c, op, &file) ? read_triangles(c, &file, &count) : NULL;
    bvh tree;
    if (!triangles || !mote_build_bvh(c->memory, c->scratch, triangles, count, &tree))
        return false;

    int32_t number =
        mote_add_table(c, (table_source){.words = tree.words, .count = tree.word_count});
    return number >= 0 && mote_set_uniform_constant(c, op, "tree", &number) &&
           mote_set_uniform_constant(c, op, "extent",
                                     &(float){find_extent((const tree_node *)tree.words)}) &&
           add_collider(plan, op,
                        (collider){.outline = OUTLINE_MESH,
                                   .triangles = tree.triangles,
                                   .triangle_count = count});
}

bool mote_make_conform(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    uint32_t shape = mote_bound_value(c, op, "shape")->bits;
    if (!set_placeholder_fields(c, op))
        return false;
    if (shape == SHAPE_FIELD)
        return set_distances(plan, op);

    return refuse_keys(c, op, KEYS("distance", "resolution", "bounds"), "this `shape`") &&
           (shape == SHAPE_HEIGHT ? set_heights(plan, op)
                                  : refuse_keys(c, op, KEYS("file"), "this `shape`"));
}
