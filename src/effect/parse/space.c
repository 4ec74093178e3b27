// Reads the `space` of a force or a collider.
#include "effect/planning.h"

#include <math.h>

static const mote_parameter_info key = {
    "space",   "choice",      "",
    "",        "world local", "Fixes it in the world, or to the sim; by default, as its system is.",
    -INFINITY, INFINITY};

const mote_parameter_info *mote_space_key(const definition *defined, list_kind list) {
    for (int i = 0; i < defined->parameters.count; i++)
        if (same_text(defined->parameters.items[i].info.name, key.name))
            return NULL;

    bool is_placed = is_collider(defined) ? !same_text(defined->name, "collide_world")
                                          : list == LIST_FORCES && !defined->solver;
    return is_placed ? &key : NULL;
}

bool mote_read_space(const system_plan *plan, operator_plan *op) {
    static const char *const spaces[] = {"world", "local", NULL};
    int is_local = plan->system->is_local;
    if (mote_space_key(&op->defined, op->list) &&
        !mote_node_choice(mote_node_get(op->parameters, key.name), spaces, key.name, &is_local,
                          plan->compiler->error))
        return false;

    op->is_in_other_space = is_local != plan->system->is_local;
    return true;
}

bool mote_check_space(const system_plan *plan, const operator_plan *op) {
    if (!op->is_in_other_space)
        return true;

    mote_error *error = plan->compiler->error;
    source_location where = mote_node_get(op->parameters, key.name)->where;
    if (plan->system->has_map)
        return FAIL_AT(error, where, "a crowd's operators are in its map's space");
    if (!op->collider && (writes_attribute(op, ATTRIBUTE_P) || writes_attribute(op, ATTRIBUTE_VEL)))
        return FAIL_AT(error, where, "%s writes P or vel, so it must be in its system's space",
                       op->name);
    return true;
}
