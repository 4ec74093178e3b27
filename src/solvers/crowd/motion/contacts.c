// Lays out the agents' discs for the contact sweep, where they will be at the end of the step.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/crowd/solver.h"

#define AHEAD 48 // discs

static int chunk_end(const crowd_solver *solver, int chunk) {
    return MIN((chunk + 1) * CHUNK_AGENTS, solver->now.agents.count);
}

// contact_vx and contact_vy hold the predicted positions until the discs are made.
static void rank_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    LANES_CHOOSE(solver->context->desc.simd, mote_rank_agents)
    (solver, chunk * CHUNK_AGENTS, chunk_end(solver, chunk));
}

static void make_discs(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    const agent_columns agents = solver->now.agents;
    const int32_t *order = solver->grid.order;
    int start = chunk * CHUNK_AGENTS;
    int end = chunk_end(solver, chunk);

    const float *x = solver->contact_vx;
    const float *y = solver->contact_vy;
    float *discs = solver->discs;
    float radius = solver->radii[0];
    for (int i = start; i < end; i++) {
        int row = order[i];
        int ahead = order[MIN(i + AHEAD, end - 1)];
        PREFETCH(x + ahead);
        PREFETCH(y + ahead);
        PREFETCH(solver->row_ranks + ahead);
        PREFETCH(solver->row_parties + ahead);

        discs[4 * i] = x[row];
        discs[4 * i + 1] = y[row];
        discs[4 * i + 2] = radius;
        discs[4 * i + 3] = 1;
        solver->ranks[i] = solver->row_ranks[row];
        solver->parties[i] = solver->row_parties[row];
    }
    for (int i = start; (agents.radius || agents.group) && i < end; i++)
        discs[4 * i + 2] = radius_of(solver, &agents, order[i]);
    for (int i = start; agents.mass && i < end; i++)
        discs[4 * i + 3] = load_mass(agents.mass + order[i]);

    for (int i = start; solver->now.has_barriers && i < end; i++) {
        int row = order[i];
        float motion[] = {agents.x[row], agents.y[row], agents.vx[row], agents.vy[row]};
        memcpy(solver->motions + 4 * i, motion, sizeof motion);
        solver->grid.keys[row] = i;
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

    mote_parallel_for(solver->context, chunks, rank_chunk, solver);
    mote_bins_sort(solver->context, &solver->grid, &solver->map,
                   (bin_input){solver->contact_vx, solver->contact_vy, count, bin_side(solver),
                               solver->now.agents.radius,
                               solver->usual_radius / contact_scale(solver) * 1.001f});
    mote_parallel_for(solver->context, chunks, make_discs, solver);
    if (solver->desc.contacts)
        mote_parallel_for(solver->context, chunks, contact_chunk, solver);
}
