// The flow-field planner: keeps each group's headings up to date with its goals, the terrain and
// the congestion.
#pragma once

#include "solvers/crowd/agents.h"
#include "solvers/crowd/navigation/eikonal.h"

#define NO_GROUP (-2)

// A goal in cells, laid out as two quads for vector code.
typedef struct target {
    float x, y, half_width, half_height;
    float radius;
    int32_t group;     // or MOTE_ALL_GROUPS; NO_GROUP for one that was removed
    uint32_t exit;     // a mask
    uint32_t reserved; // pads the quad
} target;

#define TARGET_FLOATS 8

typedef enum route_phase {
    ROUTE_IDLE,
    ROUTE_SPREAD, // the wavefront is spreading from the goals
    ROUTE_SEARCH, // looking for a free cell that the wavefront did not reach
    ROUTE_FLOOD,  // flood-filling that cell's region, to find its cell nearest to a goal
} route_phase;

// The part of the map that a group's routes cover. Outside it, its headings and distances are 0.
typedef struct route_extent {
    cell_box area;  // its left and right are multiples of MAX_LANES, or the map's edge
    cell_box goals; // the box around them
    int margin;     // in cells, around the goals and the agents
} route_extent;

#define LEAST_MARGIN 64

static inline route_extent whole_extent(const nav_grid *map) {
    return (route_extent){all_cells(map), all_cells(map), MOTE_MAP_MAX_SIDE};
}

// A region with no way to a goal, within the extent.
typedef struct island {
    int cell;     // its nearest to a goal; 0 for no island
    float gap;    // from there
    bool is_open; // it may go on outside the extent
} island;

// One group is rebuilt at a time, in grids of the planner's own, and then published whole.
typedef struct planner {
    const mote_context *context;
    nav_grid *map;
    target *targets; // MOTE_CROWD_MAX_GOALS of them
    int target_count;

    const float *mean_fill; // by node: 1 at the density limit
    float congestion;

    // Each has a bit for each group.
    uint32_t stale;
    uint32_t urgent;   // a goal jumped, came or went, so the old route leads somewhere else
    uint32_t occupied; // as far as is known

    // Rebuilds alternate between a favoured group and the one whose turn it is.
    int newest; // of the urgent groups
    int turn;
    bool is_favour;       // of the rebuild that began last
    bool was_interrupted; // a turn gives way to an urgent group only once

    int32_t *distances[MOTE_CROWD_MAX_GROUPS];
    route_extent extents[MOTE_CROWD_MAX_GROUPS];

    // For each group's next rebuild on a large map.
    int margins[MOTE_CROWD_MAX_GROUPS];
    cell_box agent_boxes[MOTE_CROWD_MAX_GROUPS];

    route_phase phase;
    int group;
    route_extent extent;
    int free_cells; // when the rebuild began; or if that is not known, too many
    wavefront front;
    int32_t *owners; // by cell: 1 + the goal that it lies in, or 0
    int cursor;      // of the search

    int flood_head, flood_tail; // in the wave's entries, which are idle meanwhile
    island flooded;
    island best_open; // which is routed last
} planner;

// Distances start from this far inside a goal's edge, so that its outer cells slope toward it.
#define GOAL_DEPTH 1.5f // cells

// Distances in regions with no way to a goal start from here.
#define ISLAND_DISTANCE (1 << 30)

// Or from here, if a way outside the extent may lead to a better region. No detour is this long.
#define DOUBTFUL_DISTANCE (ISLAND_DISTANCE + 3 * MOTE_MAP_MAX_SIDE * CELL_LENGTH)

bool mote_planner_init(planner *plan, nav_grid *map, const float *mean_fill, arena *memory);

// The goals have been checked.
void mote_planner_set_goal(planner *plan, int index, const mote_goal *goal);
void mote_planner_set_goal_count(planner *plan, int count);

// A goal's `group`, as a bit for each.
static inline uint32_t groups_of(const planner *plan, int group) {
    if (group == MOTE_ALL_GROUPS)
        return UINT32_MAX >> (32 - plan->map->group_count);
    return group == NO_GROUP ? 0 : 1u << group;
}

static inline void mark_all_stale(planner *plan) {
    plan->stale = groups_of(plan, MOTE_ALL_GROUPS);
}

static inline bool is_planning(const planner *plan) {
    return plan->stale || plan->phase != ROUTE_IDLE;
}

// Works on stale routes for about `budget` cells.
MOTE_PRIVATE_API void mote_planner_work(planner *plan, int64_t budget);

// Sets a group's extent, and clears its routes outside that.
void mote_planner_set_extent(planner *plan, int group, route_extent extent);

static inline cell_box cells_near(const nav_grid *map, const target *goal) {
    float across = goal->half_width + goal->radius;
    float down = goal->half_height + goal->radius;
    return (cell_box){(int)MAX(goal->x - across, 0), (int)MAX(goal->y - down, 0),
                      (int)MIN(goal->x + across + 1, (float)map->width),
                      (int)MIN(goal->y + down + 1, (float)map->height)};
}

// extent.c

// The extent that a group's routes should have now.
route_extent mote_planner_extent(const planner *plan, int group);

// Before each step's work: notes where the agents are, and makes routes stale that cover too
// little. It checks all agents' ways, or some of them by the `step`. Returns a bit for each group
// that has agents beyond its routes.
uint32_t mote_planner_watch(planner *plan, const agent_columns *agents, uint32_t step,
                            bool checks_all);

// From their next rebuilds on, all routes cover the whole map. Returns false if that was so
// already.
MOTE_PRIVATE_API bool mote_planner_cover_map(planner *plan);

// A heading in a byte: 1 to 125 for x / (|x| + |y|) from -1 to 1, and a bit for the sign of y.
enum {
    HEADING_UNKNOWN = 0,
    HEADING_STEPS = 62,
    HEADING_END = 127,
    HEADING_NORTHWARD = 128,
};

// A unit vector, or zero where the route ends.
static inline mote_vec2 decode_heading(uint8_t code) {
    float x = (float)(code % HEADING_NORTHWARD - 1 - HEADING_STEPS);
    float y = (HEADING_STEPS - fabsf(x)) * (code & HEADING_NORTHWARD ? -1.0f : 1.0f);
    return code == HEADING_END ? (mote_vec2){0, 0} : mote_vec2_normalize((mote_vec2){x, y});
}

// The sweeps over rows of the map that begin and end a rebuild.
typedef struct route_sweeps {
    void (*prepare)(const planner *plan, int row);
    void (*publish)(const planner *plan, int row);

    // For the route of an order: the headings of `count` cells of a row.
    void (*encode)(const wavefront *front, int first, int count, uint8_t *codes);
} route_sweeps;

LANES_DECLARE(const route_sweeps, mote_route_sweeps);
