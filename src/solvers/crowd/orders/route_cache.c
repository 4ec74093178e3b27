// Stores the routes of orders in one pool of fixed size.
#include "solvers/crowd/orders/route_cache.h"

#include "math/hash.h"

#define DEFAULT_BYTES_PER_CELL 256
#define LARGEST_DEFAULT ((size_t)64 << 20)
#define KEPT_SUBSTEPS 600 // for how long an unused route may come in useful

route_cache *mote_route_cache_create(const nav_grid *map, size_t bytes, arena *memory) {
    size_t cells = (size_t)map->size;
    if (bytes == 0)
        bytes = MIN(cells, LARGEST_DEFAULT / DEFAULT_BYTES_PER_CELL) * DEFAULT_BYTES_PER_CELL;

    route_cache *cache = NEW(memory, route_cache);
    if (!cache)
        return NULL;
    cache->capacity = (int)(MAX(bytes, 2 * (cells + (size_t)map->height * sizeof(route_span))) / 4);
    return (cache->pool = RESERVE_ARRAY(memory, uint32_t, cache->capacity)) ? cache : NULL;
}

// The entry for `key`, or else the empty one where it belongs.
static uint16_t *entry_of(route_cache *cache, int32_t key) {
    for (uint32_t i = vi_hash((uint32_t)key);; i++) {
        uint16_t *entry = &cache->table[i % COUNT_OF(cache->table)];
        if (!*entry || cache->routes[*entry - 1].key == key)
            return entry;
    }
}

cached_route *mote_route_cache_find(route_cache *cache, int32_t key) {
    int entry = *entry_of(cache, key);
    return entry ? &cache->routes[entry - 1] : NULL;
}

static int used_words(const route_cache *cache) {
    const cached_route *last = &cache->routes[MAX(cache->count - 1, 0)];
    return cache->count > 0 ? last->start + last->size : 0;
}

static void fill_table(route_cache *cache) {
    memset(cache->table, 0, sizeof cache->table);
    for (int i = 0; i < cache->count; i++)
        if (cache->routes[i].key)
            *entry_of(cache, cache->routes[i].key) = (uint16_t)(i + 1);
}

void mote_route_cache_clear(route_cache *cache) {
    cache->count = 0;
    fill_table(cache);
}

void mote_route_cache_tidy(route_cache *cache, uint32_t clock) {
    int count = cache->count;
    cache->count = 0;
    for (int i = 0; i < count; i++) {
        cached_route route = cache->routes[i];
        if (!route.key || clock - route.used_at > KEPT_SUBSTEPS)
            continue;

        int start = used_words(cache);
        if (start != route.start)
            memmove(cache->pool + start, cache->pool + route.start, 4 * (size_t)route.size);
        route.start = start;
        cache->routes[cache->count++] = route;
    }
    if (cache->count < count)
        fill_table(cache);
}

static bool matters_less(const cached_route *a, const cached_route *b) {
    return a->used_at != b->used_at ? (int32_t)(a->used_at - b->used_at) < 0 : a->order < b->order;
}

static bool make_room(route_cache *cache, const cached_route *wanted) {
    for (;;) {
        cached_route *least = NULL;
        int count = 0;
        int64_t words = wanted->size;
        for (cached_route *route = cache->routes; route < cache->routes + cache->count; route++)
            if (route->key) {
                least = !least || matters_less(route, least) ? route : least;
                words += route->size;
                count++;
            }

        if (count < MAX_ROUTES && words <= cache->capacity)
            break;
        if (!least || !matters_less(least, wanted))
            return false;
        least->key = 0;
    }
    mote_route_cache_tidy(cache, wanted->used_at);
    return true;
}

cached_route *mote_route_cache_add(route_cache *cache, cached_route wanted) {
    int old = *entry_of(cache, wanted.key);
    if (old)
        cache->routes[old - 1].key = 0;

    bool fits = cache->count < MAX_ROUTES && wanted.size <= cache->capacity - used_words(cache);
    if (!fits && !make_room(cache, &wanted))
        return NULL;

    wanted.start = used_words(cache);
    cache->routes[cache->count] = wanted;
    *entry_of(cache, wanted.key) = (uint16_t)(cache->count + 1);
    return &cache->routes[cache->count++];
}

// The last test is for a snapshot's spans, which are not checked otherwise.
uint8_t mote_route_code(const route_cache *cache, const cached_route *route, int column, int row) {
    if (row < route->top || row >= route->top + route->rows)
        return HEADING_UNKNOWN;

    route_span span;
    memcpy(&span, cache->pool + route->start + SPAN_WORDS * (row - route->top), sizeof span);
    uint32_t along = (uint32_t)(column - span.left);
    if (along >= span.width || (span.first + along) / 4 >= (uint32_t)route->size)
        return HEADING_UNKNOWN;
    return ((const uint8_t *)(cache->pool + route->start))[span.first + along];
}

void mote_serialize_route_cache(serializer *stream, route_cache *cache, const nav_grid *map) {
    const char *what = "an order's route";
    int count = mote_serialize_count(stream, &cache->count, MAX_ROUTES, "the number of routes");
    int used = 0;
    for (cached_route *route = cache->routes; route < cache->routes + count; route++) {
        mote_serialize_int(stream, &route->key, 0, INT32_MAX, what);
        mote_serialize_int(stream, &route->top, 0, map->height, what);
        int rows = mote_serialize_int(stream, &route->rows, 0, map->height, what);
        mote_serialize_int(stream, &route->start, used, used, what);
        int size = mote_serialize_int(stream, &route->size, SPAN_WORDS * rows, INT32_MAX, what);
        if (serializer_reads(stream) && size > cache->capacity - used)
            mote_serialize_refuse(stream, "the snapshot's routes need a larger route_memory");
        used += stream->has_failed || stream->task == SERIALIZE_LIMIT ? 0 : size;

        mote_serialize_word(stream, &route->used_at);
        mote_serialize_word(stream, &route->order);
        mote_serialize_word(stream, &route->is_stale);
        mote_serialize_word(stream, &route->is_cut_off);
    }

    mote_serialize_words(stream, cache->pool,
                         (size_t)(stream->task == SERIALIZE_LIMIT ? cache->capacity : used));
    if (serializer_restores(stream))
        fill_table(cache);
}
