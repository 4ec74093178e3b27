// Reads a system, and takes it through the compiler's steps.
#include "collide/list.h"
#include "effect/assets/shape_files.h"
#include "effect/fuse/colliders.h"
#include "effect/planning.h"
#include "effect/solver.h"

#define MAX_OPERATORS 256

bool mote_check_name(const node *name, mote_error *error) {
    if (!mote_node_check_kind(name, NODE_SCALAR, error))
        return false;
    if (!node_text(name)[0] || strpbrk(node_text(name), ".="))
        return FAIL_AT(error, name->where, "a name cannot be empty, or hold \".\" or \"=\"");
    return true;
}

bool mote_read_system_name(const compiler *c, const node *name, int *system) {
    if (!name || !mote_node_check_kind(name, NODE_SCALAR, c->error))
        return !name;
    *system = mote_effect_find_system(c->effect, node_text(name), c->error);
    return *system >= 0 || FAIL_AT(c->error, name->where, "%s", c->error->message);
}

static bool read_settings(system_plan *plan, const node *description) {
    static const char *const keys[] = {
        "name",   "capacity", "substeps", "attributes", "emit",   "init",  "integrator", "forces",
        "update", "draw",     "crowd",    "max_events", "events", "space", "grid",       NULL};
    static const char *const spaces[] = {"world", "local", NULL};
    static const char *const integrators[] = {"semi_implicit", "explicit", "verlet",
                                              "rk4",           "none",     NULL};

    mote_error *error = plan->compiler->error;
    particle_system *system = plan->system;
    const node *name = mote_node_get(description, "name");
    if (!mote_node_check_keys(description, keys, "a system", error))
        return false;
    if (!name)
        return FAIL_AT(error, description->where, "a system needs a `name`");

    int chosen = INTEGRATOR_SEMI_IMPLICIT;
    int space = 0;
    const node *choice = mote_node_get(description, "integrator");
    if (!mote_check_name(name, error) ||
        !mote_node_choice(choice, integrators, "integrator", &chosen, error) ||
        !mote_node_choice(mote_node_get(description, "space"), spaces, "space", &space, error))
        return false;

    system->info.name = node_text(name);
    system->where = name->where;
    system->is_local = space == 1;
    plan->integrator = (integrator)chosen;
    plan->chose_integrator = choice != NULL;
    plan->mover = mote_find_mover(description);
    system->has_map = plan->mover && !system->is_local;
    return mote_node_int(mote_node_get(description, "substeps"), 1, MAX_SUBSTEPS,
                         &system->info.substeps, error);
}

static bool read_list(system_plan *plan, const node *description, list_kind kind) {
    mote_error *error = plan->compiler->error;
    const node *list = mote_node_get(description, mote_list_names[kind]);
    if (!mote_node_check_kind(list, NODE_LIST, error))
        return false;

    int count = list ? list->entries.count : 0;
    if (count == 0 && kind == LIST_EMIT && !plan->system->info.grid)
        return FAIL_AT(error, plan->system->where,
                       "this system has no points; give it an `emit` list");
    if (count > 0 && kind == LIST_FORCES && plan->integrator == INTEGRATOR_NONE)
        return FAIL_AT(error, list->where,
                       "forces need an integrator, and this system has `integrator: none`");

    int colliders = 0;
    for (int i = 0; i < count; i++) {
        if (!mote_begin_operator(plan, kind, list->entries.items[i].value))
            return false;

        colliders += is_collider(&plan->operators.items[plan->operators.count - 1].defined);
        if (i - colliders == MAX_OPERATORS)
            return FAIL_LIMIT(error, list->where,
                              "a list can hold at most %d operators, besides colliders",
                              MAX_OPERATORS);
        if (colliders > MAX_COLLIDERS)
            return FAIL_LIMIT(error, list->where, "a system can have at most %d colliders",
                              MAX_COLLIDERS);
    }
    return true;
}

static void warn_of_endless_lives(const system_plan *plan) {
    for (int i = 0; i < plan->operators.count && !plan->attributes.items[ATTRIBUTE_LIFE].is_stored;
         i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (mote_attribute_use(op->shader, ATTRIBUTE_LIFE))
            mote_warn(
                plan->compiler->effect->context, op->where,
                "%s goes by `life`, but these points live for ever; give their emitter a `life`",
                op->name);
    }
}

bool mote_read_system(system_plan *plan) {
    const node *description = plan->description;
    if (!read_settings(plan, description) || !mote_add_standard_attributes(plan) ||
        !mote_declare_attributes(plan, mote_node_get(description, "attributes")) ||
        !mote_read_grid(plan))
        return false;

    for (list_kind kind = 0; kind < LIST_KINDS; kind++)
        if ((kind == LIST_UPDATE && !mote_begin_mover(plan)) || !read_list(plan, description, kind))
            return false;
    return mote_add_obstacles(plan);
}

static bool bind(system_plan *plan) {
    for (int i = 0; i < plan->operators.count; i++)
        if (!mote_bind_operator(plan, &plan->operators.items[i]))
            return false;
    return true;
}

static bool resolve(system_plan *plan) {
    const node *description = plan->description;
    warn_of_endless_lives(plan);
    return mote_check_grid(plan) && mote_read_draw(plan, mote_node_get(description, "draw")) &&
           mote_resolve_capacity(plan, mote_node_get(description, "capacity")) &&
           mote_resolve_links(plan, description);
}

// Each step needs the one before it done for all systems.
bool mote_compile_systems(compiler *c) {
    static bool (*const steps[])(system_plan * plan) = {mote_find_sources,
                                                        bind,
                                                        mote_add_loop_id,
                                                        mote_inherit_loop_id,
                                                        mote_join_substeps,
                                                        mote_add_substep_inputs,
                                                        mote_plan_colliders,
                                                        mote_resolve_events,
                                                        resolve,
                                                        mote_lay_out_columns,
                                                        mote_add_working_columns,
                                                        mote_build_stages,
                                                        mote_check_events};
    for (int step = 0; step < COUNT_OF(steps); step++)
        for (int i = 0; i < c->effect->info.system_count; i++)
            if (!steps[step](&c->plans[i]))
                return false;
    return mote_gather_shapes(c);
}
