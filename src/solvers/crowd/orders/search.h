// Finds the route of an order, searching only the part of the map that its agents may cross.
#pragma once

#include "solvers/crowd/orders/route_cache.h"

typedef struct route_search {
    const mote_context *context;
    const nav_grid *map;
    wavefront front; // its grids are valid only in `area`, and are never touched far outside it
    route_span *spans;

    int group;
    cell_box area;
    int64_t work; // in cells; it only grows, until the owner clears it
} route_search;

bool mote_route_search_init(route_search *search, const nav_grid *map, arena *memory);

// Finds the walking distances from `cell` to those within `radius` cells, whatever their costs.
void mote_search_around(route_search *search, int group, int cell, float radius);

// Builds the route that `wanted` names, for agents in `cells`, and adds it to the cache. Returns
// false if there is no room.
bool mote_search_route(route_search *search, route_cache *cache, cached_route wanted,
                       const int32_t *cells, int count);
