// Adds, changes and removes a crowd's agents, and names their rows by stable handles.
#include "base/simd/float_mode.h"
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/motion/steering.h"

int mote_crowd_index(const mote_crowd *crowd, mote_agent agent) {
    if (!crowd || slot_of(agent) >= (uint32_t)crowd->slot_count)
        return -1;
    agent_slot slot = crowd->slots[slot_of(agent)];
    return is_in_use(slot) && slot.generation == agent >> 32 ? slot.row : -1;
}

static bool find_row(const mote_crowd *crowd, mote_agent agent, int *row, mote_error *error) {
    *row = mote_crowd_index(crowd, agent);
    return check_not_null(crowd, "crowd", error) &&
           (*row >= 0 || FAIL(error, MOTE_ERROR_ARGUMENT, "the agent is not in the crowd"));
}

static const mote_agent_desc default_agent = {
    .size = sizeof(mote_agent_desc), .speed = MOTE_GROUP_SPEED, .mass = 1};

void mote_agent_desc_init(mote_agent_desc *desc, size_t size) {
    write_desc(desc, size, &default_agent);
}

// Walls are grown for each group, and only an obstacle may reach further into them than that.
static bool check_radius(const nav_grid *map, const mote_agent_desc *agent, mote_error *error) {
    float most = ((float)map->groups[agent->group].growth + 0.5f) * map->cell;
    if (!(agent->radius >= 0 && agent->radius <= MOTE_MAP_MAX_SIDE * map->cell))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "radius is %g, but must be from 0 to %g",
                    agent->radius, MOTE_MAP_MAX_SIDE * map->cell);
    return agent->radius <= most || agent->mass >= MOTE_IMMOVABLE ||
           FAIL(error, MOTE_ERROR_ARGUMENT,
                "radius is %g, but the routes of group %d leave room for %g; put the agent in a "
                "group of its size",
                agent->radius, agent->group, most);
}

static bool read_agent(const mote_crowd *crowd, const mote_agent_desc *desc, mote_agent_desc *agent,
                       mote_error *error) {
    *agent = default_agent;
    if (!mote_read_desc(agent, desc, error) || !check_finite(agent->position, "position", error) ||
        !check_finite(agent->velocity, "velocity", error))
        return false;

    if (!(agent->speed >= 0 && isfinite(agent->speed)) && agent->speed != MOTE_GROUP_SPEED)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "speed is %g, but must be finite and at least 0",
                    agent->speed);
    if (!(agent->mass > 0 && isfinite(agent->mass)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "mass is %g, but must be finite and above 0",
                    agent->mass);
    if (agent->group < 0 || agent->group >= crowd->solver->map.group_count)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "group is %d, but must be from 0 to %d",
                    agent->group, crowd->solver->map.group_count - 1);
    if (agent->team < 0 || agent->team >= MOTE_CROWD_MAX_TEAMS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "team is %lld, but must be from 0 to %d",
                    (long long)agent->team, MOTE_CROWD_MAX_TEAMS - 1);
    return check_radius(&crowd->solver->map, agent, error);
}

static void write_row(mote_crowd *crowd, int row, const mote_agent_desc *agent) {
    crowd_solver *solver = crowd->solver;
    float speed = agent->speed == MOTE_GROUP_SPEED ? solver->speeds[agent->group] : agent->speed;
    float radius = agent->radius == 0 ? solver->radii[agent->group] : agent->radius;
    crowd->has_speeds |= speed != solver->speeds[agent->group];
    crowd->has_radii |= radius != solver->radii[agent->group];
    crowd->index.largest_radius = MAX(crowd->index.largest_radius, radius);

    put_pair(crowd, COLUMN_X, row, agent->position);
    put_pair(crowd, COLUMN_VX, row, agent->velocity);
    put_float(crowd, COLUMN_SPEED, row, speed);
    put_float(crowd, COLUMN_MASS, row, agent->mass);
    put_word(crowd, COLUMN_GROUP, row, (uint32_t)agent->group);
    put_float(crowd, COLUMN_RADIUS, row, radius);
    put_word(crowd, COLUMN_TEAM, row, (uint32_t)agent->team);
}

static void place(mote_crowd *crowd, int row) {
    agent_columns agents = mote_crowd_columns(crowd);
    agents.count = row + 1;
    mote_crowd_solver_admit(crowd->solver, &agents, row);
    crowd->view.relocated = crowd->solver->relocated;
}

mote_agent mote_crowd_add(mote_crowd *crowd, const mote_agent_desc *desc, mote_error *error) {
    mote_agent_desc agent;
    if (!check_not_null(crowd, "crowd", error) || !read_agent(crowd, desc, &agent, error))
        return 0;
    if (crowd->view.count == crowd->solver->desc.capacity)
        return FAIL(error, MOTE_ERROR_LIMIT, "the crowd is at its capacity of %d agents",
                    crowd->view.count);

    int slot = crowd->free_slot;
    if (slot >= 0)
        crowd->free_slot = crowd->slots[slot].row;
    else
        crowd->slots[slot = crowd->slot_count++].generation = 0; // a restore may have left another

    int row = crowd->slots[slot].row = crowd->view.count++;
    crowd->slots[slot].generation++;
    for (int i = 0; i < crowd->column_count; i++)
        put_word(crowd, i, row, crowd->usual[i]);

    write_row(crowd, row, &agent);
    place(crowd, row);
    mote_crowd_list(crowd, slot);
    return crowd->handles[row] = handle_of(crowd, slot);
}

bool mote_crowd_remove(mote_crowd *crowd, mote_agent agent) {
    int row = mote_crowd_index(crowd, agent);
    if (row < 0)
        return false;

    int last = --crowd->view.count;
    for (int i = 0; i < crowd->column_count; i++)
        if (is_varied(crowd, i))
            memmove(word_at(crowd, i, row), word_at(crowd, i, last), sizeof(uint32_t));
    crowd->handles[row] = crowd->handles[last];
    crowd->slots[slot_of(crowd->handles[row])].row = row;

    int slot = (int)slot_of(agent);
    mote_crowd_unlist(crowd, slot);
    crowd->slots[slot].generation++;
    crowd->slots[slot].row = crowd->free_slot;
    crowd->free_slot = slot;
    return true;
}

bool mote_crowd_get(const mote_crowd *crowd, mote_agent agent, mote_agent_desc *desc) {
    int row = mote_crowd_index(crowd, agent);
    mote_agent_desc whole = default_agent;
    if (row < 0 || !desc || !mote_read_desc(&whole, desc, NULL))
        return false;

    const mote_crowd_view *view = &crowd->view;
    whole.position = pair_at(crowd, COLUMN_X, row);
    whole.velocity = pair_at(crowd, COLUMN_VX, row);
    whole.speed = *float_at(crowd, COLUMN_SPEED, row);
    whole.mass = *float_at(crowd, COLUMN_MASS, row);
    whole.group = view->groups[row];
    whole.radius = view->radii[row] == crowd->solver->radii[whole.group] ? 0 : view->radii[row];
    whole.team = view->teams[row];
    write_desc(desc, desc->size, &whole);
    return true;
}

bool mote_crowd_set(mote_crowd *crowd, mote_agent agent, const mote_agent_desc *desc,
                    mote_error *error) {
    int row;
    mote_agent_desc full;
    if (!find_row(crowd, agent, &row, error) || !check_not_null(desc, "description", error) ||
        !read_agent(crowd, desc, &full, error))
        return false;

    mote_vec2 before = pair_at(crowd, COLUMN_X, row);
    write_row(crowd, row, &full);
    place(crowd, row);
    if (before.x != crowd->view.x[row] || before.y != crowd->view.y[row]) {
        mote_crowd_unlist(crowd, (int)slot_of(agent));
        mote_crowd_list(crowd, (int)slot_of(agent));
    }
    return true;
}

bool mote_crowd_push(mote_crowd *crowd, mote_agent agent, mote_vec2 impulse, mote_error *error) {
    int row;
    if (!find_row(crowd, agent, &row, error) || !check_finite(impulse, "impulse", error))
        return false;

    float mass = *float_at(crowd, COLUMN_MASS, row);
    if (mass >= MOTE_IMMOVABLE)
        return true;

    float_mode host_mode = float_mode_enter();
    mote_vec2 change = {mote_clamp(impulse.x / mass, -1e15f, 1e15f),
                        mote_clamp(impulse.y / mass, -1e15f, 1e15f)};
    put_pair(crowd, COLUMN_VX, row, mote_vec2_add(pair_at(crowd, COLUMN_VX, row), change));

    float seconds = mote_vec2_length(change) / knock_braking(&crowd->solver->desc);
    seconds += *float_at(crowd, COLUMN_REELING, row);
    put_float(crowd, COLUMN_REELING, row, MIN(seconds, LONGEST_REEL));
    float_mode_leave(host_mode);
    return true;
}
