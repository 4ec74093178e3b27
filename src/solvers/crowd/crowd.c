// Creates the public crowd, sets its goals and terrain, and steps it.
#include "solvers/crowd/crowd.h"

#include "base/error.h"
#include "base/simd/float_mode.h"

static void *if_varied(const mote_crowd *crowd, crowd_column column) {
    return is_varied(crowd, column) ? crowd->columns[column] : NULL;
}

agent_columns mote_crowd_columns(const mote_crowd *crowd) {
    void *const *columns = crowd->columns;
    bool has_speeds = is_varied(crowd, COLUMN_OWN_SPEED);
    bool has_radii = is_varied(crowd, COLUMN_OWN_RADIUS);
    return (agent_columns){.count = crowd->view.count,
                           .x = columns[COLUMN_X],
                           .y = columns[COLUMN_Y],
                           .vx = columns[COLUMN_VX],
                           .vy = columns[COLUMN_VY],
                           .arrived = columns[COLUMN_ARRIVED],
                           .speed = has_speeds ? columns[COLUMN_SPEED] : NULL,
                           .mass = if_varied(crowd, COLUMN_MASS),
                           .group =
                               crowd->solver->map.group_count > 1 ? columns[COLUMN_GROUP] : NULL,
                           .radius = has_radii ? columns[COLUMN_RADIUS] : NULL,
                           .knockback = if_varied(crowd, COLUMN_KNOCKBACK),
                           .order = if_varied(crowd, COLUMN_ORDER),
                           .wish_x = crowd->orders.wish_x,
                           .wish_y = crowd->orders.wish_y,
                           .remaining = crowd->orders.remaining};
}

void mote_crowd_update_view(mote_crowd *crowd) {
    mote_crowd_view *view = &crowd->view;
    view->agents = crowd->handles;
    view->x = crowd->columns[COLUMN_X];
    view->y = crowd->columns[COLUMN_Y];
    view->vx = crowd->columns[COLUMN_VX];
    view->vy = crowd->columns[COLUMN_VY];
    view->groups = crowd->columns[COLUMN_GROUP];
    view->radii = crowd->columns[COLUMN_RADIUS];
    view->teams = crowd->columns[COLUMN_TEAM];
    view->group_count = crowd->solver->map.group_count;
    view->arrivals = crowd->arrivals;
    view->arrival_stride = sizeof(mote_arrival);
    view->relocated = crowd->solver->relocated;
    view->planning = is_planning(&crowd->solver->plan) || crowd->orders.is_planning;

    view->attributes = crowd->attributes;
    for (int i = COLUMN_ATTRIBUTES; i < crowd->column_count; i++)
        crowd->attributes[i - COLUMN_ATTRIBUTES] = crowd->columns[i];
}

mote_crowd *mote_crowd_new(const mote_context *context, const mote_crowd_desc *desc,
                           mote_error *error) {
    crowd_solver *solver = mote_crowd_solver_create(context, desc, error);
    if (!solver)
        return NULL;

    mote_crowd *crowd = NEW(&solver->memory, mote_crowd);
    if (!crowd) {
        (void)FAIL_MEMORY(error);
        mote_crowd_solver_destroy(solver);
        return NULL;
    }

    crowd->solver = solver;
    crowd->row_memory.context = context;
    crowd->usual[COLUMN_MASS] = bits_of_float(1);
    crowd->usual[COLUMN_OWN_SPEED] = bits_of_float(MOTE_GROUP_SPEED);
    crowd->usual[COLUMN_RADIUS] = bits_of_float(solver->radii[0]);
    crowd->usual[COLUMN_SPEED] = bits_of_float(solver->speeds[0]);
    crowd->column_count = COLUMN_ATTRIBUTES + desc->attribute_count;

    // The solver and the host write some columns directly.
    for (int i = 0; i < crowd->column_count; i++)
        crowd->varied |= (uint64_t)(i <= COLUMN_ARRIVED || i >= COLUMN_ATTRIBUTES) << i;
    return crowd;
}

void mote_crowd_release(mote_crowd *crowd) {
    if (!crowd)
        return;

    mote_arena_release(&crowd->row_memory);
    mote_crowd_solver_destroy(crowd->solver);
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

    mote_crowd *crowd = mote_crowd_new(context, &full, error);
    if (crowd && mote_crowd_open(crowd, error))
        return crowd;

    mote_crowd_release(crowd);
    return NULL;
}

void mote_crowd_destroy(mote_crowd *crowd) {
    if (crowd && !crowd->sim)
        mote_crowd_release(crowd);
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

    crowd->is_edited = crowd->has_goals = true;
    if (has_new_exit)
        open_exits(crowd);
    mote_crowd_update_view(crowd);
    return true;
}

void mote_crowd_outdate_routes(mote_crowd *crowd) {
    mark_all_stale(&crowd->solver->plan);
    crowd->orders.search.wanted.is_stale = true;
    route_cache *cache = crowd->orders.cache;
    for (int i = 0; cache && i < cache->count; i++)
        cache->routes[i].is_stale = true;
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

    crowd->is_edited = true;
    mote_crowd_outdate_routes(crowd);
    mote_crowd_update_view(crowd);
    return true;
}

void mote_crowd_plan(mote_crowd *crowd) {
    if (!crowd)
        return;

    float_mode host_mode = float_mode_enter();
    mote_planner_cover_map(&crowd->solver->plan);
    mote_planner_work(&crowd->solver->plan, INT64_MAX);
    crowd->orders.credit = INT32_MAX;
    agent_columns agents = mote_crowd_columns(crowd);
    if (agents.order)
        mote_guide_agents(crowd, &agents, 0);
    crowd->orders.credit = 0;
    float_mode_leave(host_mode);
    mote_crowd_update_view(crowd);
}

void mote_crowd_move(mote_crowd *crowd, const agent_columns *agents, float seconds) {
    crowd_solver *solver = crowd->solver;

    // Work that overdraws the budget delays the next.
    int32_t *credit = &crowd->orders.credit;
    *credit = solver->started ? *credit + solver->desc.route_budget : INT32_MAX;
    mote_crowd_solver_step(solver, agents, seconds);
    *credit = MIN(*credit, 0);

    // Those who carried out an order are listed already.
    for (int i = 0; crowd->handles && i < solver->arrival_count; i++)
        list_arrival(crowd, solver->arrivals[i], agents->arrived[solver->arrivals[i]] - 1);
}

bool mote_crowd_step(mote_crowd *crowd, float seconds, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error))
        return false;
    if (crowd->sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this crowd moves with its sim, so step the sim");
    if (!(seconds >= 1e-6f && seconds <= 1))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a step is %g s, but must be from 1e-06 to 1",
                    seconds);

    crowd->index.is_built = false;
    crowd->view.arrival_count = 0;
    mote_crowd_sort(crowd);
    agent_columns agents = mote_crowd_columns(crowd);
    mote_crowd_move(crowd, &agents, seconds);

    for (int i = 0; i < crowd->view.arrival_count; i++)
        if (has_left(crowd->solver, crowd->arrivals[i].goal + 1))
            mote_crowd_remove(crowd, crowd->arrivals[i].agent);
    mote_crowd_update_view(crowd);
    return true;
}
