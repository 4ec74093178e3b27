// Gives a system enough substeps for a stiff solver, such as a fluid's, to be stable.
#include "effect/planning.h"
#include "solvers/neighbour_grid/operator.h"

#include <math.h>

const char *mote_read_solver_constants(const system_plan *plan, const operator_plan *op,
                                       void *state) {
    const solver_binding *bindings = op->solver->kind->bindings;
    const char *varying = NULL;
    for (int i = 0; bindings[i].name; i++) {
        const parameter_value *value = op->solver_values[i];
        if (bindings[i].role != SOLVER_VALUE || value->kind == VALUE_FIXED)
            continue;

        if (value->kind == VALUE_CONSTANT)
            memcpy((char *)state + bindings[i].offset,
                   plan->compiler->effect->inputs.items + value->input, bindings[i].size);
        else if (value->type->size == 1 && !same_text(bindings[i].name, "friction"))
            varying = bindings[i].name;
    }
    return varying;
}

bool mote_choose_substeps(system_plan *plan, const operator_plan *op, const char *varying,
                          float step, const mote_error *refusal) {
    mote_error *error = plan->compiler->error;
    int *substeps = &plan->system->info.substeps;
    if (step == 0)
        return FAIL_AT(error, op->where, "%s", refusal->message);
    if (!mote_check_no_mover(plan, op))
        return false;
    if (plan->integrator != INTEGRATOR_SEMI_IMPLICIT)
        return FAIL_AT(error, op->where, "%s needs `integrator: semi_implicit`, the default",
                       op->defined.name);
    if (varying)
        return *substeps > 1 ||
               FAIL_AT(error, mote_bound_value(plan->compiler, op, varying)->where,
                       "%s cannot choose its substeps by a %s that varies; give the system "
                       "`substeps`",
                       op->defined.name, varying);

    double needed = ceil(1 / (plan->compiler->effect->info.step_rate * step));
    if (needed > MAX_SUBSTEPS)
        return FAIL_AT(error, op->where,
                       "%s would need %.0f substeps, and the most is %d; make it coarser or softer",
                       op->defined.name, needed, MAX_SUBSTEPS);

    *substeps = MAX(*substeps, (int)needed);
    return true;
}
