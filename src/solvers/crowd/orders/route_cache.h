// The routes of orders, which agents with one destination share.
//
// A route covers only the cells that its agents may cross: a span of each of some rows, with a byte
// for each cell. So its size follows the walk, and not the map.
#pragma once

#include "base/serializer.h"
#include "solvers/crowd/navigation/route.h"

#define MAX_ROUTES 4096

typedef struct cached_route {
    int32_t key; // see route_key; 0 once the route is dropped
    int32_t top, rows;
    int32_t start, size; // in the pool: a route_span for each row, and then the cells' codes

    uint32_t used_at;              // the solver's clock
    uint32_t order;                // the newest that has used it
    uint32_t is_stale, is_cut_off; // the terrain has changed; some agent has no way there
} cached_route;

typedef struct route_span {
    uint16_t left, width;
    uint32_t first; // of its codes, in bytes from the route's start
} route_span;

#define SPAN_WORDS 2

typedef struct route_cache {
    cached_route routes[MAX_ROUTES]; // in the order of the pool
    int count;
    uint16_t table[2 * MAX_ROUTES]; // open addressing: 1 + a route's index, or 0

    uint32_t *pool;
    int capacity; // in words
} route_cache;

// Groups whose walls are grown alike share routes.
static inline int32_t route_key(const nav_grid *map, int group, int cell) {
    return cell * MOTE_CROWD_MAX_GROUPS + first_alike(map, group);
}

static inline int goal_of(int32_t key) {
    return key / MOTE_CROWD_MAX_GROUPS;
}

static inline int group_of_key(int32_t key) {
    return key % MOTE_CROWD_MAX_GROUPS;
}

// `bytes` is 0 for the default. There is always room for two routes over the whole map.
route_cache *mote_route_cache_create(const nav_grid *map, size_t bytes, arena *memory);

cached_route *mote_route_cache_find(route_cache *cache, int32_t key);

// Makes room for `wanted`, in place of any route with its key. It drops those that were used
// longest ago, but returns NULL rather than take one from a newer order that is using it.
cached_route *mote_route_cache_add(route_cache *cache, cached_route wanted);

void mote_route_cache_clear(route_cache *cache);

// Drops the routes that have gone unused for long, and closes the gaps.
void mote_route_cache_tidy(route_cache *cache, uint32_t clock);

// HEADING_UNKNOWN where the route does not reach.
uint8_t mote_route_code(const route_cache *cache, const cached_route *route, int column, int row);

void mote_serialize_route_cache(serializer *stream, route_cache *cache, const nav_grid *map);
