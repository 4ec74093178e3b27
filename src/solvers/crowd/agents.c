// Adds, changes and removes a crowd's agents.
#include "base/simd/float_mode.h"
#include "sim/sim.h"
#include "solvers/crowd/crowd.h"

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

static bool check_radius(const nav_grid *map, const mote_agent_desc *agent, mote_error *error) {
    float most = widest_radius(map, agent->group, agent->mass);
    if (!(agent->radius >= 0 && agent->radius <= MOTE_MAP_MAX_SIDE * map->cell))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "radius is %g, but must be from 0 to %g",
                    agent->radius, MOTE_MAP_MAX_SIDE * map->cell);
    return agent->radius <= most ||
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

// A scene gives each agent a speed, where a crowd that stands alone has one for each group.
static void write_row(mote_crowd *crowd, int row, const mote_agent_desc *agent) {
    crowd_solver *solver = crowd->solver;
    bool has_usual_speed = !crowd->sim && agent->speed == solver->speeds[agent->group];
    bool has_usual_radius = agent->radius == solver->radii[agent->group];
    put_pair(crowd, COLUMN_X, row, agent->position);
    put_pair(crowd, COLUMN_VX, row, agent->velocity);
    put_float(crowd, COLUMN_MASS, row, agent->mass);
    put_word(crowd, COLUMN_GROUP, row, (uint32_t)agent->group);
    put_word(crowd, COLUMN_TEAM, row, (uint32_t)agent->team);
    put_float(crowd, COLUMN_OWN_SPEED, row, has_usual_speed ? MOTE_GROUP_SPEED : agent->speed);
    put_float(crowd, COLUMN_OWN_RADIUS, row, has_usual_radius ? 0 : agent->radius);
    mote_crowd_resolve(crowd, row, row + 1);

    crowd->is_edited = true;
    solver->has_obstacles |= agent->mass >= MOTE_IMMOVABLE;
    crowd->index.largest_radius = MAX(crowd->index.largest_radius, crowd->view.radii[row]);

    agent_columns agents = mote_crowd_columns(crowd);
    agents.count = row + 1;
    mote_crowd_solver_admit(solver, &agents, row);
    crowd->view.relocated = solver->relocated;
    if (crowd->sim)
        crowd->system->points.relocated = solver->relocated;
}

mote_agent mote_crowd_add(mote_crowd *crowd, const mote_agent_desc *desc, mote_error *error) {
    mote_agent_desc agent;
    if (!check_not_null(crowd, "crowd", error) || !read_agent(crowd, desc, &agent, error))
        return 0;

    int row = crowd->view.count;
    if (row == crowd->solver->desc.capacity && !(crowd->sim && crowd->system->system->may_grow))
        return FAIL(error, MOTE_ERROR_LIMIT, "the crowd is at its capacity of %d agents%s", row,
                    crowd->sim ? "; give its system a larger `capacity`" : "");

    if (!crowd->sim)
        mote_crowd_start_row(crowd, crowd->view.count++, ++crowd->last);
    else if (mote_crowd_spawn(crowd, &agent, error))
        agent.position = pair_at(crowd, COLUMN_X, row);
    else
        return 0;

    write_row(crowd, row, &agent);
    mote_crowd_list(crowd, row);
    return crowd->handles[row];
}

bool mote_crowd_remove(mote_crowd *crowd, mote_agent agent) {
    int row = mote_crowd_index(crowd, agent);
    if (row < 0)
        return false;

    int last = --crowd->view.count;
    mote_crowd_unlist(crowd, row);
    mote_crowd_vacate_row(crowd, row);
    if (row != last) {
        mote_crowd_move_row(crowd, last, row);
        mote_crowd_relist(crowd, last, row);
    }

    if (crowd->sim)
        mote_remove_row(crowd->sim, crowd->system, row);
    return true;
}

bool mote_crowd_get(const mote_crowd *crowd, mote_agent agent, mote_agent_desc *desc) {
    int row = mote_crowd_index(crowd, agent);
    mote_agent_desc whole = default_agent;
    if (row < 0 || !desc || !mote_read_desc(&whole, desc, NULL))
        return false;

    whole.position = pair_at(crowd, COLUMN_X, row);
    whole.velocity = pair_at(crowd, COLUMN_VX, row);
    whole.speed = *float_at(crowd, crowd->sim ? COLUMN_OWN_SPEED : COLUMN_SPEED, row);
    whole.mass = *float_at(crowd, COLUMN_MASS, row);
    whole.group = group_at(crowd, row);
    whole.radius = mote_clamp(*float_at(crowd, COLUMN_OWN_RADIUS, row), 0,
                              widest_radius(&crowd->solver->map, whole.group, whole.mass));
    whole.team = team_at(crowd, row);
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
    if (before.x != crowd->view.x[row] || before.y != crowd->view.y[row]) {
        mote_crowd_unlist(crowd, row);
        mote_crowd_list(crowd, row);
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

    // A system that has this column notices the change of velocity by itself.
    float knockback = *float_at(crowd, COLUMN_KNOCKBACK, row) + mote_vec2_length(change);
    if (!is_borrowed(crowd, COLUMN_KNOCKBACK))
        put_float(crowd, COLUMN_KNOCKBACK, row, knockback);
    crowd->is_edited = true;
    float_mode_leave(host_mode);
    return true;
}
