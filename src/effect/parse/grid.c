// Reads a system's `grid`, and binds the samplers through which kernels reach one.
#include "effect/assets/tables.h"
#include "effect/planning.h"

#define LEAST_SIZE 1e-9f // m
#define MOST_SIZE 1e9f

static bool read_cells(const node *given, mote_grid_info *grid, mote_error *error) {
    if (given->kind != NODE_LIST || given->entries.count < 2 || given->entries.count > 3)
        return mote_node_unexpected(given, "a list of 2 or 3 numbers of cells", error);

    double count = 1;
    grid->dimensions = given->entries.count;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        if (!mote_node_int(given->entries.items[axis].value, 1, MAX_CELLS_ALONG, &grid->cells[axis],
                           error))
            return false;
        count *= grid->cells[axis];
    }
    return count <= MAX_CELLS ||
           FAIL_LIMIT(error, given->where, "this grid has %.0f cells, and the limit is %d", count,
                      MAX_CELLS);
}

static bool read_size(const node *given, mote_grid_info *grid, mote_error *error) {
    for (int axis = 0; axis < 3; axis++)
        grid->size[axis] = (float)grid->cells[axis];
    if (!mote_node_vector(given, grid->dimensions, grid->size, error))
        return false;

    for (int axis = 0; given && axis < grid->dimensions; axis++)
        if (!mote_node_float(given->entries.items[axis].value, LEAST_SIZE, MOST_SIZE,
                             &grid->size[axis], error))
            return false;
    if (grid->dimensions == 2)
        grid->size[2] = grid->size[0] / (float)grid->cells[0];
    return true;
}

static bool add_emitter(system_plan *plan, source_location where) {
    operator_plan op = {.name = "grid",
                        .path = "grid",
                        .where = where,
                        .list = LIST_EMIT,
                        .passes = 1,
                        .count = cell_count(plan->system->info.grid)};
    return mote_define_operator(plan, mote_find_part("parts/cells.glsl"), &op.defined) &&
           PUSH(plan->compiler->scratch, plan->operators, op);
}

bool mote_read_grid(system_plan *plan) {
    static const char *const keys[] = {"cells", "size", "position", "wrap", NULL};
    static const char *const wraps[] = {"clamp", "repeat", "closed", "zero", NULL};
    static const char *const for_particles[] = {"emit", "forces", "integrator", "capacity",
                                                "crowd"};

    mote_error *error = plan->compiler->error;
    const node *given = mote_node_get(plan->description, "grid");
    if (!given)
        return true;

    for (int i = 0; i < COUNT_OF(for_particles); i++) {
        const entry *found = mote_node_entry(plan->description, for_particles[i]);
        if (found)
            return FAIL_AT(error, found->key->where,
                           "a grid's cells are fixed, so it cannot have `%s`", for_particles[i]);
    }

    mote_grid_info *grid = NEW(plan->compiler->memory, mote_grid_info);
    if (!grid || !mote_node_check_keys(given, keys, "a grid", error))
        return false;
    if (!mote_node_get(given, "cells"))
        return FAIL_AT(error, given->where, "a grid needs `cells`, such as [64, 64]");

    int wrap = MOTE_GRID_CLAMP;
    const node *position = mote_node_get(given, "position");
    grid->cells[2] = 1;
    if (!read_cells(mote_node_get(given, "cells"), grid, error) ||
        !read_size(mote_node_get(given, "size"), grid, error) ||
        !mote_node_vector(position, position && position->entries.count == 2 ? grid->dimensions : 3,
                          grid->position, error) ||
        !mote_node_choice(mote_node_get(given, "wrap"), wraps, "wrap", &wrap, error))
        return false;

    grid->wrap = (mote_grid_wrap)wrap;
    plan->system->info.grid = grid;
    plan->system->uses_rows = true;
    plan->integrator = INTEGRATOR_NONE;
    return add_emitter(plan, given->where);
}

// A cell is no particle, so only a collider's shape and pose mean anything to it.
static bool check_obstacle(const system_plan *plan, const operator_plan *op) {
    static const char *const for_particles[] = {"response", "bounce", "friction"};
    for (int i = 0; i < COUNT_OF(for_particles); i++) {
        const entry *found = mote_node_entry(op->parameters, for_particles[i]);
        if (found)
            return FAIL_AT(plan->compiler->error, found->key->where,
                           "`%s` is for particles, and this system is a grid", for_particles[i]);
    }
    return true;
}

bool mote_add_obstacles(system_plan *plan) {
    const operator_plan *last = NULL;
    for (int i = 0; plan->system->info.grid && i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (!is_collider(&op->defined))
            continue;
        if (last && last + 1 != op)
            return FAIL_AT(plan->compiler->error, op->where,
                           "list a grid's colliders one after another, with nothing between");
        if (!check_obstacle(plan, op))
            return false;
        last = op;
    }
    if (!last)
        return true;

    int solid = mote_require_attribute(plan, "solid", vector_type(SCALAR_FLOAT, 1), last->where);
    if (solid >= 0)
        plan->attributes.items[solid].is_scratch = false;
    return solid >= 0;
}

bool mote_check_grid(system_plan *plan) {
    for (int i = 1; plan->system->info.grid && i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        const glsl_variable *position = mote_attribute_use(op->shader, ATTRIBUTE_P);
        if (op->solver)
            return FAIL_AT(plan->compiler->error, op->where,
                           "%s is for particles, and this system is a grid", op->defined.name);
        if (!op->collider && writes_attribute(op, ATTRIBUTE_P))
            return FAIL_AT(plan->compiler->error, is_users(op) ? position->written_at : op->where,
                           "a grid's cells cannot move, so P cannot be written");
    }
    return !plan->system->info.grid || !plan->attributes.items[ATTRIBUTE_LIFE].is_stored ||
           FAIL_AT(plan->compiler->error, plan->system->where,
                   "a grid's cells never die, so they have no `life`; use another name");
}

bool mote_require_grid(const system_plan *plan, const operator_plan *op) {
    return plan->system->info.grid ||
           FAIL_AT(plan->compiler->error, op->where, "%s is for a system that has a `grid`",
                   op->defined.name);
}

bool mote_add_grid_pass(system_plan *plan, operator_plan *op, int number, int level) {
    plan->coarsest_level = MAX(plan->coarsest_level, level);
    op->passes = op->grid_passes.count + 1;
    return PUSH(plan->compiler->scratch, op->grid_passes, (grid_pass){number, level});
}

// Samplers

// The systems that the scene lists between the two are joined as well, so that all keep their
// order.
static void join(particle_system *a, particle_system *b) {
    for (particle_system *between = MIN(a, b); between < MAX(a, b); between++)
        between->steps_with_next = true;
}

// Joined systems all take the most substeps that any of them has.
bool mote_join_substeps(system_plan *plan) {
    const particle_system *all = plan->compiler->effect->systems;
    particle_system *first = plan->system;
    int substeps = first->info.substeps;
    for (; first > all && first[-1].steps_with_next; first--)
        substeps = MAX(substeps, first[-1].info.substeps);
    for (; first <= plan->system; first++)
        first->info.substeps = substeps;
    return true;
}

static bool varies_substeps(const particle_system *system) {
    return system->varying.speed_input || system->varying.spacing > 0;
}

bool mote_add_substep_inputs(system_plan *plan) {
    compiler *c = plan->compiler;
    const particle_system *joined = plan->system;
    while (joined > c->effect->systems && joined[-1].steps_with_next)
        joined--;
    while (!varies_substeps(joined) && joined->steps_with_next)
        joined++;
    if (!varies_substeps(joined))
        return true;

    int substeps = plan->system->info.substeps;
    float seconds = (float)(1 / (c->effect->info.step_rate * substeps));
    plan->system->varying.inputs = c->effect->inputs.count;
    return PUSH(c->memory, c->effect->inputs, bits_of_float(seconds)) &&
           PUSH(c->memory, c->effect->inputs, (uint32_t)substeps);
}

static void describe_cells(const mote_grid_info *grid, glsl_texture *texture) {
    texture->grid = grid;
    texture->wrap = grid->wrap == MOTE_GRID_CLOSED ? MOTE_GRID_CLAMP : (int)grid->wrap;
    for (int axis = 0; axis < 3; axis++) {
        texture->size[axis] = grid->cells[axis];
        texture->bounds[0][axis] = grid->position[axis] - 0.5f * grid->size[axis];
        texture->bounds[1][axis] = grid->position[axis] + 0.5f * grid->size[axis];
    }
}

bool mote_bind_sampler(system_plan *plan, const node *system, bool needs_grid,
                       const node *attribute_name, parameter_value *value) {
    compiler *c = plan->compiler;
    glsl_texture *texture = NEW(c->scratch, glsl_texture);
    if (!texture || !mote_read_system_name(c, system, &value->system))
        return false;

    system_plan *other = &c->plans[value->system];
    const mote_grid_info *grid = other->system->info.grid;
    if (needs_grid && !grid)
        return FAIL_AT(c->error, system->where, "\"%s\" is not a grid", node_text(system));
    if (grid && other->system->is_local != plan->system->is_local)
        return FAIL_AT(c->error, system->where,
                       "this grid and \"%s\" differ in their `space`; give both the same",
                       plan->system->info.name);

    *texture = (glsl_texture){.is_attribute = true, .size = {1, 1, 1}};
    if (grid)
        describe_cells(grid, texture);
    join(plan->system, other->system);
    value->kind = VALUE_TEXTURE;
    value->texture = texture;
    value->attribute = mote_read_attribute_name(other, attribute_name);
    if (value->attribute < 0)
        return false;

    // Such a sampler can only be scattered to.
    other->attributes.items[value->attribute].is_updated |= !grid;
    other->attributes.items[value->attribute].is_scattered_to |= !grid;
    return true;
}

bool mote_names_attribute(const node *given) {
    return mote_node_get(given, "grid") || mote_node_get(given, "system");
}

bool mote_read_sampler(system_plan *plan, const node *given, parameter_value *value) {
    mote_error *error = plan->compiler->error;
    const node *grid = mote_node_get(given, "grid");
    const char *const keys[] = {grid ? "grid" : "system", "attribute", NULL};
    if (!mote_node_check_keys(given, keys, "a system's sampler", error))
        return false;
    if (!mote_node_get(given, "attribute"))
        return FAIL_AT(error, given->where, "this sampler needs an `attribute`");
    if (!mote_bind_sampler(plan, mote_node_get(given, keys[0]), grid != NULL,
                           mote_node_get(given, "attribute"), value))
        return false;

    return value->type->rows == 3 || (grid && value->texture->size[2] == 1) ||
           FAIL_AT(error, given->where, "this is not a 2D grid, so it needs a sampler3D");
}
