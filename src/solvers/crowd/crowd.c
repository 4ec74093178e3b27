// The public crowd: owns the agents' columns, and names rows by stable handles.
#include "solvers/crowd/crowd.h"

#include "base/error.h"
#include "base/simd/float_mode.h"
#include "base/threads/parallel.h"

static agent_columns columns_of(const mote_crowd *crowd) {
    void *const *columns = crowd->columns;
    return (agent_columns){.count = crowd->view.count,
                           .x = columns[COLUMN_X],
                           .y = columns[COLUMN_Y],
                           .vx = columns[COLUMN_VX],
                           .vy = columns[COLUMN_VY],
                           .arrived = columns[COLUMN_ARRIVED],
                           .speed = crowd->has_speeds ? columns[COLUMN_SPEED] : NULL,
                           .mass = crowd->has_masses ? columns[COLUMN_MASS] : NULL,
                           .group =
                               crowd->solver->map.group_count > 1 ? columns[COLUMN_GROUP] : NULL};
}

static float *float_at(const mote_crowd *crowd, crowd_column column, int row) {
    return (float *)crowd->columns[column] + row;
}

static int32_t *int_at(const mote_crowd *crowd, crowd_column column, int row) {
    return (int32_t *)crowd->columns[column] + row;
}

static void update_view(mote_crowd *crowd) {
    mote_crowd_view *view = &crowd->view;
    view->agents = crowd->handles;
    view->x = crowd->columns[COLUMN_X];
    view->y = crowd->columns[COLUMN_Y];
    view->vx = crowd->columns[COLUMN_VX];
    view->vy = crowd->columns[COLUMN_VY];
    view->groups = crowd->columns[COLUMN_GROUP];
    view->arrivals = crowd->arrivals;
    view->arrival_stride = sizeof(mote_arrival);
    view->relocated = crowd->solver->relocated;
    view->planning = is_planning(&crowd->solver->plan);
}

static mote_crowd *new_crowd(crowd_solver *solver) {
    arena *memory = &solver->memory;
    int rows = ROUND_UP(solver->desc.capacity, MAX_LANES);
    mote_crowd *crowd = NEW(memory, mote_crowd);
    if (!crowd)
        return NULL;

    crowd->solver = solver;
    crowd->free_slot = -1;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (!(crowd->columns[i] = NEW_ARRAY(memory, uint32_t, rows)))
            return NULL;

    bool ok = (crowd->spare_column = NEW_ARRAY(memory, uint32_t, rows)) &&
              (crowd->handles = NEW_ARRAY(memory, mote_agent, rows)) &&
              (crowd->spare_handles = NEW_ARRAY(memory, mote_agent, rows)) &&
              (crowd->arrivals = NEW_ARRAY(memory, mote_arrival, rows)) &&
              (crowd->slots = NEW_ARRAY(memory, agent_slot, rows));
    return ok ? crowd : NULL;
}

static bool check_not_null(const void *pointer, const char *name, mote_error *error) {
    return pointer || FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", name);
}

static const mote_crowd_desc default_desc = {
    .size = sizeof(mote_crowd_desc),
    .map = {128, 128, NULL},
    .cell = 1,
    .capacity = 65536,
    .speed = 4,
    .radius = 0.2f,
    .max_density = 2.5f,
    .route_budget = 32768,
    .iterations = 4,
};

void mote_crowd_desc_init(mote_crowd_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

mote_crowd *mote_crowd_create(mote_context *context, const mote_crowd_desc *desc,
                              mote_error *error) {
    mote_crowd_desc full = default_desc;
    if (!check_not_null(context, "context", error) || !mote_read_desc(&full, desc, error))
        return NULL;

    crowd_solver *solver = mote_crowd_solver_create(context, &full, error);
    if (!solver)
        return NULL;

    mote_crowd *crowd = new_crowd(solver);
    if (!crowd) {
        (void)FAIL_MEMORY(error);
        mote_crowd_solver_destroy(solver);
        return NULL;
    }
    update_view(crowd);
    return crowd;
}

void mote_crowd_destroy(mote_crowd *crowd) {
    if (crowd)
        mote_crowd_solver_destroy(crowd->solver);
}

const mote_crowd_view *mote_crowd_look(const mote_crowd *crowd) {
    return crowd ? &crowd->view : NULL;
}

static const mote_goal default_goal = {
    .size = sizeof(mote_goal), .radius = 1, .group = MOTE_ALL_GROUPS};

void mote_goal_init(mote_goal *goal, size_t size) {
    write_desc(goal, size, &default_goal);
}

// Goals may be of another release's struct size, so the first one's size is the stride.
static bool read_goal(const mote_goal *goals, int index, mote_goal *goal, mote_error *error) {
    *goal = default_goal;
    return mote_read_desc(goal, (const char *)goals + index * goals->size, error);
}

// Agents leave on arrival, so those who wait at a goal that has become an exit must arrive again.
static void open_exits(mote_crowd *crowd) {
    int32_t *arrived = crowd->columns[COLUMN_ARRIVED];
    for (int row = 0; row < crowd->view.count; row++)
        if (has_left(crowd->solver, arrived[row]))
            arrived[row] = 0;
}

bool mote_crowd_set_goals(mote_crowd *crowd, const mote_goal *goals, int count, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error) ||
        (count > 0 && !check_not_null(goals, "list of goals", error)))
        return false;
    if (count < 0 || count > MOTE_CROWD_MAX_GOALS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there are %d goals, but may be from 0 to %d",
                    count, MOTE_CROWD_MAX_GOALS);

    mote_goal goal;
    for (int i = 0; i < count; i++)
        if (!read_goal(goals, i, &goal, error) ||
            !mote_goal_check(&goal, &crowd->solver->desc, error))
            return false;

    planner *plan = &crowd->solver->plan;
    bool has_new_exit = false;
    float_mode host_mode = float_mode_enter();
    mote_planner_set_goal_count(plan, count);
    for (int i = 0; i < count && read_goal(goals, i, &goal, NULL); i++) {
        has_new_exit |= goal.exit && !plan->targets[i].exit;
        mote_planner_set_goal(plan, i, &goal);
    }
    float_mode_leave(host_mode);

    if (has_new_exit)
        open_exits(crowd);
    update_view(crowd);
    return true;
}

bool mote_crowd_set_cost(mote_crowd *crowd, int column, int row, int width, int height, float cost,
                         mote_error *error) {
    if (!check_not_null(crowd, "crowd", error))
        return false;

    nav_grid *map = &crowd->solver->map;
    if (column < 0 || row < 0 || width < 0 || height < 0 || width > map->width - column ||
        height > map->height - row)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "%d x %d cells from column %d, row %d are not all on the map of %d x %d", width,
                    height, column, row, map->width, map->height);
    if (!is_cost(cost))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the cost is %g, but must be 0 for a wall, or from 1 to %d", cost,
                    MOTE_MAP_MAX_COST);

    float_mode host_mode = float_mode_enter();
    mote_nav_grid_set_cost(map, (cell_box){column, row, column + width, row + height}, cost);
    float_mode_leave(host_mode);

    mark_all_stale(&crowd->solver->plan);
    update_view(crowd);
    return true;
}

void mote_crowd_plan(mote_crowd *crowd) {
    if (!crowd)
        return;

    float_mode host_mode = float_mode_enter();
    mote_planner_work(&crowd->solver->plan, INT64_MAX);
    float_mode_leave(host_mode);
    update_view(crowd);
}

// Returns -1 if the agent has been removed.
static int row_of(const mote_crowd *crowd, mote_agent agent) {
    if (!crowd || slot_of(agent) >= (uint32_t)crowd->slot_count)
        return -1;
    agent_slot slot = crowd->slots[slot_of(agent)];
    return is_in_use(slot) && slot.generation == agent >> 32 ? slot.row : -1;
}

static bool find_row(const mote_crowd *crowd, mote_agent agent, int *row, mote_error *error) {
    *row = row_of(crowd, agent);
    return check_not_null(crowd, "crowd", error) &&
           (*row >= 0 || FAIL(error, MOTE_ERROR_ARGUMENT, "the agent is not in the crowd"));
}

static bool is_finite(mote_vec2 v, const char *name, mote_error *error) {
    return (isfinite(v.x) && isfinite(v.y)) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "the %s (%g, %g) is not finite", name, v.x, v.y);
}

static const mote_agent_desc default_agent = {
    .size = sizeof(mote_agent_desc), .speed = MOTE_GROUP_SPEED, .mass = 1};

void mote_agent_desc_init(mote_agent_desc *desc, size_t size) {
    write_desc(desc, size, &default_agent);
}

static bool read_agent(const mote_crowd *crowd, const mote_agent_desc *desc, mote_agent_desc *agent,
                       mote_error *error) {
    *agent = default_agent;
    if (!mote_read_desc(agent, desc, error) || !is_finite(agent->position, "position", error) ||
        !is_finite(agent->velocity, "velocity", error))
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
    return true;
}

static void write_row(mote_crowd *crowd, int row, const mote_agent_desc *agent) {
    float usual = crowd->solver->speeds[agent->group];
    float speed = agent->speed == MOTE_GROUP_SPEED ? usual : agent->speed;
    crowd->has_speeds |= speed != usual;
    crowd->has_masses |= agent->mass != 1;

    *float_at(crowd, COLUMN_X, row) = agent->position.x;
    *float_at(crowd, COLUMN_Y, row) = agent->position.y;
    *float_at(crowd, COLUMN_VX, row) = agent->velocity.x;
    *float_at(crowd, COLUMN_VY, row) = agent->velocity.y;
    *float_at(crowd, COLUMN_SPEED, row) = speed;
    *float_at(crowd, COLUMN_MASS, row) = agent->mass;
    *int_at(crowd, COLUMN_GROUP, row) = agent->group;

    agent_columns agents = columns_of(crowd);
    agents.count = row + 1;
    mote_crowd_solver_admit(crowd->solver, &agents, row);
    crowd->view.relocated = crowd->solver->relocated;
    crowd->binned = false;
}

mote_agent mote_crowd_add(mote_crowd *crowd, const mote_agent_desc *desc, mote_error *error) {
    mote_agent_desc agent;
    if (!check_not_null(crowd, "crowd", error) || !read_agent(crowd, desc, &agent, error))
        return 0;
    if (crowd->view.count == crowd->solver->desc.capacity)
        return FAIL(error, MOTE_ERROR_LIMIT, "the crowd is at its capacity of %d agents",
                    crowd->view.count);

    int number = crowd->free_slot;
    if (number >= 0)
        crowd->free_slot = crowd->slots[number].row;
    else
        number = crowd->slot_count++;

    agent_slot *slot = &crowd->slots[number];
    slot->row = crowd->view.count++;
    slot->generation++;

    *int_at(crowd, COLUMN_ARRIVED, slot->row) = 0;
    write_row(crowd, slot->row, &agent);
    return crowd->handles[slot->row] = (mote_agent)slot->generation << 32 | (uint32_t)number;
}

bool mote_crowd_remove(mote_crowd *crowd, mote_agent agent) {
    int row = row_of(crowd, agent);
    if (row < 0)
        return false;

    int last = --crowd->view.count;
    for (int i = 0; i < COLUMN_COUNT; i++)
        memmove(int_at(crowd, i, row), int_at(crowd, i, last), sizeof(int32_t));
    crowd->handles[row] = crowd->handles[last];
    crowd->slots[slot_of(crowd->handles[row])].row = row;

    agent_slot *slot = &crowd->slots[slot_of(agent)];
    slot->generation++;
    slot->row = crowd->free_slot;
    crowd->free_slot = (int)slot_of(agent);
    return true;
}

bool mote_crowd_get(const mote_crowd *crowd, mote_agent agent, mote_agent_desc *desc) {
    int row = row_of(crowd, agent);
    mote_agent_desc checked = default_agent;
    if (row < 0 || !desc || !mote_read_desc(&checked, desc, NULL))
        return false;

    mote_agent_desc whole = {sizeof whole,
                             {crowd->view.x[row], crowd->view.y[row]},
                             {crowd->view.vx[row], crowd->view.vy[row]},
                             *float_at(crowd, COLUMN_SPEED, row),
                             *float_at(crowd, COLUMN_MASS, row),
                             crowd->view.groups[row]};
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

    write_row(crowd, row, &full);
    return true;
}

bool mote_crowd_push(mote_crowd *crowd, mote_agent agent, mote_vec2 impulse, mote_error *error) {
    int row;
    if (!find_row(crowd, agent, &row, error) || !is_finite(impulse, "impulse", error))
        return false;

    float_mode host_mode = float_mode_enter();
    float mass = *float_at(crowd, COLUMN_MASS, row);
    float *vx = float_at(crowd, COLUMN_VX, row);
    float *vy = float_at(crowd, COLUMN_VY, row);
    *vx = mote_clamp(*vx + impulse.x / mass, -1e30f, 1e30f);
    *vy = mote_clamp(*vy + impulse.y / mass, -1e30f, 1e30f);
    float_mode_leave(host_mode);
    return true;
}

typedef struct reorder_job {
    mote_crowd *crowd;
    const int32_t *order;
    const uint32_t *column; // NULL for the handles
} reorder_job;

static void reorder_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const reorder_job *job = argument;
    mote_crowd *crowd = job->crowd;
    int end = MIN((chunk + 1) * CHUNK_AGENTS, crowd->view.count);

    for (int row = chunk * CHUNK_AGENTS; job->column && row < end; row++)
        memcpy((uint32_t *)crowd->spare_column + row, job->column + job->order[row], 4);

    for (int row = chunk * CHUNK_AGENTS; !job->column && row < end; row++) {
        mote_agent agent = crowd->handles[job->order[row]];
        crowd->spare_handles[row] = agent;
        crowd->slots[slot_of(agent)].row = row;
    }
}

static void reorder(mote_crowd *crowd, const int32_t *order) {
    int chunks = DIVIDE_UP(crowd->view.count, CHUNK_AGENTS);
    reorder_job job = {crowd, order, NULL};
    mote_parallel_for(crowd->solver->context, chunks, reorder_chunk, &job);

    mote_agent *old_handles = crowd->handles;
    crowd->handles = crowd->spare_handles;
    crowd->spare_handles = old_handles;

    for (int i = 0; i < COLUMN_COUNT; i++) {
        void *old = crowd->columns[i];
        job.column = old;
        mote_parallel_for(crowd->solver->context, chunks, reorder_chunk, &job);
        crowd->columns[i] = crowd->spare_column;
        crowd->spare_column = old;
    }
}

static void report_arrivals(mote_crowd *crowd) {
    const crowd_solver *solver = crowd->solver;
    crowd->view.arrival_count = solver->arrival_count;
    for (int i = 0; i < solver->arrival_count; i++) {
        int row = solver->arrivals[i];
        crowd->arrivals[i] =
            (mote_arrival){crowd->handles[row], *int_at(crowd, COLUMN_ARRIVED, row) - 1};
    }

    for (int i = 0; i < solver->arrival_count; i++)
        if (has_left(solver, crowd->arrivals[i].goal + 1))
            mote_crowd_remove(crowd, crowd->arrivals[i].agent);
}

bool mote_crowd_step(mote_crowd *crowd, float seconds, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error))
        return false;
    if (!(seconds >= 1e-6f && seconds <= 1))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a step is %g s, but must be from 1e-06 to 1",
                    seconds);

    agent_columns agents = columns_of(crowd);
    const int32_t *order = mote_crowd_solver_order(crowd->solver, &agents);
    if (order) {
        reorder(crowd, order);
        agents = columns_of(crowd);
    }

    mote_crowd_solver_step(crowd->solver, &agents, seconds);
    report_arrivals(crowd);
    update_view(crowd);
    crowd->binned = false;
    return true;
}
