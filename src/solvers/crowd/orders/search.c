// A way no longer than some bound stays within an ellipse, whose foci are its ends. So the wave of
// eikonal.c spreads only within a narrow one, which is widened until it holds the best way.
#include "solvers/crowd/orders/search.h"

#include "base/context.h"

// The first bound exceeds the straight line by this much of it, and by some cells.
#define SLACK 0.08f
#define SLACK_CELLS 10

// A way this much above the bound is kept, though a shorter one might lie outside the ellipse.
#define TOLERANCE 1.05f

#define SWEEP_DISCOUNT 8 // cells of a sweep that cost as much as settling one

// Distances from an agent, in the search for its region's cell nearest to the goal.
#define PROBE_DISTANCE (ISLAND_DISTANCE + ISLAND_DISTANCE / 2)

typedef struct ellipse {
    mote_vec2 goal;
    mote_vec2 low, high; // the box around the agents, which is the other focus
    float bound;
} ellipse;

bool mote_route_search_init(route_search *search, const nav_grid *map, arena *memory) {
    *search = (route_search){.context = memory->context, .map = map};
    wavefront *front = &search->front;
    front->stride = map->stride;
    return (front->distances = RESERVE_ARRAY(memory, int32_t, map->size)) &&
           (front->costs = RESERVE_ARRAY(memory, int32_t, map->size)) &&
           (front->entries = RESERVE_ARRAY(memory, wave_entry, ENTRIES_PER_CELL * map->size)) &&
           (search->spans = RESERVE_ARRAY(memory, route_span, map->height));
}

static mote_vec2 point_of(const nav_grid *map, int cell) {
    return (mote_vec2){(float)column_of_cell(map, cell), (float)row_of_cell(map, cell)};
}

static inline float gap_to_agents(const ellipse *shape, int column, int row) {
    mote_vec2 point = {(float)column, (float)row};
    return mote_vec2_distance(point, mote_vec2_min(mote_vec2_max(point, shape->low), shape->high));
}

static inline bool is_inside(const ellipse *shape, int column, int row) {
    float to_goal = mote_vec2_distance((mote_vec2){(float)column, (float)row}, shape->goal);
    return to_goal + gap_to_agents(shape, column, row) <= shape->bound;
}

static bool covers_map(const nav_grid *map, const ellipse *shape) {
    return is_inside(shape, 0, 0) && is_inside(shape, map->width, 0) &&
           is_inside(shape, 0, map->height) && is_inside(shape, map->width, map->height);
}

static cell_box box_around(const nav_grid *map, const ellipse *shape) {
    mote_vec2 low = mote_vec2_add(shape->goal, shape->low);
    mote_vec2 high = mote_vec2_add(shape->goal, shape->high);
    return (cell_box){(int)MAX((low.x - shape->bound) / 2, 0),
                      (int)MAX((low.y - shape->bound) / 2, 0),
                      (int)MIN((high.x + shape->bound) / 2 + 1, (float)map->width),
                      (int)MIN((high.y + shape->bound) / 2 + 1, (float)map->height)};
}

static void charge_sweep(route_search *search) {
    cell_box area = search->area;
    search->work += (area.right - area.left) * (area.bottom - area.top) / SWEEP_DISCOUNT;
}

// Everything outside the ellipse becomes a wall, as far as one cell beyond its box.
static void prepare(route_search *search, const ellipse *shape, float highest_cost) {
    const nav_grid *map = search->map;
    const uint32_t *words = group_words(map, search->group);
    cell_box area = search->area = box_around(map, shape);

    for (int row = area.top - 1; row <= area.bottom; row++)
        for (int column = area.left - 1; column <= area.right; column++) {
            int cell = cell_index(map, column, row);
            bool is_open = row >= area.top && row < area.bottom && column >= area.left &&
                           column < area.right && !(words[cell] & WALL_HERE) &&
                           is_inside(shape, column, row);
            search->front.costs[cell] =
                is_open ? (int32_t)(MIN(map->costs[cell], highest_cost) * CELL_LENGTH) : 0;
            search->front.distances[cell] = UNREACHED;
        }
    charge_sweep(search);
}

static void spread_from(route_search *search, int cell, int32_t distance) {
    mote_wave_start(&search->front, distance);
    mote_wave_seed(&search->front, cell, distance);
    search->front.settled = 0;
    search->work += mote_wave_spread(&search->front, INT32_MAX);
}

void mote_search_around(route_search *search, int group, int cell, float radius) {
    mote_vec2 centre = point_of(search->map, cell);
    search->group = group;
    prepare(search, &(ellipse){centre, centre, centre, 2 * radius + 4}, 1);
    spread_from(search, cell, 0);
}

// Leads the region of `cell`, which has no way to the goal, to its cell nearest to it.
static void route_island(route_search *search, int cell, mote_vec2 goal) {
    spread_from(search, cell, PROBE_DISTANCE);

    float least = INFINITY;
    for (int row = search->area.top; row < search->area.bottom; row++)
        for (int column = search->area.left; column < search->area.right; column++) {
            int32_t *distance = &search->front.distances[cell_index(search->map, column, row)];
            if (*distance < PROBE_DISTANCE || *distance == UNREACHED)
                continue;

            *distance = UNREACHED;
            float gap = mote_vec2_distance((mote_vec2){(float)column, (float)row}, goal);
            cell = gap < least ? cell_index(search->map, column, row) : cell;
            least = MIN(gap, least);
        }
    charge_sweep(search);
    spread_from(search, cell, ISLAND_DISTANCE);
}

// Leaves in the bound the length of the ways that are worth keeping: INFINITY if one is cut off.
static void find_distances(route_search *search, ellipse *shape, int goal, const int32_t *cells,
                           int count) {
    const int32_t *distances = search->front.distances;
    float straight = shape->bound;
    float margin = SLACK * straight + SLACK_CELLS;
    shape->bound += margin;

    for (;;) {
        prepare(search, shape, MOTE_MAP_MAX_COST);
        spread_from(search, goal, 0);

        int32_t farthest = 0;
        for (int i = 0; i < count; i++)
            farthest = MAX(farthest, distances[cells[i]]);
        float longest = farthest == UNREACHED ? INFINITY : (float)farthest / CELL_LENGTH;
        if (longest <= TOLERANCE * shape->bound || covers_map(search->map, shape)) {
            shape->bound = longest + margin;
            break;
        }
        shape->bound = farthest == UNREACHED ? straight + 4 * (shape->bound - straight) : longest;
    }

    for (int i = 0; i < count; i++)
        if (distances[cells[i]] == UNREACHED)
            route_island(search, cells[i], shape->goal);
}

static bool is_on_the_way(const route_search *search, const ellipse *shape, int column, int row) {
    int32_t distance = search->front.distances[cell_index(search->map, column, row)];
    return distance != UNREACHED &&
           (float)distance / CELL_LENGTH + gap_to_agents(shape, column, row) <= shape->bound;
}

// Returns the route's size in words.
static int find_spans(route_search *search, const ellipse *shape) {
    cell_box area = search->area;
    uint32_t bytes = (uint32_t)(area.bottom - area.top) * (uint32_t)sizeof(route_span);
    for (int row = area.top; row < area.bottom; row++) {
        int left = area.left;
        int right = area.right;
        while (left < right && !is_on_the_way(search, shape, left, row))
            left++;
        while (left < right && !is_on_the_way(search, shape, right - 1, row))
            right--;

        search->spans[row] = (route_span){(uint16_t)left, (uint16_t)(right - left), bytes};
        bytes += (uint32_t)(right - left);
    }
    return (int)DIVIDE_UP(bytes, 4);
}

bool mote_search_route(route_search *search, route_cache *cache, cached_route wanted,
                       const int32_t *cells, int count) {
    const nav_grid *map = search->map;
    int goal = wanted.key / MOTE_CROWD_MAX_GROUPS;
    search->group = wanted.key % MOTE_CROWD_MAX_GROUPS;

    ellipse shape = {point_of(map, goal), point_of(map, cells[0]), point_of(map, cells[0]), 0};
    for (int i = 0; i < count; i++) {
        mote_vec2 point = point_of(map, cells[i]);
        shape.low = mote_vec2_min(shape.low, point);
        shape.high = mote_vec2_max(shape.high, point);
        shape.bound = MAX(shape.bound, mote_vec2_distance(point, shape.goal));
    }
    find_distances(search, &shape, goal, cells, count);

    wanted.top = search->area.top;
    wanted.rows = search->area.bottom - search->area.top;
    wanted.size = find_spans(search, &shape);
    wanted.is_cut_off = shape.bound == INFINITY;
    const cached_route *route = mote_route_cache_add(cache, wanted);
    if (!route)
        return false;

    uint32_t *stored = cache->pool + route->start;
    stored[route->size - 1] = 0;
    memcpy(stored, search->spans + route->top, (size_t)route->rows * sizeof(route_span));
    const route_sweeps *sweeps = LANES_CHOOSE(search->context->desc.simd, mote_route_sweeps);
    for (int row = route->top; row < route->top + route->rows; row++) {
        route_span span = search->spans[row];
        sweeps->encode(&search->front, cell_index(map, span.left, row), span.width,
                       (uint8_t *)stored + span.first);
    }
    return true;
}
