// Runs a system's solvers: on the device if they have a GPU implementation, and else on the CPU.
#include "backend/gpu/executor.h"

// `kind` is the solver's GPU implementation, or NULL. A thread can resample its point only if the
// birth stage is a single pass.
static bool must_spawn_on_host(const particle_system *system, const solver_instance *solver,
                               const gpu_solver_kind *kind) {
    if (!solver->kind->allows)
        return false;

    for (int i = 0; i < system->emitters.count; i++)
        if (system->emitters.items[i].birth.passes.count > 1)
            return true;
    return !kind || !kind->allows;
}

// Row order affects only speed, so a solver's GPU implementation may skip reordering.
bool mote_gpu_orders_on_host(const gpu_system *system) {
    const particle_system *plan = system->state->system;
    for (int i = 0; i < plan->solvers.count; i++)
        if (plan->solvers.items[i]->kind->order && !system->solvers[i].kind)
            return true;
    return false;
}

bool mote_gpu_needs_host_copy(const gpu_sim *device) {
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        const gpu_system *system = &device->systems[i];
        for (int k = 0; k < system->state->system->solvers.count; k++)
            if (system->spawns_on_host ||
                (!system->solvers[k].kind && system->state->solvers[k].data))
                return true;
    }
    return false;
}

const char *mote_gl_cpu_part(const mote_effect *effect, int system, int index) {
    if (!mote_effect_system(effect, system) || index < 0)
        return NULL;

    const particle_system *plan = &effect->systems[system];
    bool spawns_later = plan->dt_column != NO_COLUMN || plan->emitters.items[0].schedule.respawns;
    for (int i = 0; i < plan->solvers.count; i++) {
        const solver_instance *solver = plan->solvers.items[i];
        const gpu_solver_kind *kind = mote_find_gpu_solver_kind(solver);
        const solver_run *run = mote_first_solver_run(plan, solver);
        const char *parts[] = {
            run && !kind ? solver->name : NULL,
            kind && kind->cpu_part ? kind->cpu_part(solver) : NULL,
            spawns_later && must_spawn_on_host(plan, solver, kind) ? "births" : NULL,
        };
        for (int k = 0; k < COUNT_OF(parts); k++)
            if (parts[k] && index-- == 0)
                return parts[k];
    }
    if (plan->counts_on_cpu && index-- == 0)
        return "count";
    if (plan->varying.speed_input && index-- == 0)
        return "stiffness";
    return plan->info.grows && index == 0 ? "growth" : NULL;
}

static gpu_points view(const gpu_system *system) {
    return (gpu_points){system->state->system,    system->state->capacity,
                        system->columns,          COUNTER(system, rows),
                        COUNTER(system, newborn), COUNTER(system, relocated)};
}

static gpu_solver_call call_of(gpu_sim *device, const gpu_system *system,
                               const solver_instance *solver, gpu_array rows) {
    system_state *state = system->state;
    return (gpu_solver_call){.device = device,
                             .heap = &device->heap,
                             .solver = solver,
                             .host_state = state->solvers[solver->index].data,
                             .host = mote_solver_call(device->sim, state, solver),
                             .own = view(system),
                             .other = view(&device->systems[solver->other]),
                             .wanted = rows,
                             .strain = GPU_NO_ARRAY,
                             .cut_short = COUNTER(system, cut_short),
                             .dt = (float)substep_length(device->sim, state),
                             .newborn_dt = column_or_none(system, state->system->dt_column)};
}

// False if the kind has no such field, or one of another size.
static bool fill_field(const gpu_system *system, const solver_run *run, gpu_binding wanted) {
    const solver_instance *solver = run->solver;
    const solver_binding *bindings = solver->kind->bindings;
    const int *columns = run->columns.items;
    int i = 0;
    for (; bindings[i].name && !same_text(bindings[i].name, wanted.name); i++)
        columns += bindings[i].role == SOLVER_VALUE ? 0 : solver->fields[i].size;
    if (!bindings[i].name || wanted.size != solver->fields[i].size * sizeof(uint32_t))
        return false;

    char *field = system->solvers[solver->index].state + wanted.offset;
    if (bindings[i].role == SOLVER_VALUE)
        memcpy(field, system->state->solvers[solver->index].data + bindings[i].offset, wanted.size);
    for (int k = 0; bindings[i].role != SOLVER_VALUE && k < solver->fields[i].size; k++)
        ((gpu_array *)field)[k] = column_or_none(system, columns[k]);
    return true;
}

static bool create(gpu_sim *device, gpu_system *system, const solver_instance *solver,
                   const gpu_system *earlier) {
    const solver_run *run = mote_first_solver_run(system->state->system, solver);
    arena *memory = device->heap.memory;
    gpu_solver *result = &system->solvers[solver->index];
    bool is_on_host = device->solves_on_host && !solver->kind->run_pass;
    result->kind = run && !is_on_host ? mote_find_gpu_solver_kind(solver) : NULL;
    system->spawns_on_host |= must_spawn_on_host(system->state->system, solver, result->kind);
    if (!result->kind)
        return true;

    result->state = NEW_ARRAY(memory, char, result->kind->state_size);
    for (const gpu_binding *field = result->kind->bindings; result->state && field->name; field++)
        if (!fill_field(system, run, *field))
            return FAIL(memory->error, MOTE_ERROR_ARGUMENT, "%s has no field \"%s\" of %zu bytes",
                        solver->kind->name, field->name, field->size);

    gpu_solver_call call = call_of(device, system, solver, COUNTER(system, rows));
    call.earlier_state = earlier ? earlier->solvers[solver->index].state : NULL;
    if (!result->state || !result->kind->create(result->state, &call))
        return false;
    if (!result->kind->allows || system->spawns_on_host)
        return true;

    system->spawn_filter = solver;
    system->allows = result->kind->allows(result->state, &call);
    return system->allows != NULL;
}

bool mote_gpu_add_solvers(gpu_sim *device, gpu_system *system, const gpu_system *earlier) {
    const particle_system *plan = system->state->system;
    if (plan->counts_on_cpu)
        system->count = mote_gpu_add_sample(device, COUNTER(system, rows) + GPU_EXTENT_COUNT, 1, 0);

    if (plan->varying.speed_input) {
        system->strain = mote_gpu_atomic_array(&device->heap, STRAIN_WORDS, NULL);
        system->strain_sample = mote_gpu_add_sample(device, system->strain, STRAIN_WORDS, 0);
    }

    system->solvers = NEW_ARRAY(device->heap.memory, gpu_solver, plan->solvers.count);
    for (int i = 0; system->solvers && i < plan->solvers.count; i++)
        if (!create(device, system, plan->solvers.items[i], earlier))
            return false;
    return system->solvers != NULL;
}

static bool is_idle(gpu_sim *device, system_state *state, const solver_run *run) {
    const solver_instance *solver = run->solver;
    if (!solver->kind->is_idle)
        return false;

    mote_fill_solver_values(device->sim, state, run, mote_gpu_count_points(device->sim, state));
    solver_call call = mote_solver_call(device->sim, state, solver);
    return solver->kind->is_idle(state->solvers[solver->index].data, &call);
}

// A host that edits the points in every step would never see a delayed sample, so after an edit
// this waits for one. So it does for the first of a rope or a cloth that the scene leaves in doubt.
static void follow_strain(gpu_sim *device, const gpu_system *system, const solver_kind *kind) {
    gpu_sample *sample = system->strain_sample;
    const varying_substeps *own = &system->state->system->varying;
    if (device->sim->steps == -device->sim->effect->warm_steps &&
        (!kind->foresees_strain || own->cloth_spacing > 0)) {
        const uint32_t foreseen[STRAIN_WORDS] = {
            [STRAIN_PACES] = pace_word(own->launch_pace * own->launch_pace, MAX_PACE_WORDS)};
        mote_gpu_seed_sample(sample, foreseen);
    }
    if (!sample->state.seen.is_filled)
        mote_gpu_refresh_sample(device, sample);

    const uint32_t *words = mote_gpu_follow_sample(device, sample, true);
    for (int i = 0; i < STRAIN_WORDS; i++)
        system->state->strain[i] = words[i];
}

void mote_gpu_run_solver(gpu_sim *device, gpu_system *system, const solver_run *run,
                         gpu_array rows) {
    const gpu_solver *on_device = &system->solvers[run->solver->index];
    system_state *state = system->state;
    if (!on_device->kind) {
        if (is_idle(device, state, run))
            return;

        mote_gpu_work_on_host(device, system);
        mote_run_solver(device->sim, state, run, rows == COUNTER(system, rows) ? 0 : state->newborn,
                        state->newborn);
        return;
    }

    mote_gpu_work_on_device(device);
    int count = mote_gpu_count_points(device->sim, state);
    mote_fill_solver_values(device->sim, state, run, count);
    for (const gpu_binding *field = on_device->kind->bindings; field->name; field++)
        fill_field(system, run, *field);

    mote_gpu_run_stage(device, system, &run->per_point, COUNTER(system, rows));
    mote_gpu_work_on_device(device);
    gpu_solver_call call = call_of(device, system, run->solver, rows);
    call.host.own.count = count;
    if (call.host.strain) {
        call.strain = system->strain;
        mote_gpu_fill(call.heap, call.strain, 0, STRAIN_WORDS);
    }
    on_device->kind->run(on_device->state, &call);
    if (call.host.strain)
        follow_strain(device, system, run->solver->kind);
}

void mote_gpu_admit(gpu_sim *device, const gpu_system *system) {
    if (!system->spawn_filter)
        return;

    const gpu_solver *on_device = &system->solvers[system->spawn_filter->index];
    gpu_solver_call call =
        call_of(device, system, system->spawn_filter, COUNTER(system, spawn_batch));
    on_device->kind->admit(on_device->state, &call);
}

static gpu_solver_call call_between_runs(gpu_sim *device, const gpu_system *system, int index) {
    return call_of(device, system, system->state->system->solvers.items[index],
                   COUNTER(system, rows));
}

void mote_gpu_report_solvers(gpu_sim *device, const gpu_system *system) {
    for (int i = 0; i < system->state->system->solvers.count; i++) {
        const gpu_solver *on_device = &system->solvers[i];
        gpu_solver_call call = call_between_runs(device, system, i);
        if (on_device->kind && on_device->kind->report)
            on_device->kind->report(on_device->state, &call);
    }
}

void mote_gpu_transfer_solvers(gpu_sim *device, const gpu_system *system, bool to_host) {
    for (int i = 0; i < system->state->system->solvers.count; i++) {
        const gpu_solver *on_device = &system->solvers[i];
        gpu_solver_call call = call_between_runs(device, system, i);
        if (on_device->kind && on_device->kind->transfer)
            on_device->kind->transfer(on_device->state, &call, to_host);
    }
}
