// Makes a system's particles the agents of a sim's crowd. An agent's handle is 1 + its particle's
// id, and its row is its particle's.
#include "sim/sim.h"
#include "solvers/crowd/operator/operator.h"

static void borrow_columns(mote_crowd *crowd) {
    const crowd_state *state = crowd_state_of(crowd->system);
    for (int i = 0; i < LENT_COLUMNS; i++)
        if (is_borrowed(crowd, i))
            crowd->columns[i] = crowd->system->columns[state->lent[i]];
}

// Deaths move rows only to lower ones. So a row that this loop has passed holds no agent that it
// has yet to find.
static void match_handles(mote_crowd *crowd, int first, int count) {
    const uint32_t *ids = crowd->system->columns[COLUMN_ID];
    int known = crowd->view.count;
    for (int row = first; row < count; row++) {
        mote_agent agent = mote_agent_of_particle(ids[row]);
        if (row < known && crowd->handles[row] == agent)
            continue;

        if (row < known)
            mote_crowd_vacate_row(crowd, row);
        int from = mote_crowd_index(crowd, agent);
        if (from > row) {
            mote_crowd_move_row(crowd, from, row);
        } else {
            mote_crowd_start_row(crowd, row, agent);
            mote_crowd_resolve(crowd, row, row + 1);
        }
    }

    for (int row = count; row < known; row++)
        mote_crowd_vacate_row(crowd, row);
}

void mote_crowd_follow(mote_crowd *crowd, bool have_moved) {
    int count = crowd->system->points.count;
    borrow_columns(crowd);
    if (crowd->handles)
        match_handles(crowd, have_moved ? 0 : crowd->view.count, count);

    crowd->view.count = count;
    crowd->index.is_built = false;
    mote_crowd_update_view(crowd);
}

bool mote_crowd_open_for_system(mote_crowd *crowd, mote_error *error) {
    if (crowd->handles)
        return true;
    if (!mote_crowd_open(crowd, error))
        return false;

    crowd->view.count = 0;
    mote_crowd_follow(crowd, false);
    return true;
}

mote_crowd *mote_sim_crowd(mote_sim *sim, const char *system, mote_error *error) {
    const system_state *state = mote_find_system_state(sim, system, error);
    if (!state)
        return NULL;

    const char *name = state->system->info.name;
    if (!crowd_of(state->system)) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" has no `crowd:`", name);
        return NULL;
    }
    if (sim->executor->read_back) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "the agents of \"%s\" are on a GPU; for handles, orders and queries, create the "
                   "sim on the CPU",
                   name);
        return NULL;
    }

    sync_start(sim);
    mote_crowd *crowd = crowd_state_of(state)->crowd;
    if (!mote_crowd_open_for_system(crowd, error))
        return NULL;

    sim->start.is_open = false;
    sim->start.is_held = true;
    return crowd;
}

// The particle is born with what the system has columns for, so that its birth event shows that.
bool mote_crowd_spawn(mote_crowd *crowd, const mote_agent_desc *agent, mote_error *error) {
    int32_t team = (int32_t)agent->team;
    const void *values[LENT_COLUMNS] = {[COLUMN_X] = &agent->position.x,
                                        [COLUMN_Y] = &agent->position.y,
                                        [COLUMN_VX] = &agent->velocity.x,
                                        [COLUMN_VY] = &agent->velocity.y,
                                        [COLUMN_MASS] = &agent->mass,
                                        [COLUMN_GROUP] = &agent->group,
                                        [COLUMN_TEAM] = &team,
                                        [COLUMN_OWN_RADIUS] = &agent->radius};

    const mote_system_info *info = &crowd->system->system->info;
    const int *lent = crowd_state_of(crowd->system)->lent;
    mote_spawn_column columns[LENT_COLUMNS];
    int count = 0;
    for (int i = 0; i < LENT_COLUMNS; i++)
        if (values[i] && is_borrowed(crowd, i))
            columns[count++] = (mote_spawn_column){info->columns[lent[i]], values[i], 0};

    int row = crowd->view.count;
    return mote_sim_spawn(crowd->sim, info->name, 1, columns, count, error) &&
           (crowd->view.count > row ||
            FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" killed the agent at its birth", info->name));
}
