// What a crowd keeps for its orders, besides the columns of each agent.
#pragma once

#include "solvers/crowd/agents.h"
#include "solvers/crowd/orders/search.h"

#define HOLDING_ORDER 1 // of all agents who keep a place; each other order has a higher number

// An agent with an order and neither of the first two keeps its place.
typedef enum duty_flags {
    DUTY_STEERED = 1 << 0,       // it takes a velocity from the host
    DUTY_MARCHING = 1 << 1,      // it follows its legs, and has yet to arrive
    DUTY_CLOSING = 1 << 2,       // it has left the shared route for its own place
    DUTY_LOOKED = 1 << 3,        // it has looked whether the straight way is clear
    DUTY_STRAIGHT = 1 << 4,      // and it is
    DUTY_STOPPED_SHORT = 1 << 5, // its place was out of reach, so it takes any that others leave it
    ALL_DUTIES = (1 << 6) - 1,
} duty_flags;

// The way to one waypoint. An order's legs lie one after another.
typedef struct order_leg {
    mote_vec2 end;
    float radius; // of the formation
    int32_t is_last;
} order_leg;

// An agent or a place of a formation.
typedef struct formation_point {
    float at[2];
    int32_t row;
} formation_point;

typedef struct order_book {
    uint32_t serial; // of the newest order
    order_leg *legs;
    int leg_count, leg_capacity;
    int live_legs; // when unused ones were last removed

    route_cache *cache;
    route_search search;
    route_search site;   // around a formation
    int32_t interrupted; // the key of a search that gave way to a newer order's, and is still to do
    int32_t credit;      // cells of search left in this step
    bool is_planning;    // some agent may be waiting for a route

    // Scratch. The first four are by row.
    float *wish_x, *wish_y, *remaining;
    int32_t *route_keys; // of the route that the agent is on, and negative if that is missing
    int32_t *numbers;    // as long as the legs' capacity
    formation_point *members, *places;
} order_book;

// orders.c

#define LEGS_PER_AGENT 4

static inline int legs_for(int rows) {
    return LEGS_PER_AGENT * (rows + MOTE_ORDER_MAX_WAYPOINTS);
}

// The first allocates what follows the size of the map, and the second what follows the capacity.
bool mote_orders_init(mote_crowd *crowd, arena *memory);
bool mote_orders_make_rows(order_book *book, int rows, arena *memory);

// Forgets all orders and their routes.
void mote_orders_clear(order_book *book);

// formation.c

// Gives each of the first `count` members a place around `centre`, as its target. `group` has the
// least room of them, and `radius` is their largest. Returns the formation's radius.
float mote_form_up(mote_crowd *crowd, int count, mote_vec2 centre, float spacing, int group,
                   float radius);

// guide.c

// Sets every ordered agent's wish for a substep, and then builds routes. With 0 seconds, it only
// builds.
void mote_guide_agents(void *owner, const agent_columns *agents, float seconds);

// routing.c

// Works on the routes that `route_keys` ask for, while there is credit.
void mote_build_routes(mote_crowd *crowd);
