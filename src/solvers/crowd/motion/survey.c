// Finds what a step must know of its agents as a whole: their groups, their sizes and their masses.
#include "base/threads/parallel.h"
#include "solvers/crowd/solver.h"

// At most this many discs are too wide for the bins. Every agent is tested against each of them.
#define MAX_WIDE_DISCS 32

#define MAX_SLICES 32

typedef struct findings {
    uint32_t groups; // a bit for each
    float lightest, heaviest, least_radius;
    int wide_discs;
} findings;

typedef struct survey_job {
    const crowd_solver *solver;
    agent_columns agents; // with only the columns to look at
    float usual_radius;
    int slice_rows;
    findings found[MAX_SLICES];
} survey_job;

static void survey_slice(void *argument, int slice, int worker) {
    (void)worker;
    survey_job *job = argument;
    const agent_columns agents = job->agents;
    int start = slice * job->slice_rows;
    int end = MIN(start + job->slice_rows, agents.count);
    findings found = {0, MAX_MASS, 0, INFINITY, 0};

    for (int row = start; agents.group && row < end; row++)
        found.groups |= 1u << group_of(&agents, row, job->solver->map.group_count);
    for (int row = start; agents.mass && row < end; row++) {
        found.lightest = MIN(found.lightest, load_mass(agents.mass + row));
        found.heaviest = MAX(found.heaviest, load_mass(agents.mass + row));
    }
    for (int row = start; agents.radius && row < end; row++) {
        found.least_radius = MIN(found.least_radius, agents.radius[row]);
        found.wide_discs += agents.radius[row] > job->usual_radius;
    }
    job->found[slice] = found;
}

static findings survey(survey_job *job) {
    const agent_columns *agents = &job->agents;
    bool has_work = agents->group || agents->mass || agents->radius;
    int slices = has_work ? MIN(1 + agents->count / CHUNK_AGENTS, MAX_SLICES) : 1;
    job->slice_rows = DIVIDE_UP(agents->count, slices);
    mote_parallel_for(job->solver->context, slices, survey_slice, job);

    findings all = job->found[0];
    for (const findings *part = job->found + 1; part < job->found + slices; part++)
        all =
            (findings){all.groups | part->groups, MIN(all.lightest, part->lightest),
                       MAX(all.heaviest, part->heaviest), MIN(all.least_radius, part->least_radius),
                       all.wide_discs + part->wide_discs};
    return all;
}

void mote_crowd_solver_survey(crowd_solver *solver) {
    const agent_columns *agents = &solver->now.agents;
    bool may_block = solver->desc.contacts || solver->has_obstacles;
    survey_job job = {.solver = solver,
                      .agents = {.count = agents->count,
                                 .mass = may_block ? agents->mass : NULL,
                                 .group = solver->plan.stale ? agents->group : NULL,
                                 .radius = agents->radius},
                      .usual_radius = solver->largest_radius};
    findings all = survey(&job);

    job.agents = (agent_columns){.count = agents->count, .radius = agents->radius};
    while (all.wide_discs > MAX_WIDE_DISCS) {
        job.usual_radius = MAX(1.25f * job.usual_radius, MIN_SKIN * solver->map.cell);
        all.wide_discs = survey(&job).wide_discs;
    }
    solver->usual_radius = job.usual_radius * contact_scale(solver);

    solver->least_radius = all.least_radius;
    for (int i = 0; i < solver->map.group_count; i++)
        solver->least_radius = MIN(solver->least_radius, solver->radii[i]);

    bool is_solid = solver->desc.contacts || all.heaviest == MAX_MASS;
    solver->now.has_barriers = solver->desc.anticipation > 0 ||
                               (is_solid && all.lightest * BARRIER_MASS_RATIO <= all.heaviest);
    solver->plan.occupied = all.groups;
}
