// Finds the route of an order, searching only the part of the map that its agents may cross, and a
// bounded number of cells at a time.
#pragma once

#include "solvers/crowd/orders/route_cache.h"

// The cells whose distances to the goal and to the box around the agents add up to at most `bound`.
typedef struct ellipse {
    mote_vec2 goal;
    mote_vec2 low, high; // the box
    float bound;
} ellipse;

#define MAX_SLACK (8.0f * MOTE_MAP_MAX_SIDE) // cells; such an ellipse covers any map

typedef enum search_phase {
    SEARCH_IDLE,
    SEARCH_PREPARE, // copying the costs within the ellipse
    SEARCH_SPREAD,  // from the goal

    // For each region that holds an agent, and has no way to the goal.
    SEARCH_PROBE,  // spreading from the agent
    SEARCH_PICK,   // looking for the region's cell that is nearest to the goal
    SEARCH_ISLAND, // spreading from that cell

    SEARCH_ENCODE, // turning distances into headings
} search_phase;

static inline bool is_spreading(search_phase phase) {
    return phase == SEARCH_SPREAD || phase == SEARCH_PROBE || phase == SEARCH_ISLAND;
}

typedef struct route_search {
    const mote_context *context;
    const nav_grid *map;
    wavefront front; // its grids are valid only in `area`, and are never touched far outside it
    cell_box area;

    search_phase phase;
    cached_route wanted; // its key, its order, and whether the terrain has changed since the start
    ellipse shape;
    float slack; // by which the bound exceeds the straight way
    int row;     // the next one, in the phases that sweep the area
    int nearest; // cell, so far

    // The route takes shape in the wave's idle entries. A snapshot omits this, as it can be redone.
    route_span *spans;
    int encoded_rows;
    uint32_t encoded_bytes;
} route_search;

// The cells of the agents who want a route. They may differ from call to call.
typedef struct search_party {
    const int32_t *cells;
    int count; // at least 1
} search_party;

bool mote_route_search_init(route_search *search, const nav_grid *map, arena *memory);

// At once, finds the walking distances from `cell` to those within `radius` cells, whatever their
// costs.
void mote_search_around(route_search *search, int group, int cell, float radius);

// Starts on the route that `wanted` names, and drops any earlier search.
void mote_search_begin(route_search *search, cached_route wanted, search_party party);

// Goes on for about `budget` cells, or until it is done, and returns how many it took.
int64_t mote_search_work(route_search *search, search_party party, int64_t budget);

static inline bool is_search_done(const route_search *search) {
    return search->phase == SEARCH_ENCODE && search->row == search->area.bottom;
}

// Ends a search that is done, and adds its route to the cache. Returns false if there is no room.
bool mote_search_finish(route_search *search, route_cache *cache, uint32_t clock);
