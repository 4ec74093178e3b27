// Lays out the agents' discs for the contact sweep, where they will be at the end of the step.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/crowd/navigation/locate.h"
#include "solvers/crowd/solver.h"

static int chunk_end(const crowd_solver *solver, int chunk) {
    return MIN((chunk + 1) * CHUNK_AGENTS, solver->now.agents.count);
}

// contact_vx and contact_vy hold the predicted positions until the discs are made.
static void predict_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    const agent_columns *agents = &solver->now.agents;
    float seconds = solver->now.seconds;

    for (int row = chunk * CHUNK_AGENTS, end = chunk_end(solver, chunk); row < end; row++) {
        // No further than its radius, so that a fast agent does not push agents behind a wall.
        float reach = solver->radii[group_of(agents, row, solver->map.group_count)];
        solver->contact_vx[row] =
            agents->x[row] + mote_clamp(agents->vx[row] * seconds, -reach, reach);
        solver->contact_vy[row] =
            agents->y[row] + mote_clamp(agents->vy[row] * seconds, -reach, reach);
    }
}

static void make_discs(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    const agent_columns *agents = &solver->now.agents;

    for (int i = chunk * CHUNK_AGENTS, end = chunk_end(solver, chunk); i < end; i++) {
        int row = solver->grid.order[i];
        float *disc = solver->discs + 4 * i;
        disc[0] = solver->contact_vx[row];
        disc[1] = solver->contact_vy[row];
        disc[2] = solver->radii[group_of(agents, row, solver->map.group_count)];
        disc[3] = agents->mass ? load_mass(agents->mass + row) : 1;
    }
}

static void contact_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    LANES_CHOOSE(solver->context->desc.simd, mote_separate_agents)
    (solver, chunk * CHUNK_AGENTS, chunk_end(solver, chunk));
}

void mote_crowd_solver_contacts(crowd_solver *solver) {
    int count = solver->now.agents.count;
    int chunks = DIVIDE_UP(count, CHUNK_AGENTS);

    mote_parallel_for(solver->context, chunks, predict_chunk, solver);
    mote_bins_sort(&solver->grid, &solver->map, solver->contact_vx, solver->contact_vy, count,
                   bin_side(solver));
    mote_parallel_for(solver->context, chunks, make_discs, solver);
    mote_parallel_for(solver->context, chunks, contact_chunk, solver);
}
