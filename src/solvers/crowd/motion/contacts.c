// Lays out the agents' discs for the contact sweep, where they will be at the end of the step.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/solver.h"

#define LET_THROUGH (-1.0f) // a rank

// At most this many discs are too wide for the bins. Every agent is tested against each of them.
#define MAX_WIDE_DISCS 32

static int count_wider(const agent_columns *agents, float radius) {
    int count = 0;
    for (int row = 0; row < agents->count; row++)
        count += agents->radius[row] > radius;
    return count;
}

void mote_crowd_solver_survey(crowd_solver *solver) {
    const agent_columns *agents = &solver->now.agents;
    float usual = solver->largest_radius;
    while (agents->radius && count_wider(agents, usual) > MAX_WIDE_DISCS)
        usual = MAX(1.25f * usual, MIN_SKIN * solver->map.cell);
    solver->usual_radius = usual * contact_scale(solver);

    solver->least_radius = usual;
    for (int i = 0; i < solver->map.group_count; i++)
        solver->least_radius = MIN(solver->least_radius, solver->radii[i]);
    for (int row = 0; agents->radius && row < agents->count; row++)
        solver->least_radius = MIN(solver->least_radius, agents->radius[row]);

    float lightest = MAX_MASS;
    float heaviest = 0;
    for (int row = 0; agents->mass && row < agents->count; row++) {
        lightest = MIN(lightest, load_mass(agents->mass + row));
        heaviest = MAX(heaviest, load_mass(agents->mass + row));
    }

    bool is_solid = solver->desc.contacts || (solver->has_obstacles && heaviest == MAX_MASS);
    solver->now.has_barriers =
        solver->desc.anticipation > 0 || (is_solid && lightest * BARRIER_MASS_RATIO <= heaviest);
}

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
        float reach = radius_of(solver, agents, row);
        solver->contact_vx[row] =
            agents->x[row] + mote_clamp(agents->vx[row] * seconds, -reach, reach);
        solver->contact_vy[row] =
            agents->y[row] + mote_clamp(agents->vy[row] * seconds, -reach, reach);
    }
}

// The metres that an agent has still to go. One who is passing through another party comes first.
static float rank_of(const crowd_solver *solver, int row, int group, vlocation spot) {
    const agent_columns *agents = &solver->now.agents;
    const census *tally = &solver->tally;
    if (tally->is_taken) {
        int32_t block = (int32_t)census_block(tally, spot.point);
        vint count = census_count_of(tally, party_of(tally, agents, row, group));
        if (census_belonging(tally, &block, count) < 0.5f)
            return LET_THROUGH;
    }
    if (agents->order && agents->order[row])
        return agents->remaining[row];

    uint32_t word = group_words(&solver->map, group)[spot.cell];
    vpoint heading = heading_of(word & IN_GOAL ? 0 : word);
    float past_centre = vp_dot(heading, vp_sub(spot.within, (vpoint){0.5f, 0.5f}));
    return (route_left(solver, group, (int)spot.cell) - past_centre) * solver->map.cell;
}

static void make_discs(void *job, int chunk, int worker) {
    (void)worker;
    const crowd_solver *solver = job;
    const agent_columns *agents = &solver->now.agents;

    vmap measures = vmap_of(&solver->map);

    for (int i = chunk * CHUNK_AGENTS, end = chunk_end(solver, chunk); i < end; i++) {
        int row = solver->grid.order[i];
        float *disc = solver->discs + 4 * i;
        disc[0] = solver->contact_vx[row];
        disc[1] = solver->contact_vy[row];
        disc[2] = radius_of(solver, agents, row);
        disc[3] = agents->mass ? load_mass(agents->mass + row) : 1;

        int group = group_of(agents, row, solver->map.group_count);
        vlocation spot = locate(&measures, vp_load(agents->x, agents->y, row));
        float rank = solver->ranks[i] = rank_of(solver, row, group, spot);
        bool is_at_wall = group_words(&solver->map, group)[spot.cell] & WALLS_AROUND;
        solver->parties[i] = party_of(&solver->tally, agents, row, group) & ~ALWAYS_RANKED;
        solver->parties[i] |=
            is_at_wall || rank == LET_THROUGH || rank > NO_HURRY ? ALWAYS_RANKED : 0;
        if (solver->now.has_barriers) {
            float motion[] = {agents->x[row], agents->y[row], agents->vx[row], agents->vy[row]};
            memcpy(solver->motions + 4 * i, motion, sizeof motion);
            solver->grid.keys[row] = i;
        }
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
                   bin_side(solver), solver->now.agents.radius,
                   solver->usual_radius / contact_scale(solver) * 1.001f);
    mote_parallel_for(solver->context, chunks, make_discs, solver);
    if (solver->desc.contacts)
        mote_parallel_for(solver->context, chunks, contact_chunk, solver);
}
