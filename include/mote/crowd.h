// Crowds of agents that find their way over a map, respect walls and come to rest.
//
// A crowd moves in the x-y plane, in metres and seconds. A map's cell (column c, row r) covers
// [c, c + 1) x [r, r + 1), times its `cell`. docs/crowds.md explains the method.
#ifndef MOTE_CROWD_H
#define MOTE_CROWD_H

#include "mote/math/vec2.h"
#include "mote/sim.h"

#define MOTE_MAP_MAX_SIDE 4096 // cells
#define MOTE_MAP_MAX_COST 64
#define MOTE_CROWD_MAX_GROUPS 32
#define MOTE_CROWD_MAX_GOALS 1024
#define MOTE_CROWD_MAX_TEAMS 32
#define MOTE_CROWD_MAX_ATTRIBUTES 32
#define MOTE_ORDER_MAX_WAYPOINTS 256

// A grid of terrain costs, which does not own its array. 0 is a wall and 1 is open ground. On
// ground of cost 2 agents walk at half speed, and go up to twice as far to avoid it. Everything
// outside the map is wall.
typedef struct mote_map {
    int width, height;
    const float *costs; // row after row, each 0 or from 1 to MOTE_MAP_MAX_COST; NULL for all 1
} mote_map;

// The agents of a group share their goals, their routes, and a default speed and radius.
typedef struct mote_crowd_group {
    float speed;  // m/s
    float radius; // m; agents wider than a cell avoid gaps that are too narrow for them
} mote_crowd_group;

typedef struct mote_crowd_desc {
    size_t size;
    mote_map map; // copied
    float cell;   // the side of a cell, in metres
    int capacity; // the most agents at one time

    float speed, radius;            // of the only group, if `groups` is NULL
    const mote_crowd_group *groups; // copied
    int group_count;

    float max_density;  // agents per square metre
    float acceleration; // the steering limit in m/s^2; 0 for enough to turn within a cell
    float congestion;   // extra route cost of a full cell, as a multiple of its cost; up to 16
    bool pedestrians;   // agents slow down as density rises, by Weidmann's curve
    bool contacts;      // agents' discs push each other apart

    int route_budget; // how many cells a step may process when rebuilding routes
    int iterations;   // of the pressure solver; more enforce `max_density` more firmly

    int64_t route_memory; // bytes for the routes of orders, up to 1 GiB; 0 for up to 64 MiB
    int attribute_count;  // floats that each agent carries for you, such as its health

    // How many seconds ahead agents look for collisions, up to 10; 0 for not at all. Agents who
    // anticipate steer round each other and do not overlap. It turns `contacts` on.
    float anticipation;
} mote_crowd_desc;

MOTE_API void mote_crowd_desc_init(mote_crowd_desc *desc, size_t size);

static inline mote_crowd_desc mote_crowd_defaults(void) {
    mote_crowd_desc desc;
    mote_crowd_desc_init(&desc, sizeof desc);
    return desc;
}

typedef struct mote_crowd mote_crowd;

// Creates an empty crowd that stands alone. Nothing is allocated after this call.
MOTE_API mote_crowd *mote_crowd_create(mote_context *context, const mote_crowd_desc *desc,
                                       mote_error *error);
MOTE_API void mote_crowd_destroy(mote_crowd *crowd);

// Advances the crowd by `seconds`, at most 1. Use the same value in every step.
MOTE_API bool mote_crowd_step(mote_crowd *crowd, float seconds, mote_error *error);

// Returns the crowd of a system that has `crowd:`, whose agents are the system's particles, row for
// row. Fails for a GPU sim. The first call allocates, and fixes the sim's first particles as
// editing a column does. The crowd belongs to the sim, and lasts as long.
//
// The calls below all work on it, with positions in the map's frame. But it moves only when its sim
// advances, and to save, restore or hash it is to do so to the whole sim.
MOTE_API mote_crowd *mote_sim_crowd(mote_sim *sim, const char *system, mote_error *error);

// Goals and terrain
//
// Each agent heads for whichever goal of its group is cheapest to reach. If none is reachable, the
// agent gets as near as it can. After goals or terrain change, agents follow the old routes until
// the new ones are ready, but new walls block them at once.

#define MOTE_ALL_GROUPS (-1)

// A goal area: every spot within `radius` of a rectangle, unless a wall is in between.
typedef struct mote_goal {
    size_t size;
    mote_vec2 position; // the rectangle's centre, which must be on the map
    mote_vec2 extent;   // its width and height; 0 by 0 makes the goal a disc
    float radius;
    int group; // the group that heads for this goal, or MOTE_ALL_GROUPS
    bool exit; // removes agents on arrival, including those already here when it is set
} mote_goal;

MOTE_API void mote_goal_init(mote_goal *goal, size_t size);

static inline mote_goal mote_goal_defaults(void) {
    mote_goal goal;
    mote_goal_init(&goal, sizeof goal);
    return goal;
}

// Replaces all goals with a copy of the array, whose stride is goals[0].size. For a moving goal,
// call this before every step.
MOTE_API bool mote_crowd_set_goals(mote_crowd *crowd, const mote_goal *goals, int count,
                                   mote_error *error);

// Sets the cost of a rectangle of cells. Agents caught in a new wall move to the nearest free cell.
MOTE_API bool mote_crowd_set_cost(mote_crowd *crowd, int column, int row, int width, int height,
                                  float cost, mote_error *error);

// Finishes rebuilding all routes now, ignoring `route_budget`. The first step also does this.
MOTE_API void mote_crowd_plan(mote_crowd *crowd);

// Agents

// A handle to an agent. It stops matching once the agent is removed. 0 is never an agent.
typedef uint64_t mote_agent;

// In a sim's crowd, the handle of the particle with this id.
static inline mote_agent mote_agent_of_particle(uint32_t id) {
    return (mote_agent)id + 1;
}

#define MOTE_GROUP_SPEED (-1.0f)

// The mass of an obstacle. Nothing pushes it, and it blocks other agents even without `contacts`.
// It still moves by its own goals or orders, and then shoves others out of its way.
#define MOTE_IMMOVABLE 1e9f

typedef struct mote_agent_desc {
    size_t size;
    mote_vec2 position; // if in a wall or off the map, moved to the nearest free cell
    mote_vec2 velocity;
    float speed; // the walking speed in m/s, or MOTE_GROUP_SPEED
    float mass;  // also its priority: the lighter gives way, and is pushed further
    int group;
    int64_t team; // for queries, from 0 to MOTE_CROWD_MAX_TEAMS - 1

    // In metres, or 0 for the group's. It may be up to half a cell, or as large as fits the gaps
    // that its group's radius does. An obstacle may be of any size.
    float radius;
} mote_agent_desc;

MOTE_API void mote_agent_desc_init(mote_agent_desc *desc, size_t size);

static inline mote_agent_desc mote_agent_defaults(void) {
    mote_agent_desc desc;
    mote_agent_desc_init(&desc, sizeof desc);
    return desc;
}

// Adds an agent and returns its handle, or 0 if `desc` is invalid or the crowd is full.
MOTE_API mote_agent mote_crowd_add(mote_crowd *crowd, const mote_agent_desc *desc,
                                   mote_error *error);

// Removes an agent. Returns false if the agent is not in the crowd.
MOTE_API bool mote_crowd_remove(mote_crowd *crowd, mote_agent agent);

// Copies an agent's state to `desc`, which must come from mote_agent_defaults. Returns false if the
// agent is not in the crowd.
MOTE_API bool mote_crowd_get(const mote_crowd *crowd, mote_agent agent, mote_agent_desc *desc);

// Replaces an agent's state, but for its order and attributes. Fails if the agent is not in the
// crowd.
MOTE_API bool mote_crowd_set(mote_crowd *crowd, mote_agent agent, const mote_agent_desc *desc,
                             mote_error *error);

// Knockback: adds impulse / mass to the velocity. For a force, push by force x seconds each step.
MOTE_API bool mote_crowd_push(mote_crowd *crowd, mote_agent agent, mote_vec2 impulse,
                              mote_error *error);

// Orders
//
// An agent with an order ignores its group's goals. Agents with one destination share a route,
// which is built only where they need it, and for the newest order first.

typedef enum mote_order_kind {
    MOTE_ORDER_GO,       // by any `waypoints` to `position`; arrive there in formation, and hold
    MOTE_ORDER_HOLD,     // keep this spot, and return to it after a push
    MOTE_ORDER_VELOCITY, // steer toward `velocity`, as for a player or a moving obstacle
    MOTE_ORDER_NONE,     // go back to the group's goals
} mote_order_kind;

typedef struct mote_order {
    size_t size;
    mote_order_kind kind;
    mote_vec2 position;         // on the map; if in a wall, moved to the nearest free cell
    mote_vec2 velocity;         // m/s
    float spacing;              // between neighbours in the formation, in metres; 0 to suit them
    const mote_vec2 *waypoints; // copied
    int waypoint_count;
} mote_order;

MOTE_API void mote_order_init(mote_order *order, size_t size);

static inline mote_order mote_order_defaults(void) {
    mote_order order;
    mote_order_init(&order, sizeof order);
    return order;
}

// Gives an order to a selection, in place of any earlier one. The selection may still name agents
// that were removed. If this fails, no agent gets the order.
MOTE_API bool mote_crowd_order(mote_crowd *crowd, const mote_agent *agents, int count,
                               const mote_order *order, mote_error *error);

// The view

#define MOTE_ORDER_DONE (-1)

// An agent that reached a goal, or its place in a formation.
typedef struct mote_arrival {
    mote_agent agent; // already removed, if the goal is an exit
    int goal; // an index into the array last passed to mote_crowd_set_goals, or MOTE_ORDER_DONE
} mote_arrival;

// The agents, as parallel arrays that the crowd owns. Stepping, adding or removing may reorder
// them. Later releases may append fields.
typedef struct mote_crowd_view {
    int count;
    const mote_agent *agents;
    const float *x, *y, *vx, *vy;
    const int32_t *groups;

    // The arrivals of the last step, or of a sim's last step, advance or seek. An agent must move a
    // cell away from a goal to arrive again.
    const mote_arrival *arrivals;
    int arrival_count;

    uint64_t relocated; // how many times an agent was moved out of a wall or back onto the map
    bool planning;      // some routes are still being rebuilt

    size_t arrival_stride; // bytes from one of `arrivals` to the next

    const float *radii;
    const int32_t *teams;

    // Yours to write: attributes[k][i] belongs to agents[i], and is 0 when that is added. A sim's
    // crowd has none here, as its attributes are its system's columns.
    float *const *attributes;

    int group_count;
} mote_crowd_view;

// Returns the crowd's view, which stays up to date and valid until the crowd is destroyed.
MOTE_API const mote_crowd_view *mote_crowd_look(const mote_crowd *crowd);

// Returns an agent's index in the view's arrays, or -1 if it is not in the crowd.
MOTE_API int mote_crowd_index(const mote_crowd *crowd, mote_agent agent);

// Snapshots
//
// A snapshot holds all that has changed since the crowd was created: terrain, goals, routes,
// agents, orders and attributes. A crowd with an equal descriptor continues from it exactly as the
// saved one would have, with the same handles, on any platform and number of threads.

// The size in bytes of a snapshot taken now.
MOTE_API size_t mote_crowd_snapshot_size(const mote_crowd *crowd);

// Writes a snapshot to `bytes`. Returns its size, or 0 on failure, as when `room` is too small.
MOTE_API size_t mote_crowd_save(const mote_crowd *crowd, void *bytes, size_t room,
                                mote_error *error);

// If the snapshot is damaged or of another crowd, fails with MOTE_ERROR_INPUT and changes nothing.
MOTE_API bool mote_crowd_restore(mote_crowd *crowd, const void *bytes, size_t size,
                                 mote_error *error);

// A hash of all that a snapshot holds, to detect when two players' crowds have diverged.
MOTE_API uint64_t mote_crowd_hash(const mote_crowd *crowd);

// Queries
//
// The first query after agents move rebuilds a spatial index. A query with a NULL crowd or a
// non-finite point finds nothing.

#define MOTE_ALL_TEAMS 0xffffffffu

typedef struct mote_crowd_query {
    size_t size;
    mote_vec2 position;
    float radius;      // to agents' centres; INFINITY by default
    uint32_t teams;    // bit t for team t; MOTE_ALL_TEAMS by default
    mote_agent except; // such as the one who is looking
    bool in_sight;     // leaves out agents with a wall in between
} mote_crowd_query;

MOTE_API void mote_crowd_query_init(mote_crowd_query *query, size_t size);

static inline mote_crowd_query mote_crowd_query_defaults(void) {
    mote_crowd_query query;
    mote_crowd_query_init(&query, sizeof query);
    return query;
}

// Writes the nearest `capacity` agents that match to `found`, nearest first. Returns how many.
MOTE_API int mote_crowd_find(mote_crowd *crowd, const mote_crowd_query *query, mote_agent *found,
                             int capacity);

// Returns the number of agents whose centres are within `radius` of `centre`, and writes the
// nearest `capacity` of them to `found`.
MOTE_API int mote_crowd_within(mote_crowd *crowd, mote_vec2 centre, float radius, mote_agent *found,
                               int capacity);

// Returns the agent nearest to `point`, ignoring `except`, or 0 if no agent's centre is within
// `reach`. `reach` may be INFINITY.
MOTE_API mote_agent mote_crowd_nearest(mote_crowd *crowd, mote_vec2 point, float reach,
                                       mote_agent except);

typedef struct mote_crowd_hit {
    mote_agent agent; // 0 for a wall
    mote_vec2 point;
    float distance;
} mote_crowd_hit;

// Returns whether the segment from `from` to `to` hits a wall or an agent other than `except`. If
// so, writes the nearest hit to `hit`, which may be NULL.
MOTE_API bool mote_crowd_raycast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, mote_agent except,
                                 mote_crowd_hit *hit);

// The same for the agents of some `teams` only. With 0, it tests walls alone.
MOTE_API bool mote_crowd_raycast_teams(mote_crowd *crowd, mote_vec2 from, mote_vec2 to,
                                       uint32_t teams, mote_agent except, mote_crowd_hit *hit);

typedef struct mote_crowd_sample {
    float cost;        // 0 in a wall or off the map, where the other fields are 0 too
    float density;     // agents per square metre, at the last step
    float pressure;    // 0 to 1: the share of their steering that agents here lose to crowding
    float distance;    // to the group's goal, in metres times cost; INFINITY if unreachable
    mote_vec2 heading; // the route's direction: a unit vector, or zero where the route ends
} mote_crowd_sample;

// Samples the terrain, the crowding and one group's route at a position.
MOTE_API mote_crowd_sample mote_crowd_probe(const mote_crowd *crowd, mote_vec2 point, int group);

#endif
