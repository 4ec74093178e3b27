// Keeps the state of a system's solvers, and fills in their fields before each run.
#include "effect/solver.h"
#include "sim/sim.h"

#include <math.h>

solver_points mote_solver_points(const system_state *state) {
    return (solver_points){state->system,   state->columns,  state->points.count,
                           state->capacity, state->thinning, state->points.births};
}

solver_call mote_solver_call(const mote_sim *sim, system_state *state,
                             const solver_instance *instance) {
    const particle_system *system = state->system;
    bool is_followed = system->varying.speed_input && system->varying.solver == instance->index;
    bool is_last = substep_in_step(sim, state) == substep_count(state) - 1;
    float least = (float)system->info.substeps;
    float extra = instance->kind->foresees_strain
                      ? fmaxf(state->extra_substeps - (system->varying.meets_tips ? least : 0), 0)
                      : floorf(state->extra_substeps);
    return (solver_call){.context = sim->effect->context,
                         .instance = instance,
                         .setup = instance->setup,
                         .where = instance->where,
                         .is_quiet = sim->is_quiet,
                         .inputs = sim->inputs,
                         .tables = sim->tables,
                         .relocated = &state->points.relocated,
                         .sim = (mote_sim *)sim,
                         .state = state,
                         .own = mote_solver_points(state),
                         .other = mote_solver_points(&sim->systems[instance->other]),
                         .time = sim->now.end,
                         .dt = (float)substep_length(sim, state),
                         .stiffening =
                             is_followed ? (least + extra) / (least + state->live_substeps) : 1,
                         .strain = is_followed && is_last ? state->strain : NULL};
}

// A solver takes memory only for the rows that the host has room for.
static solver_call call_to_allocate(const mote_sim *sim, system_state *state,
                                    const solver_instance *instance) {
    solver_call call = mote_solver_call(sim, state, instance);
    call.own.capacity = MAX(room_on_host(sim, call.own.capacity), 1);
    call.other.capacity = MAX(room_on_host(sim, call.other.capacity), 1);
    return call;
}

// Constants were checked when they were set, but an expression can have any value.
static uint32_t clamp_to_range(const mote_sim *sim, const solver_instance *instance,
                               solver_state *solver, int index, uint32_t word) {
    const solver_field *field = &instance->fields[index];
    float value = float_of_bits(word);
    if (!field->is_float || (value >= field->min && value <= field->max))
        return word;

    float clamped = fminf(fmaxf(isnan(value) ? 0 : value, field->min), field->max);
    if (!solver->warned_of_range && !sim->is_quiet)
        mote_warn(sim->context, instance->where, "%s of %s is %g at %g s, and counts as %g",
                  instance->kind->bindings[index].name, instance->name, value, mote_sim_time(sim),
                  clamped);
    solver->warned_of_range = true;
    return bits_of_float(clamped);
}

void mote_fill_solver_values(mote_sim *sim, const system_state *state, const solver_run *run,
                             int count) {
    const solver_instance *instance = run->solver;
    solver_state *solver = &state->solvers[instance->index];
    vm_job job = {.inputs = sim->inputs,
                  .tables = mote_find_tables(sim),
                  .sources = solver->words,
                  .targets = solver->words,
                  .count = count,
                  .end = 1,
                  .max_iterations = sim->effect->max_iterations};
    if (run->values) {
        job.program = run->values->bytecode;
        mote_vm_run(sim->context, &job);
    }

    for (int i = 0; instance->kind->bindings[i].name; i++) {
        solver_binding binding = instance->kind->bindings[i];
        for (int k = 0; binding.role == SOLVER_VALUE && k < instance->fields[i].size; k++) {
            uint32_t word;
            memcpy(&word, solver->words[instance->fields[i].first + k], sizeof word);
            word = clamp_to_range(sim, instance, solver, i, word);
            memcpy(solver->data + binding.offset + k * sizeof word, &word, sizeof word);
        }
    }
}

static void fill_columns(const system_state *state, const solver_run *run) {
    const solver_instance *instance = run->solver;
    const int *column = run->columns.items;
    for (int i = 0; instance->kind->bindings[i].name; i++) {
        solver_binding binding = instance->kind->bindings[i];
        char *field = state->solvers[instance->index].data + binding.offset;
        for (int k = 0; binding.role != SOLVER_VALUE && k < instance->fields[i].size;
             k++, column++) {
            void *rows = *column == NO_COLUMN ? NULL : state->columns[*column];
            memcpy(field + k * sizeof rows, &rows, sizeof rows);
        }
    }
}

// All runs of a solver have the same parameters, and differ only in their time.
const solver_run *mote_first_solver_run(const particle_system *system,
                                        const solver_instance *instance) {
    for (int i = 0; i < system->step.passes.count; i++) {
        const solver_run_list *runs = &system->step.passes.items[i].solver_runs;
        for (int k = 0; k < runs->count; k++)
            if (runs->items[k]->solver == instance)
                return runs->items[k];
    }
    return NULL;
}

static void copy_values(const solver_kind *kind, char *to, const char *from) {
    for (const solver_binding *field = kind->bindings; field->name; field++)
        if (field->role == SOLVER_VALUE)
            memcpy(to + field->offset, from + field->offset, field->size);
}

// `earlier` is NULL, or the state that this one replaces.
static bool create(mote_sim *sim, system_state *state, const solver_instance *instance,
                   const solver_state *earlier, mote_error *error) {
    const solver_run *run = mote_first_solver_run(state->system, instance);
    solver_state *solver = &state->solvers[instance->index];
    arena *memory = &solver->memory;
    *memory = (arena){.context = sim->context, .error = error, .block_size = SIM_BLOCK_SIZE};
    if (!run)
        return true;

    uint32_t *rows = NEW_ARRAY(memory, uint32_t, (size_t)instance->words * VM_GROUP + 1);
    solver->words = NEW_ARRAY(memory, void *, instance->words + 1);
    solver->data = NEW_ARRAY(memory, char, instance->kind->state_size);
    if (!rows || !solver->words || !solver->data)
        return false;

    for (int i = 0; i < instance->words; i++)
        solver->words[i] = rows + i * VM_GROUP;
    if (earlier)
        copy_values(instance->kind, solver->data, earlier->data);
    else
        mote_fill_solver_values(sim, state, run, 0);

    solver_call call = call_to_allocate(sim, state, instance);
    bool is_created =
        !instance->kind->create || instance->kind->create(solver->data, &call, memory);
    memory->error = NULL;
    return is_created;
}

static void destroy(const solver_kind *kind, solver_state *solver) {
    if (solver->data && kind->destroy)
        kind->destroy(solver->data);
    mote_arena_release(&solver->memory);
}

bool mote_create_solvers(mote_sim *sim, system_state *state) {
    state->solvers = NEW_ARRAY(&sim->memory, solver_state, state->system->solvers.count + 1);
    for (int i = 0; state->solvers && i < state->system->solvers.count; i++)
        if (!create(sim, state, state->system->solvers.items[i], NULL, sim->memory.error))
            return false;
    return state->solvers && mote_prepare_placement(sim, state);
}

void mote_destroy_solvers(system_state *state) {
    for (int i = 0; state->solvers && i < state->system->solvers.count; i++)
        destroy(state->system->solvers.items[i]->kind, &state->solvers[i]);
}

// Passes a solver's state to its successor, as a snapshot would.
static bool hand_over(const solver_kind *kind, const solver_call *call, void *from, void *to) {
    serializer size = {.task = SERIALIZE_SIZE};
    kind->serialize(&size, from, call);
    uint8_t *bytes = size.at < SIZE_MAX ? mote_allocate(call->context, (size_t)size.at, 1) : NULL;
    if (!bytes)
        return false;

    kind->serialize(&(serializer){.task = SERIALIZE_SAVE, .to = bytes}, from, call);
    kind->serialize(
        &(serializer){
            .task = SERIALIZE_RESTORE, .from = bytes, .size = size.at, .version = SNAPSHOT_VERSION},
        to, call);
    mote_release(call->context, bytes);
    return true;
}

static bool grow(mote_sim *sim, system_state *state, const solver_instance *instance) {
    const solver_kind *kind = instance->kind;
    solver_state *solver = &state->solvers[instance->index];
    solver_call call = call_to_allocate(sim, state, instance);
    if (kind->grow)
        return kind->grow(solver->data, &call);

    solver_state old = *solver;
    *solver = (solver_state){.warned_of_range = old.warned_of_range};
    bool is_replaced = create(sim, state, instance, &old, NULL) &&
                       (!kind->serialize || hand_over(kind, &call, old.data, solver->data));
    destroy(kind, is_replaced ? &old : solver);
    if (!is_replaced)
        *solver = old;
    return is_replaced;
}

bool mote_grow_solvers(mote_sim *sim, const system_state *grown) {
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        for (int k = 0; k < state->system->solvers.count; k++) {
            const solver_instance *instance = state->system->solvers.items[k];
            bool reads_it = state == grown || &sim->systems[instance->other] == grown;
            if (reads_it && state->solvers[k].data && !grow(sim, state, instance))
                return false;
        }
    }
    return true;
}

void mote_run_solver(mote_sim *sim, system_state *state, const solver_run *run, int first,
                     int newborn) {
    if (first >= state->points.count || sim->endless_loop)
        return;

    mote_run_stage(sim, state, &run->per_point, 0, newborn);
    mote_fill_solver_values(sim, state, run, state->points.count);
    fill_columns(state, run);

    solver_call call = mote_solver_call(sim, state, run->solver);
    call.first = first;
    if (call.strain)
        call.strain[STRAIN_POINTS] = (unsigned)state->points.count;
    run->solver->kind->run(state->solvers[run->solver->index].data, &call);
}

void mote_follow_rows(const system_state *state) {
    for (int i = 0; i < state->system->solvers.count; i++) {
        const solver_kind *kind = state->system->solvers.items[i]->kind;
        if (kind->follow)
            kind->follow(state->solvers[i].data);
    }
}

void mote_serialize_solvers(serializer *stream, const mote_sim *sim, system_state *state) {
    for (int i = 0; i < state->system->solvers.count; i++) {
        const solver_instance *instance = state->system->solvers.items[i];
        if (!instance->kind->serialize)
            continue;

        solver_call call = mote_solver_call(sim, state, instance);
        mote_serialize_label(stream, instance->name, "a solver");
        instance->kind->serialize(stream, state->solvers[i].data, &call);
    }
}
