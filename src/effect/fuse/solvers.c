// Places a solver's run among a stage's passes.
//
// It runs just before the pass that is being built. So that pass is first ended only if it has
// changed what the solver reads, or if the solver would change what it has read.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/solver.h"

static bool has_changed(const fuser *f, int number) {
    const attribute *attr = &f->plan->attributes.items[number];
    bool has_columns =
        attr->is_stored || number == ATTRIBUTE_PREVIOUS_P || number == ATTRIBUTE_PREVIOUS_VEL;
    for (int i = attr->slot; has_columns && i < attr->slot + attr->type->size; i++)
        if (f->slots.items[i].value != f->slots.items[i].loaded)
            return true;
    return false;
}

// A per-point parameter has a pass of its own, which sees only what is stored.
static bool reads_changes(fuser *f, const parameter_value *value) {
    bool changed = false;
    for (int i = 0; i < value->component_count; i++)
        changed |= reads_changes(f, &value->components[i]);

    for (int i = 0; value->kind == VALUE_EXPRESSION && i < value->shader->globals.count; i++) {
        const glsl_variable *used = value->shader->globals.items[i];
        if (used->storage != STORAGE_ATTRIBUTE)
            continue;

        changed |= has_changed(f, used->handle);
        if (used->handle >= ATTRIBUTE_ACCEL && !f->plan->attributes.items[used->handle].is_stored) {
            (void)FAIL_AT(f->plan->compiler->error, used->where,
                          "this parameter cannot use \"%s\", as it is not stored", used->name);
            f->ir.failed = true;
        }
    }
    return changed;
}

static bool is_used(const fuser *f, const slot *held) {
    bool used = held->is_gathered;
    for (int i = 0; i < f->slots.count; i++)
        used |= f->slots.items[i].value == held->loaded && &f->slots.items[i] != held;
    for (ir_value i = 0; i < f->ir.code.count; i++)
        for (int k = 0; k < ir_at(&f->ir, i)->operand_count; k++)
            used |= ir_at(&f->ir, i)->operands[k] == held->loaded;
    return used;
}

// Whether writing the attribute before the pass could change what the pass has done so far. A
// solver that moves the points may read anything of theirs.
static bool disturbs_pass(const fuser *f, int number) {
    const attribute *attr = &f->plan->attributes.items[number];
    bool is_touched = number == ATTRIBUTE_P || number == ATTRIBUTE_VEL || has_changed(f, number);
    for (int i = attr->slot; i < attr->slot + attr->type->size; i++)
        is_touched |= is_used(f, &f->slots.items[i]);
    return is_touched && mote_fuser_has_work(f);
}

static bool must_cut(fuser *f, const operator_plan *op) {
    const solver_binding *bindings = op->solver->kind->bindings;
    bool cuts = false;
    for (int i = 0; bindings[i].name; i++) {
        int first = op->solver->fields[i].first;
        if (bindings[i].role == SOLVER_WRITES)
            cuts |= first >= 0 && disturbs_pass(f, first);
        else if (takes_attribute(bindings[i].role))
            cuts |= first >= 0 && has_changed(f, first);
        else if (bindings[i].role == SOLVER_PER_POINT)
            cuts |= reads_changes(f, op->solver_values[i]);
    }

    // A second run would overwrite the results of the first.
    for (int i = 0; i < f->solver_runs.count; i++)
        cuts |= f->solver_runs.items[i]->solver == op->solver;
    return cuts;
}

static void list_columns(fuser *f, const operator_plan *op, int index, solver_run *run) {
    solver_role role = op->solver->kind->bindings[index].role;
    solver_field *field = &op->solver->fields[index];

    // Column 0 is the id's, so this is the solver's first run.
    if (!takes_attribute(role) && field->first == 0) {
        field->first = f->plan->system->all_columns;
        f->plan->system->all_columns += field->size;
    }
    if (role == SOLVER_RESULT)
        op->solver_values[index]->input = field->first;

    for (int k = 0; k < field->size; k++) {
        int column = takes_attribute(role) ? NO_COLUMN : field->first + k;
        if (takes_attribute(role) && field->first >= 0) {
            slot *held = &f->slots.items[attribute_slot(f, field->first) + k];
            held->is_written |= role == SOLVER_WRITES;
            column = held->column;
        }
        f->ir.failed |= !PUSH(f->plan->compiler->memory, run->columns, column);
    }
}

// A solver that reads previousP redoes the substep's motion. So its parameters get that as P, and
// not a position that the point will never have.
static void undo_motion(fuser *f, const fuser *outer, const operator_plan *op) {
    const slot *previous = &outer->slots.items[attribute_slot(f, ATTRIBUTE_PREVIOUS_P)];
    for (int i = 0; op->solver->kind->bindings[i].name; i++)
        for (int k = 0; k < 3 && same_text(op->solver->kind->bindings[i].name, "previousP"); k++)
            *slot_value(f, attribute_slot(f, ATTRIBUTE_P) + k) =
                mote_ir_leaf(&f->ir, IR_LOAD, SCALAR_FLOAT, (uint32_t)previous[k].column);
}

// Builds a stage that stores the parameters of one role, each in the columns from its `first` on.
static bool build_parameters(const fuser *outer, const operator_plan *op, solver_role role,
                             stage *built) {
    fuser f;
    if (!mote_fuser_begin(&f, outer->plan, built))
        return false;

    f.current = op;
    f.time_left = outer->time_left;
    f.is_on_cpu = role == SOLVER_VALUE;
    f.has_newborn = outer->has_newborn && role == SOLVER_PER_POINT;
    if (role == SOLVER_VALUE)
        *slot_value(&f, attribute_slot(&f, ATTRIBUTE_ID)) = ir_int(&f.ir, 0);
    else
        undo_motion(&f, outer, op);
    mote_fuser_start_code(&f, hash_text(0, op->path));

    int attribute_slots = f.slots.count;
    for (int i = 0; op->solver->kind->bindings[i].name && !f.ir.failed; i++) {
        const solver_field *field = &op->solver->fields[i];
        if (op->solver->kind->bindings[i].role != role)
            continue;

        ir_value values[MAX_VALUE_SIZE] = {0};
        mote_lower_value(&f, op->solver_values[i], values);
        int first = mote_fuser_add_slots(&f, field->size, field->first);
        for (int k = 0; k < field->size && !f.ir.failed; k++) {
            f.slots.items[first + k].type = ir_at(&f.ir, values[k])->type;
            f.slots.items[first + k].value = values[k];
        }
    }

    mote_fuser_drop_slots(&f, attribute_slots);
    return f.slots.count == 0 ? !f.ir.failed : mote_fuser_end(&f);
}

// A name that is no system's is reported when the solvers are linked.
static bool cuts_for_other(fuser *f, const operator_plan *op) {
    const mote_effect *effect = f->plan->compiler->effect;
    const node *name = op->solver->other_name;
    int other = name && name->kind == NODE_SCALAR
                    ? mote_effect_find_system(effect, node_text(name), NULL)
                    : -1;
    return other >= 0 && mote_store_positions_for(f, &effect->systems[other]);
}

void mote_fuse_solver(fuser *f, const operator_plan *op) {
    arena *memory = f->plan->compiler->memory;
    if (!f->ir.failed && !cuts_for_other(f, op) && must_cut(f, op))
        mote_fuser_cut(f);

    solver_run *run = f->ir.failed ? NULL : NEW(memory, solver_run);
    for (int i = 0; run && op->solver->kind->bindings[i].name; i++)
        if (op->solver->kind->bindings[i].role != SOLVER_VALUE)
            list_columns(f, op, i, run);

    stage values = {0};
    if (!run || !build_parameters(f, op, SOLVER_VALUE, &values) ||
        !build_parameters(f, op, SOLVER_PER_POINT, &run->per_point) ||
        !PUSH(memory, f->solver_runs, run)) {
        f->ir.failed = true;
        return;
    }

    run->solver = op->solver;
    run->values = values.passes.count ? values.passes.items[0].program : NULL;
}
