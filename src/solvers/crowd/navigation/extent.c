// On a large map, a group's routes cover only the box around its agents and its goals, with a
// margin. The margin doubles whenever a better way might lie beyond it.
#include "base/threads/parallel.h"
#include "solvers/crowd/navigation/route.h"

#define MAX_SLICES 32
#define SLICE_AGENTS 4096 // at least

#define CHECK_STEPS 16 // it takes this many to check every agent's way

static cell_box goal_box(const planner *plan, int group) {
    cell_box box = {0, 0, 0, 0};
    for (const target *goal = plan->targets; goal < plan->targets + plan->target_count; goal++)
        if (groups_of(plan, goal->group) >> group & 1)
            box = box_union(box, cells_near(plan->map, goal));
    return box;
}

route_extent mote_planner_extent(const planner *plan, int group) {
    const nav_grid *map = plan->map;
    if (!is_large(map))
        return whole_extent(map);

    route_extent extent = {.goals = goal_box(plan, group), .margin = plan->margins[group]};
    if (is_empty(extent.goals))
        return extent;

    cell_box box = box_union(extent.goals, plan->agent_boxes[group]);
    extent.area = grow_box(box, extent.margin, map->width, map->height);
    extent.area.left -= extent.area.left % MAX_LANES;
    extent.area.right = MIN(ROUND_UP(extent.area.right, MAX_LANES), map->width);
    return extent;
}

static void widen(planner *plan, int group, int margin) {
    margin = MIN(margin, MOTE_MAP_MAX_SIDE);
    if (margin > plan->margins[group]) {
        plan->margins[group] = margin;
        plan->stale |= 1u << group;
    }
}

bool mote_planner_cover_map(planner *plan) {
    bool has_grown = false;
    for (int group = 0; is_large(plan->map) && group < plan->map->group_count; group++) {
        has_grown |= plan->margins[group] < MOTE_MAP_MAX_SIDE;
        widen(plan, group, MOTE_MAP_MAX_SIDE);
    }
    return has_grown;
}

// The square of the shortest way to the goals that touches a side of the area: the straight line to
// their mirror image. `out` is to the side and back, and `along` is parallel to it.
static float detour_square(bool is_map_edge, int out, int along) {
    return is_map_edge ? INFINITY : (float)out * (float)out + (float)along * (float)along;
}

static bool may_be_shorter_outside(const planner *plan, int group, int column, int row) {
    const nav_grid *map = plan->map;
    cell_box area = plan->extents[group].area;
    cell_box goals = plan->extents[group].goals;
    int across = MAX(MAX(goals.left - column, column - goals.right), 0);
    int down = MAX(MAX(goals.top - row, row - goals.bottom), 0);
    float west = detour_square(area.left == 0, column + goals.left - 2 * area.left, down);
    float east =
        detour_square(area.right == map->width, 2 * area.right - column - goals.right, down);
    float north = detour_square(area.top == 0, row + goals.top - 2 * area.top, across);
    float south =
        detour_square(area.bottom == map->height, 2 * area.bottom - row - goals.bottom, across);

    // An agent in a wall has no way, and is about to be moved.
    int32_t distance = plan->distances[group][cell_index(map, column, row)];
    float length = distance == UNREACHED ? 0 : (float)(distance % ISLAND_DISTANCE) / CELL_LENGTH;
    return length * length > MIN(MIN(west, east), MIN(north, south));
}

typedef struct sightings {
    cell_box boxes[MOTE_CROWD_MAX_GROUPS];
    uint32_t doubtful; // a bit for each group
} sightings;

typedef struct watch_job {
    const planner *plan;
    const agent_columns *agents;
    int slice_rows;
    int turn; // the rows to check, of every CHECK_STEPS; below 0 for all
    sightings seen[MAX_SLICES];
} watch_job;

static void watch_slice(void *argument, int slice, int worker) {
    (void)worker;
    watch_job *job = argument;
    const planner *plan = job->plan;
    const nav_grid *map = plan->map;
    const agent_columns *agents = job->agents;
    sightings seen = {0};

    int end = MIN((slice + 1) * job->slice_rows, agents->count);
    for (int i = slice * job->slice_rows; i < end; i++) {
        mote_vec2 at = {agents->x[i], agents->y[i]};
        if (!is_on_map(map, at) || (agents->order && agents->order[i]))
            continue;

        int group = group_of(agents, i, map->group_count);
        int column = (int)(at.x * map->per_cell);
        int row = (int)(at.y * map->per_cell);
        cell_box cell = {column, row, column + 1, row + 1};
        if (!box_contains(seen.boxes[group], cell))
            seen.boxes[group] = box_union(seen.boxes[group], cell);

        if ((job->turn < 0 || i % CHECK_STEPS == job->turn) &&
            box_contains(plan->extents[group].area, cell))
            seen.doubtful |= (uint32_t)may_be_shorter_outside(plan, group, column, row) << group;
    }
    job->seen[slice] = seen;
}

uint32_t mote_planner_watch(planner *plan, const agent_columns *agents, uint32_t step,
                            bool checks_all) {
    if (!is_large(plan->map))
        return 0;

    int slices = MIN(1 + agents->count / SLICE_AGENTS, MAX_SLICES);
    watch_job job = {.plan = plan,
                     .agents = agents,
                     .slice_rows = DIVIDE_UP(agents->count, slices),
                     .turn = checks_all ? -1 : (int)(step % CHECK_STEPS)};
    mote_parallel_for(plan->context, slices, watch_slice, &job);

    uint32_t stranded = 0;
    for (int group = 0; group < plan->map->group_count; group++) {
        cell_box box = {0, 0, 0, 0};
        bool is_doubtful = false;
        for (int i = 0; i < slices; i++) {
            box = box_union(box, job.seen[i].boxes[group]);
            is_doubtful |= job.seen[i].doubtful >> group & 1;
        }

        const route_extent *extent = &plan->extents[group];
        plan->agent_boxes[group] = box;
        bool is_stranded = !is_empty(extent->area) && !box_contains(extent->area, box);
        stranded |= (uint32_t)is_stranded << group;

        // After the first step, so that agents who keep appearing far away cause few rebuilds.
        if (is_doubtful || (is_stranded && !checks_all))
            widen(plan, group, 2 * extent->margin);
    }

    plan->stale |= stranded;
    return stranded;
}
