// Crowds of agents that find their way over a map, respect walls and come to rest.
//
// A crowd moves in the x-y plane, in metres and seconds. A map's cell (column c, row r) covers
// [c, c + 1) x [r, r + 1), times its `cell`. docs/crowds.md explains the method.
#ifndef MOTE_CROWD_H
#define MOTE_CROWD_H

#include "mote/base.h"
#include "mote/math/vec2.h"

#define MOTE_MAP_MAX_SIDE 4096 // cells
#define MOTE_MAP_MAX_COST 64
#define MOTE_CROWD_MAX_GROUPS 32
#define MOTE_CROWD_MAX_GOALS 1024

// A view of a grid of terrain costs. 0 is a wall and 1 is open ground. On ground of cost 2 agents
// walk at half speed, and would rather go up to twice as far around it. Beyond the edge is wall.
typedef struct mote_map {
    int width, height;
    const float *costs; // row after row, each 0 or from 1 to MOTE_MAP_MAX_COST; NULL for all 1
} mote_map;

// The agents of a group share their size and their goals.
typedef struct mote_crowd_group {
    float speed;
    float radius; // one wider than a cell keeps out of the gaps that are too narrow for it
} mote_crowd_group;

typedef struct mote_crowd_desc {
    size_t size;
    mote_map map; // copied
    float cell;   // the side of a cell
    int capacity; // the most agents at one time

    float speed, radius;            // of the one group that there is if `groups` is NULL
    const mote_crowd_group *groups; // copied
    int group_count;

    float max_density;  // agents per square metre
    float acceleration; // the most that steering gives; 0 for enough to turn within a cell
    float congestion;   // the cost that routes add to a full cell, in multiples of its own; to 16
    bool pedestrians;   // agents slow down as density rises, by Weidmann's curve
    bool contacts;      // agents' discs push each other apart

    int route_budget; // the cells that a step may spend on rebuilding routes
    int iterations;   // of the pressure solve; more hold the limit more firmly
} mote_crowd_desc;

static inline mote_crowd_desc mote_crowd_defaults(void) {
    mote_crowd_desc desc = {sizeof desc,
                            {128, 128, NULL},
                            1,
                            65536,
                            4,
                            0.2f,
                            NULL,
                            0,
                            2.5f,
                            0,
                            0,
                            false,
                            false,
                            32768,
                            4};
    return desc;
}

typedef struct mote_crowd mote_crowd;

// Takes all the memory that the crowd will ever use.
MOTE_API mote_crowd *mote_crowd_create(mote_context *context, const mote_crowd_desc *desc,
                                       mote_error *error);
MOTE_API void mote_crowd_destroy(mote_crowd *crowd);

// Keep `seconds` the same from step to step, and at most 1.
MOTE_API bool mote_crowd_step(mote_crowd *crowd, float seconds, mote_error *error);

// Goals and terrain
//
// Each agent makes for the goal of its group that costs least to reach. Where there is no way to
// any, it goes to the nearest place that it can reach. After a change, agents follow the old routes
// until the new ones are ready, but walls hold at once.

#define MOTE_ALL_GROUPS (-1)

// All that lies within `radius` of a rectangle, with no wall between.
typedef struct mote_goal {
    size_t size;
    mote_vec2 position; // the rectangle's centre, which must be on the map
    mote_vec2 extent;   // its width and height; 0 by 0 makes the goal a disc
    float radius;
    int group; // that seeks it
    bool exit; // agents leave the crowd on arrival; if it is newly set, those there arrive again
} mote_goal;

static inline mote_goal mote_goal_defaults(void) {
    mote_goal goal = {sizeof goal, {0, 0}, {0, 0}, 1, MOTE_ALL_GROUPS, false};
    return goal;
}

// Replaces all goals. To move one, call this before every step.
MOTE_API bool mote_crowd_set_goals(mote_crowd *crowd, const mote_goal *goals, int count,
                                   mote_error *error);

// Gives a rectangle of cells a new cost. Agents that this walls in step out to the nearest free
// cell.
MOTE_API bool mote_crowd_set_cost(mote_crowd *crowd, int column, int row, int width, int height,
                                  float cost, mote_error *error);

// Brings all routes up to date now, whatever the budget. The first step does so too.
MOTE_API void mote_crowd_plan(mote_crowd *crowd);

// Agents

// Names one agent of one crowd for its life, and none after it. 0 is never an agent.
typedef uint64_t mote_agent;

#define MOTE_GROUP_SPEED (-1.0f)

typedef struct mote_agent_desc {
    size_t size;
    mote_vec2 position; // one in a wall or off the map moves to the nearest free cell
    mote_vec2 velocity;
    float speed; // or MOTE_GROUP_SPEED
    float mass;  // heavier agents yield less to pressure, contacts and pushes
    int group;
} mote_agent_desc;

static inline mote_agent_desc mote_agent_defaults(void) {
    mote_agent_desc desc = {sizeof desc, {0, 0}, {0, 0}, MOTE_GROUP_SPEED, 1, 0};
    return desc;
}

// Gives 0 on failure.
MOTE_API mote_agent mote_crowd_add(mote_crowd *crowd, const mote_agent_desc *desc,
                                   mote_error *error);

// These two are false if the agent has gone. `desc` comes from mote_agent_defaults.
MOTE_API bool mote_crowd_remove(mote_crowd *crowd, mote_agent agent);
MOTE_API bool mote_crowd_get(const mote_crowd *crowd, mote_agent agent, mote_agent_desc *desc);

MOTE_API bool mote_crowd_set(mote_crowd *crowd, mote_agent agent, const mote_agent_desc *desc,
                             mote_error *error);

// Knockback: adds impulse / mass to the velocity. For a force, push by force x seconds each step.
MOTE_API bool mote_crowd_push(mote_crowd *crowd, mote_agent agent, mote_vec2 impulse,
                              mote_error *error);

typedef struct mote_arrival {
    mote_agent agent; // already gone, if the goal is an exit
    int goal;         // its index in the last mote_crowd_set_goals
} mote_arrival;

// The crowd's own arrays, not copies. A step, an addition or a removal may change the order.
typedef struct mote_crowd_view {
    int count;
    const mote_agent *agents;
    const float *x, *y, *vx, *vy;
    const int32_t *groups;

    // Of the last step. An agent arrives again only after it has been a cell away from the goal.
    const mote_arrival *arrivals;
    int arrival_count;

    uint64_t relocated; // agents ever found in a wall or off the map, and moved
    bool planning;      // some routes are out of date
} mote_crowd_view;

// The view lasts as long as the crowd, and is always up to date.
MOTE_API const mote_crowd_view *mote_crowd_look(const mote_crowd *crowd);

// Queries
//
// The first query after agents have moved sorts them into bins. A NULL crowd or a non-finite
// point finds nothing.

// Counts the agents whose centres are within `radius`, and writes the first `capacity` of them.
MOTE_API int mote_crowd_within(mote_crowd *crowd, mote_vec2 centre, float radius, mote_agent *found,
                               int capacity);

// The agent whose centre is nearest, other than `except`; 0 if none is within `reach`, which may be
// INFINITY.
MOTE_API mote_agent mote_crowd_nearest(mote_crowd *crowd, mote_vec2 point, float reach,
                                       mote_agent except);

typedef struct mote_crowd_hit {
    mote_agent agent; // 0 for a wall
    mote_vec2 point;
    float distance;
} mote_crowd_hit;

// Whether a wall, or the disc of an agent other than `except`, lies between two points. If so,
// fills `hit` with the first, unless it is NULL.
MOTE_API bool mote_crowd_raycast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, mote_agent except,
                                 mote_crowd_hit *hit);

typedef struct mote_crowd_sample {
    float cost;        // 0 in a wall and off the map, where the rest is 0 too
    float density;     // agents per square metre, at the last step
    float pressure;    // the part of their drive that agents here give up to it, from 0 to 1
    float distance;    // to the group's goal, in metres times cost; INFINITY if there is no way
    mote_vec2 heading; // the way there: a unit vector, or zero at the end
} mote_crowd_sample;

// What the map and the fields hold at a point.
MOTE_API mote_crowd_sample mote_crowd_probe(const mote_crowd *crowd, mote_vec2 point, int group);

#endif
