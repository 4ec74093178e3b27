// Checks the descriptors of a crowd and of its goals.
#include "base/error.h"
#include "solvers/crowd/solver.h"

#define MAX_RADIUS 16 // cells

static bool check_range(const char *name, double value, double low, double high,
                        mote_error *error) {
    if (value >= low && value <= high)
        return true;
    return FAIL(error, MOTE_ERROR_ARGUMENT, "%s is %.9g, but must be from %.9g to %.9g", name,
                value, low, high);
}

static bool check_map(const mote_map *map, mote_error *error) {
    if (!check_range("the map's width", map->width, 1, MOTE_MAP_MAX_SIDE, error) ||
        !check_range("the map's height", map->height, 1, MOTE_MAP_MAX_SIDE, error))
        return false;

    for (int i = 0; map->costs && i < map->width * map->height; i++)
        if (!is_cost(map->costs[i]))
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "the cost at column %d, row %d is %g, but must be 0 for a wall, or from 1 "
                        "to %d",
                        i % map->width, i / map->width, map->costs[i], MOTE_MAP_MAX_COST);
    return true;
}

static bool check_group(mote_crowd_group group, float cell, mote_error *error) {
    return check_range("speed", group.speed, 0, 1e6, error) &&
           check_range("radius", group.radius, 0, MAX_RADIUS * cell, error);
}

static bool check_groups(const mote_crowd_desc *desc, mote_error *error) {
    if (!desc->groups && desc->group_count != 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "group_count is %d, but groups is NULL",
                    desc->group_count);
    if (!desc->groups)
        return check_group((mote_crowd_group){desc->speed, desc->radius}, desc->cell, error);

    if (!check_range("group_count", desc->group_count, 1, MOTE_CROWD_MAX_GROUPS, error))
        return false;
    for (int i = 0; i < desc->group_count; i++)
        if (!check_group(desc->groups[i], desc->cell, error))
            return false;
    return true;
}

static bool check_density(const mote_crowd_desc *desc, mote_error *error) {
    if (!(desc->max_density > 0 && desc->max_density <= 1e12f))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "max_density is %g, but must be above 0 and finite",
                    desc->max_density);

    if (desc->max_density * desc->cell * desc->cell < MIN_AGENTS_PER_CELL)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "at a max_density of %g one agent covers more than %g cells of %g m; use "
                    "larger cells",
                    desc->max_density, 1 / MIN_AGENTS_PER_CELL, desc->cell);
    return true;
}

bool mote_crowd_check(const mote_crowd_desc *desc, mote_error *error) {
    return check_map(&desc->map, error) && check_range("cell", desc->cell, 1e-3, 1e4, error) &&
           check_range("capacity", desc->capacity, 0, MAX_AGENTS, error) &&
           check_groups(desc, error) && check_density(desc, error) &&
           check_range("acceleration", desc->acceleration, 0, 1e9, error) &&
           check_range("congestion", desc->congestion, 0, MAX_CONGESTION, error) &&
           check_range("anticipation", desc->anticipation, 0, 10, error) &&
           check_range("route_memory", (double)desc->route_memory, 0, 1 << 30, error) &&
           check_range("attribute_count", desc->attribute_count, 0, MOTE_CROWD_MAX_ATTRIBUTES,
                       error) &&
           check_range("route_budget", desc->route_budget, 1, INT32_MAX, error) &&
           check_range("iterations", desc->iterations, 1, 1000, error);
}

bool mote_goal_check(const mote_goal *goal, const mote_crowd_desc *desc, mote_error *error) {
    float width = (float)desc->map.width * desc->cell;
    float height = (float)desc->map.height * desc->cell;
    mote_vec2 at = goal->position;
    if (!(at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the goal at (%g, %g) is outside the map, which runs from (0, 0) to (%g, %g)",
                    at.x, at.y, width, height);

    int last_group = MAX(desc->group_count, 1) - 1;
    return check_range("the goal's radius", goal->radius, 0, 1e9, error) &&
           check_range("the goal's width", goal->extent.x, 0, 1e9, error) &&
           check_range("the goal's height", goal->extent.y, 0, 1e9, error) &&
           check_range("the goal's group", goal->group, MOTE_ALL_GROUPS, last_group, error);
}
