// Binds a solver's fields to an operator's parameters and a system's attributes.
#include "effect/solver.h"

#include "effect/planning.h"

#include <float.h>
#include <math.h>

const solver_kind *mote_find_solver_kind(const char *name) {
    const solver_kind *const *kind = mote_solver_kinds;
    while (*kind && !same_text((*kind)->name, name))
        kind++;
    return *kind;
}

static bool fail_type_mismatch(const system_plan *plan, const operator_plan *op, const char *name) {
    return FAIL_AT(plan->compiler->error, op->where, "\"%s\" does not have the type that %s needs",
                   name, op->defined.name);
}

static bool claim_attribute(system_plan *plan, const operator_plan *op, solver_binding binding,
                            solver_field *field) {
    field->first = mote_find_attribute(plan, binding.name);
    if (field->first < 0 && binding.role == SOLVER_READS_IF_STORED)
        return true;
    if (field->first < 0)
        field->first =
            mote_add_attribute(plan, binding.name, vector_type(SCALAR_FLOAT, field->size));
    if (field->first < 0)
        return false;

    attribute *claimed = &plan->attributes.items[field->first];
    bool needs_floats = field->first >= STANDARD_ATTRIBUTES && !op->solver->kind->declare;
    if (claimed->type->size != field->size ||
        (needs_floats && claimed->type->scalar != SCALAR_FLOAT))
        return fail_type_mismatch(plan, op, binding.name);

    bool is_previous =
        field->first == ATTRIBUTE_PREVIOUS_P || field->first == ATTRIBUTE_PREVIOUS_VEL;
    claimed->is_named = true;
    claimed->is_stored |= binding.role != SOLVER_READS_IF_STORED && !is_previous;
    claimed->is_updated |= binding.role == SOLVER_WRITES;
    return true;
}

bool mote_begin_solver(system_plan *plan, operator_plan *op) {
    arena *memory = plan->compiler->memory;
    const solver_kind *kind = mote_find_solver_kind(op->defined.solver);
    if (!kind)
        return FAIL_AT(memory->error, op->where, "there is no solver \"%s\"", op->defined.solver);

    int count = 0;
    while (kind->bindings[count].name)
        count++;

    solver_instance *instance = op->solver = NEW(memory, solver_instance);
    solver_field *fields = NEW_ARRAY(memory, solver_field, count);
    op->solver_values = NEW_ARRAY(plan->compiler->scratch, parameter_value *, count);
    if (!instance || !fields || !op->solver_values)
        return false;

    *instance = (solver_instance){.kind = kind,
                                  .name = op->name,
                                  .where = op->where,
                                  .index = plan->system->solvers.count,
                                  .fields = fields};
    if (kind->declare && !kind->declare(plan, op))
        return false;

    for (int i = 0; i < count; i++) {
        solver_binding binding = kind->bindings[i];
        size_t component = binding.role == SOLVER_VALUE ? sizeof(uint32_t) : sizeof(void *);
        fields[i].size = (int)(binding.size / component);
        if (takes_attribute(binding.role) && !claim_attribute(plan, op, binding, &fields[i]))
            return false;
    }
    return PUSH(memory, plan->system->solvers, instance);
}

static bool bind_parameter(system_plan *plan, operator_plan *op, int index) {
    compiler *c = plan->compiler;
    solver_binding binding = op->solver->kind->bindings[index];
    solver_field *field = &op->solver->fields[index];
    const parameter *declared = mote_find_parameter(op, binding.name);
    if (!declared || !declared->type || declared->type->size != field->size)
        return fail_type_mismatch(plan, op, binding.name);

    parameter_value *value = op->solver_values[index] = NEW(c->scratch, parameter_value);
    if (!value)
        return false;

    *value = *mote_bound_value(c, op, binding.name);
    if (binding.role == SOLVER_PER_POINT)
        return true;
    if (mote_value_is_per_point(c, value))
        return FAIL_AT(c->error, value->where,
                       "%s belongs to %s as a whole, so it cannot differ from point to point",
                       binding.name, op->defined.name);

    field->first = op->solver->words;
    field->is_float = declared->type->scalar == SCALAR_FLOAT;
    field->min = (float)fmax(declared->info.min, -FLT_MAX);
    field->max = (float)fmin(declared->info.max, FLT_MAX);
    op->solver->words += field->size;
    return op->solver->words <= MAX_SOLVER_WORDS || fail_type_mismatch(plan, op, binding.name);
}

static bool bind_result(system_plan *plan, operator_plan *op, int index) {
    const char *name = op->solver->kind->bindings[index].name;
    parameter_value *value = op->solver_values[index] =
        NEW(plan->compiler->scratch, parameter_value);
    if (!value)
        return false;

    value->kind = VALUE_COLUMNS;
    for (int i = 0; i < op->shader->globals.count; i++) {
        glsl_variable *uniform = op->shader->globals.items[i];
        if (uniform->storage != STORAGE_UNIFORM || !same_text(uniform->name, name))
            continue;

        value->type = uniform->type;
        uniform->handle = mote_register_value(plan->compiler, value);
        return uniform->handle >= 0 && (uniform->type->size == op->solver->fields[index].size ||
                                        fail_type_mismatch(plan, op, name));
    }
    return true;
}

bool mote_bind_solver(system_plan *plan, operator_plan *op) {
    const solver_kind *kind = op->solver->kind;
    for (int i = 0; kind->bindings[i].name; i++) {
        solver_role role = kind->bindings[i].role;
        if (!takes_attribute(role) &&
            !(role == SOLVER_RESULT ? bind_result(plan, op, i) : bind_parameter(plan, op, i)))
            return false;
    }
    return !kind->prepare || kind->prepare(plan, op);
}

static bool link_solver(const compiler *c, int system, solver_instance *linked) {
    mote_effect *effect = c->effect;
    linked->other = system;
    if (!mote_read_system_name(c, linked->other_name, &linked->other))
        return false;

    effect->systems[system].uses_rows |= !linked->kind->can_be_thinned;
    effect->systems[linked->other].uses_rows |= !linked->kind->can_be_thinned;
    return true;
}

bool mote_link_solvers(compiler *c) {
    for (int i = 0; i < c->effect->info.system_count; i++)
        for (int k = 0; k < c->effect->systems[i].solvers.count; k++)
            if (!link_solver(c, i, c->effect->systems[i].solvers.items[k]))
                return false;
    return true;
}
