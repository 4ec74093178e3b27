// The flow-field planner: keeps each group's headings up to date with its goals, the terrain and
// the congestion.
#pragma once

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

    route_phase phase;
    int group;
    int free_cells; // when the rebuild began
    wavefront front;
    int32_t *owners; // by cell: 1 + the goal that it lies in, or 0
    int cursor;      // of the search

    int flood_head, flood_tail; // in the wave's entries, which are idle meanwhile
    int nearest_cell;
    float nearest_gap;
} planner;

// Distances start from this far inside a goal's edge, so that its outer cells slope toward it.
#define GOAL_DEPTH 1.5f // cells

// Distances in regions with no way to a goal start from here.
#define ISLAND_DISTANCE (1 << 30)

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
void mote_planner_work(planner *plan, int64_t budget);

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
