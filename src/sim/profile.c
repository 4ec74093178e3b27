// Lists what a sim spends its time on, and times it by the host's clock.
#include "effect/solver.h"
#include "sim/sim.h"

static mote_cost *add_cost(profile *laps, const particle_system *system, mote_cost_kind kind,
                           const char *name) {
    laps->costs[laps->cost_count] = (mote_cost){system->info.name, kind, name, 0};
    return &laps->costs[laps->cost_count++];
}

static bool list_system(profile *laps, const particle_system *system, system_costs *costs,
                        arena *memory) {
    costs->solvers = NEW_ARRAY(memory, mote_cost *, system->solvers.count);
    costs->passes = NEW_ARRAY(memory, mote_cost *, system->step.passes.count);
    if (!costs->solvers || !costs->passes)
        return false;

    costs->births = add_cost(laps, system, MOTE_COST_BIRTHS, "births");
    for (int i = 0; i < system->step.passes.count; i++) {
        const pass *fused = &system->step.passes.items[i];
        for (int k = 0; k < fused->solver_runs.count; k++) {
            const solver_instance *instance = fused->solver_runs.items[k]->solver;
            if (!costs->solvers[instance->index])
                costs->solvers[instance->index] =
                    add_cost(laps, system, MOTE_COST_SOLVER, instance->name);
        }
        costs->passes[i] =
            add_cost(laps, system, MOTE_COST_PASS, fused->name ? fused->name : "integrator");
    }
    costs->deaths = add_cost(laps, system, MOTE_COST_DEATHS, "deaths");
    return true;
}

static bool list_costs(mote_sim *sim) {
    const mote_effect *effect = sim->effect;
    int most = 0;
    for (int i = 0; i < effect->info.system_count; i++)
        most += 2 + effect->systems[i].solvers.count + effect->systems[i].step.passes.count;

    profile listed = {.costs = NEW_ARRAY(&sim->memory, mote_cost, most),
                      .systems = NEW_ARRAY(&sim->memory, system_costs, effect->info.system_count)};
    if (!listed.costs || !listed.systems)
        return false;

    for (int i = 0; i < effect->info.system_count; i++)
        if (!list_system(&listed, &effect->systems[i], &listed.systems[i], &sim->memory))
            return false;
    sim->profile = listed;
    return true;
}

bool mote_sim_profile(mote_sim *sim, double (*clock)(void), mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
    if (clock && !sim->profile.costs && !list_costs(sim))
        return FAIL_MEMORY(error);

    sim->profile.clock = clock;
    for (int i = 0; clock && i < sim->profile.cost_count; i++)
        sim->profile.costs[i].seconds = 0;
    start_laps(&sim->profile);
    return true;
}

const mote_cost *mote_sim_cost(const mote_sim *sim, int index) {
    return sim && index >= 0 && index < sim->profile.cost_count ? &sim->profile.costs[index] : NULL;
}

void mote_end_lap(profile *running, mote_cost *cost) {
    double now = running->clock();
    if (cost)
        cost->seconds += now - running->lap_start;
    running->lap_start = now;
}
