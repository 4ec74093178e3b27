// A solver that moves a system's particles in place of the integrator. See solver_mover in
// effect/solver.h.
#include "effect/planning.h"
#include "effect/solver.h"

const solver_kind *mote_find_mover(const node *system) {
    const solver_kind *const *kind = mote_solver_kinds;
    while (*kind && !((*kind)->mover && mote_node_entry(system, (*kind)->name)))
        kind++;
    return *kind;
}

static const char *const *int_attributes(const system_plan *plan) {
    const entry *given = mote_node_entry(plan->description, plan->mover->name);
    return plan->mover->mover->int_attributes(given->value);
}

bool mote_is_mover_int(const system_plan *plan, const char *name) {
    for (int i = 0; plan->mover && int_attributes(plan)[i]; i++)
        if (same_text(int_attributes(plan)[i], name))
            return true;
    return false;
}

bool mote_begin_mover(system_plan *plan) {
    compiler *c = plan->compiler;
    if (!plan->mover)
        return true;
    if (plan->chose_integrator)
        return FAIL_AT(c->error, mote_node_get(plan->description, "integrator")->where,
                       "a %s moves its own points, so it takes no `integrator`", plan->mover->name);

    // The key and its value together have the form of an item in a list of operators.
    const entry *given = mote_node_entry(plan->description, plan->mover->name);
    node *item = NEW(c->scratch, node);
    if (!item || !PUSH(c->scratch, item->entries, *given))
        return false;

    item->kind = NODE_MAP;
    item->where = given->key->where;
    for (const char *const *name = int_attributes(plan); *name; name++)
        if (mote_require_attribute(plan, *name, vector_type(SCALAR_INT, 1), item->where) < 0)
            return false;
    return mote_begin_operator(plan, LIST_UPDATE, item);
}

bool mote_check_no_mover(const system_plan *plan, const operator_plan *op) {
    return !plan->mover ||
           FAIL_AT(plan->compiler->error, op->where, "a %s moves its own points, so it takes no %s",
                   plan->mover->name, op->defined.name);
}
