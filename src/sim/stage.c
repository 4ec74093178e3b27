// Runs a stage's passes over a system's columns.
#include "effect/solver.h"
#include "sim/colliders.h"
#include "sim/row_pool.h"

static vm_table find_table(const mote_sim *sim, const table_source *from) {
    const system_state *other = &sim->systems[from->system];
    if (from->words)
        return (vm_table){table_words(sim, FIRST_TABLE + (int)(from - sim->effect->tables.items)),
                          from->count};
    if (is_column_table(from))
        return (vm_table){other->columns[from->column], room_on_host(sim, other->points.count)};

    sim_table own = mote_collider_table(sim, from);
    return (vm_table){own.words, own.count};
}

const vm_table *mote_find_tables(mote_sim *sim) {
    const mote_effect *effect = sim->effect;
    sim->tables[IR_INPUT_TABLE] = (vm_table){sim->inputs, effect->inputs.count};
    for (int i = 0; i < effect->tables.count; i++)
        sim->tables[FIRST_TABLE + i] = find_table(sim, &effect->tables.items[i]);
    return sim->tables;
}

static vm_outcome run_job(mote_sim *sim, system_state *state, const pass *fused,
                          const vm_job *job) {
    const solver_instance *search = search_of(fused);
    if (!search)
        return mote_vm_run(sim->context, job);

    solver_call call = mote_solver_call(sim, state, search);
    return search->kind->run_pass(state->solvers[search->index].data, &call, job);
}

static void note_outcome(mote_sim *sim, system_state *state, const vm_job *job,
                         vm_outcome outcome) {
    sim->endless_loop = outcome.endless_loop;
    state->dead_count += outcome.killed + (job->grid ? 0 : outcome.non_finite);
    mote_count_non_finite(sim, state, (uint64_t)outcome.non_finite);
    mote_count_saturated(sim, state, outcome.saturated);
}

static void run(mote_sim *sim, system_state *state, const pass *fused, const vm_job *job) {
    if (job->first < job->end && !sim->endless_loop)
        note_outcome(sim, state, job, run_job(sim, state, fused, job));
}

// The rows from `newborn` on have a program of their own.
static void run_with_newborn(mote_sim *sim, system_state *state, const pass *fused, vm_job *job,
                             const vm_program *later, int newborn) {
    if (newborn < job->end && !search_of(fused) && !sim->endless_loop &&
        mote_vm_can_split(sim->context, job, newborn)) {
        note_outcome(sim, state, job, mote_vm_run_split(sim->context, job, later, newborn));
        return;
    }

    int end = job->end;
    job->end = newborn;
    run(sim, state, fused, job);

    job->program = later;
    job->first = newborn;
    job->end = end;
    run(sim, state, fused, job);
}

static void run_pass(mote_sim *sim, system_state *state, const pass *fused, vm_job *job,
                     int newborn) {
    memcpy(state->targets, state->columns, state->system->all_columns * sizeof *state->targets);
    for (int i = 0; i < fused->swaps.count; i++)
        state->targets[fused->swaps.items[i].column] = state->columns[fused->swaps.items[i].spare];

    bool is_general = fused->general && sim->inputs[state->system->colliders.general_flag];

    // A search mixes old rows with newborn ones, so all take their dt from the column.
    if (fused->searches && fused->newborn && newborn < job->end) {
        float *dt = state->columns[state->system->dt_column];
        for (int row = job->first; row < newborn; row++)
            dt[row] = (float)substep_length(sim, state);
        newborn = job->first;
    }

    job->program = (is_general ? fused->general : fused->program)->bytecode;
    if (fused->newborn)
        run_with_newborn(sim, state, fused, job,
                         (is_general ? fused->general_newborn : fused->newborn)->bytecode, newborn);
    else
        run(sim, state, fused, job);

    for (int i = 0; i < fused->swaps.count; i++) {
        column_swap swap = fused->swaps.items[i];
        state->columns[swap.spare] = state->columns[swap.column];
        state->columns[swap.column] = state->targets[swap.column];
    }
}

void mote_run_rows(mote_sim *sim, system_state *state, const stage *passes, int first, int end,
                   int newborn) {
    bool is_step = passes == &state->system->step;
    mote_prepare_scatter(sim, passes);
    for (int i = 0; i < passes->passes.count; i++) {
        const pass *fused = &passes->passes.items[i];
        for (int k = 0; k < fused->solver_runs.count; k++) {
            mote_run_solver(sim, state, fused->solver_runs.items[k], first, newborn);
            if (is_step)
                PROFILE_LAP(sim, state, solvers[fused->solver_runs.items[k]->solver->index]);
        }

        bool is_last = i == passes->passes.count - 1;
        vm_job job = {
            .inputs = sim->inputs,
            .tables = mote_find_tables(sim),
            .sums = sim->sums,
            .sources = state->columns,
            .targets = state->targets,
            .count = state->points.count,
            .first = first,
            .end = end,
            .max_iterations = sim->effect->max_iterations,
            .dead = state->dead,
            .watched = passes->watched.items,
            .watched_count = is_last ? passes->watched.count : 0,
            .series = sim->row_pool ? &sim->row_pool->series : NULL,
        };

        mote_grid_info grid;
        if (state->system->info.grid) {
            grid = grid_level(state->system->info.grid, fused->level);
            job.grid = &grid;
            job.end = MIN(end, cell_count(&grid));
        }

        run_pass(sim, state, fused, &job, newborn);
        if (is_last)
            mote_deliver(sim, state, passes);
        if (is_step)
            PROFILE_LAP(sim, state, passes[i]);
    }
}

void mote_run_stage(mote_sim *sim, system_state *state, const stage *passes, int first,
                    int newborn) {
    mote_run_rows(sim, state, passes, first, state->points.count, newborn);
}

void mote_run_scalars(mote_sim *sim, const effect_program *program, int points, float *results,
                      int count) {
    float rows[MAX_SCALARS][VM_GROUP] = {0};
    void *columns[MAX_SCALARS];
    for (int i = 0; i < MAX_SCALARS; i++)
        columns[i] = rows[i];

    vm_job job = {.program = program->bytecode,
                  .inputs = sim->inputs,
                  .tables = mote_find_tables(sim),
                  .sources = columns,
                  .targets = columns,
                  .count = points,
                  .end = 1};
    mote_vm_run(sim->context, &job);
    for (int i = 0; i < count; i++)
        results[i] = rows[i][0];
}
