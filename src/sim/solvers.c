// Keeps the state of a system's solvers, and fills in their fields before each run.
#include "effect/solver.h"
#include "sim/sim.h"

#include <math.h>

static solver_points view(const system_state *group) {
    return (solver_points){group->system, group->columns, group->points.count, group->capacity,
                           group->thinning};
}

solver_call mote_solver_call(const mote_sim *sim, system_state *group, const solver_instance *of) {
    return (solver_call){.context = sim->effect->context,
                         .setup = of->setup,
                         .where = of->where,
                         .is_quiet = sim->is_quiet,
                         .inputs = sim->inputs,
                         .tables = sim->tables,
                         .relocated = &group->points.relocated,
                         .own = view(group),
                         .other = view(&sim->systems[of->other]),
                         .dt = (float)substep_length(sim, group)};
}

// Constants were checked when they were set, but an expression can have any value.
static uint32_t hold_in_range(const mote_sim *sim, const solver_instance *of, solver_state *state,
                              int index, uint32_t word) {
    const solver_field *field = &of->fields[index];
    float value = float_of_bits(word);
    if (!field->is_float || (value >= field->min && value <= field->max))
        return word;

    float held = fminf(fmaxf(isnan(value) ? 0 : value, field->min), field->max);
    if (!state->warned_of_range && !sim->is_quiet)
        mote_warn(sim->context, of->where, "%s of %s is %g at %g s, and counts as %g",
                  of->kind->bindings[index].name, of->name, value, mote_sim_time(sim), held);
    state->warned_of_range = true;
    return bits_of_float(held);
}

void mote_fill_solver_values(mote_sim *sim, const system_state *group, const solver_run *run) {
    const solver_instance *of = run->of;
    solver_state *state = &group->solvers[of->index];
    vm_job job = {.inputs = sim->inputs,
                  .tables = mote_find_tables(sim),
                  .sources = state->words,
                  .targets = state->words,
                  .count = group->points.count,
                  .end = 1,
                  .max_iterations = sim->effect->max_iterations};
    if (run->values) {
        job.program = run->values->bytecode;
        mote_vm_run(sim->context, &job);
    }

    for (int i = 0; of->kind->bindings[i].name; i++) {
        solver_binding binding = of->kind->bindings[i];
        for (int k = 0; binding.role == SOLVER_VALUE && k < of->fields[i].size; k++) {
            uint32_t word;
            memcpy(&word, state->words[of->fields[i].first + k], sizeof word);
            word = hold_in_range(sim, of, state, i, word);
            memcpy(state->own + binding.offset + k * sizeof word, &word, sizeof word);
        }
    }
}

static void fill_columns(const system_state *group, const solver_run *run) {
    const solver_instance *of = run->of;
    const int *column = run->columns.items;
    for (int i = 0; of->kind->bindings[i].name; i++) {
        solver_binding binding = of->kind->bindings[i];
        char *field = group->solvers[of->index].own + binding.offset;
        for (int k = 0; binding.role != SOLVER_VALUE && k < of->fields[i].size; k++, column++) {
            void *rows = *column == NO_COLUMN ? NULL : group->columns[*column];
            memcpy(field + k * sizeof rows, &rows, sizeof rows);
        }
    }
}

static bool create(mote_sim *sim, system_state *group, const solver_run *run) {
    const solver_instance *of = run->of;
    solver_state *state = &group->solvers[of->index];
    if (state->own)
        return true;

    uint32_t *rows = NEW_ARRAY(&sim->memory, uint32_t, (size_t)of->words * VM_GROUP + 1);
    state->words = NEW_ARRAY(&sim->memory, void *, of->words + 1);
    state->own = NEW_ARRAY(&sim->memory, char, of->kind->state_size);
    if (!rows || !state->words || !state->own)
        return false;

    for (int i = 0; i < of->words; i++)
        state->words[i] = rows + i * VM_GROUP;
    mote_fill_solver_values(sim, group, run);

    solver_call call = mote_solver_call(sim, group, of);
    return !of->kind->create || of->kind->create(state->own, &call, &sim->memory);
}

bool mote_create_solvers(mote_sim *sim, system_state *group) {
    const stage *step = &group->system->step;
    group->solvers = NEW_ARRAY(&sim->memory, solver_state, group->system->solvers.count + 1);
    for (int i = 0; group->solvers && i < step->passes.count; i++)
        for (int k = 0; k < step->passes.items[i].solver_runs.count; k++)
            if (!create(sim, group, step->passes.items[i].solver_runs.items[k]))
                return false;
    return group->solvers && mote_prepare_placement(sim, group);
}

void mote_destroy_solvers(system_state *group) {
    for (int i = 0; group->solvers && i < group->system->solvers.count; i++) {
        const solver_kind *kind = group->system->solvers.items[i]->kind;
        if (group->solvers[i].own && kind->destroy)
            kind->destroy(group->solvers[i].own);
    }
}

void mote_run_solver(mote_sim *sim, system_state *group, const solver_run *run, int first,
                     int newborn) {
    if (first >= group->points.count || sim->endless_loop)
        return;

    mote_run_stage(sim, group, &run->per_point, 0, newborn);
    mote_fill_solver_values(sim, group, run);
    fill_columns(group, run);

    solver_call call = mote_solver_call(sim, group, run->of);
    call.first = first;
    run->of->kind->run(group->solvers[run->of->index].own, &call);
}
