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

// Everything outside the ellipse becomes a wall.
static void prepare_row(route_search *search, int group, int row, float highest_cost) {
    const nav_grid *map = search->map;
    const uint32_t *words = wall_words(map, group);
    for (int column = search->area.left; column < search->area.right; column++) {
        int cell = cell_index(map, column, row);
        bool is_open = !(words[cell] & WALL_HERE) && is_inside(&search->shape, column, row);
        search->front.costs[cell] =
            is_open ? (int32_t)(MIN(map->costs[cell], highest_cost) * CELL_LENGTH) : 0;
        search->front.distances[cell] = UNREACHED;
    }
}

static void start_area(route_search *search) {
    search->area = box_around(search->map, &search->shape);
    search->row = search->area.top;
    search->phase = SEARCH_PREPARE;
    mote_wave_fence(&search->front, search->map, search->area);
}

static void start_wave(route_search *search, search_phase phase, int cell, int32_t distance) {
    search->phase = phase;
    mote_wave_start(&search->front, distance);
    if (has_cell(search->map, search->area, cell))
        mote_wave_seed(&search->front, cell, distance);
    search->front.settled = 0;
}

void mote_search_around(route_search *search, int group, int cell, float radius) {
    mote_vec2 centre = point_of(search->map, cell);
    search->shape = (ellipse){centre, centre, centre, 2 * radius + 4};
    start_area(search);
    for (int row = search->area.top; row < search->area.bottom; row++)
        prepare_row(search, group, row, 1);

    start_wave(search, SEARCH_IDLE, cell, 0);
    mote_wave_spread(&search->front, INT32_MAX);
}

// Puts the ellipse's foci where the agents are now. Returns the longest straight way.
static float focus(route_search *search, search_party party) {
    ellipse *shape = &search->shape;
    shape->goal = point_of(search->map, goal_of(search->wanted.key));
    shape->low = shape->high = point_of(search->map, party.cells[0]);

    float straight = 0;
    for (int i = 0; i < party.count; i++) {
        mote_vec2 point = point_of(search->map, party.cells[i]);
        shape->low = mote_vec2_min(shape->low, point);
        shape->high = mote_vec2_max(shape->high, point);
        straight = MAX(straight, mote_vec2_distance(point, shape->goal));
    }
    return straight;
}

static float first_slack(float straight) {
    return SLACK * straight + SLACK_CELLS;
}

static void try_slack(route_search *search, float straight, float slack) {
    search->slack = mote_clamp(slack, SLACK_CELLS, MAX_SLACK);
    search->shape.bound = straight + search->slack;
    start_area(search);
}

void mote_search_begin(route_search *search, cached_route wanted, search_party party) {
    search->wanted = wanted;
    search->nearest = goal_of(wanted.key);
    float straight = focus(search, party);
    try_slack(search, straight, first_slack(straight));
}

static int32_t distance_at(const route_search *search, int cell) {
    return has_cell(search->map, search->area, cell) ? search->front.distances[cell] : UNREACHED;
}

// Starts on the next region without a way, or else on the headings.
static void find_island(route_search *search, search_party party) {
    for (int i = 0; search->shape.bound == INFINITY && i < party.count; i++) {
        int cell = party.cells[i];
        if (has_cell(search->map, search->area, cell) && search->front.costs[cell] &&
            search->front.distances[cell] == UNREACHED) {
            search->nearest = cell;
            start_wave(search, SEARCH_PROBE, cell, PROBE_DISTANCE);
            return;
        }
    }

    search->phase = SEARCH_ENCODE;
    search->row = search->area.top;
    search->encoded_rows = 0;
}

// Widens the ellipse, or else leaves in its bound the length of the ways that are worth keeping:
// INFINITY if an agent is cut off.
static void judge_ways(route_search *search, search_party party) {
    int32_t farthest = 0;
    for (int i = 0; i < party.count; i++)
        farthest = MAX(farthest, distance_at(search, party.cells[i]));
    float longest = farthest == UNREACHED ? INFINITY : (float)farthest / CELL_LENGTH;
    bool is_best =
        longest <= TOLERANCE * search->shape.bound || covers_map(search->map, &search->shape);

    float straight = focus(search, party);
    if (is_best) {
        search->shape.bound = longest + first_slack(straight);
        find_island(search, party);
    } else {
        try_slack(search, straight, farthest == UNREACHED ? 4 * search->slack : longest - straight);
    }
}

// Forgets the probe's distances.
static void pick_from_row(route_search *search, int row) {
    mote_vec2 goal = search->shape.goal;
    float least = mote_vec2_distance(point_of(search->map, search->nearest), goal);
    for (int column = search->area.left; column < search->area.right; column++) {
        int cell = cell_index(search->map, column, row);
        int32_t *distance = &search->front.distances[cell];
        if (*distance < PROBE_DISTANCE || *distance == UNREACHED)
            continue;

        *distance = UNREACHED;
        float gap = mote_vec2_distance((mote_vec2){(float)column, (float)row}, goal);
        search->nearest = gap < least ? cell : search->nearest;
        least = MIN(gap, least);
    }
}

static bool is_on_the_way(const route_search *search, int column, int row) {
    int32_t distance = search->front.distances[cell_index(search->map, column, row)];
    return distance != UNREACHED &&
           (float)distance / CELL_LENGTH + gap_to_agents(&search->shape, column, row) <=
               search->shape.bound;
}

// A route starts with a span for each row.
static uint32_t header_bytes(const route_search *search) {
    return (uint32_t)(search->area.bottom - search->area.top) * (uint32_t)sizeof(route_span);
}

static void encode_rows_before(route_search *search, int end) {
    const route_sweeps *sweeps = LANES_CHOOSE(search->context->desc.simd, mote_route_sweeps);
    cell_box area = search->area;
    if (search->encoded_rows == 0)
        search->encoded_bytes = 0;

    for (int row = area.top + search->encoded_rows; row < end; row++, search->encoded_rows++) {
        int left = area.left;
        int right = area.right;
        while (left < right && !is_on_the_way(search, left, row))
            left++;
        while (left < right && !is_on_the_way(search, right - 1, row))
            right--;

        search->spans[row] = (route_span){(uint16_t)left, (uint16_t)(right - left),
                                          header_bytes(search) + search->encoded_bytes};
        sweeps->encode(&search->front, cell_index(search->map, left, row), right - left,
                       (uint8_t *)search->front.entries + search->encoded_bytes);
        search->encoded_bytes += (uint32_t)(right - left);
    }
}

// This and the next return the work done, in cells.
static int64_t sweep_row(route_search *search) {
    int row = search->row++;
    if (search->phase == SEARCH_PREPARE)
        prepare_row(search, group_of_key(search->wanted.key), row, MOTE_MAP_MAX_COST);
    else if (search->phase == SEARCH_PICK)
        pick_from_row(search, row);
    else
        encode_rows_before(search, row + 1);
    return 1 + (search->area.right - search->area.left) / SWEEP_DISCOUNT;
}

static int64_t advance(route_search *search, search_party party, int budget) {
    bool has_wave = is_spreading(search->phase);
    if (has_wave && search->front.waiting > 0)
        return 1 + mote_wave_spread(&search->front, budget);
    if (!has_wave && search->row < search->area.bottom)
        return sweep_row(search);

    if (search->phase == SEARCH_PREPARE) {
        start_wave(search, SEARCH_SPREAD, goal_of(search->wanted.key), 0);
    } else if (search->phase == SEARCH_SPREAD) {
        judge_ways(search, party);
    } else if (search->phase == SEARCH_PROBE) {
        search->phase = SEARCH_PICK;
        search->row = search->area.top;
    } else if (search->phase == SEARCH_PICK) {
        start_wave(search, SEARCH_ISLAND, search->nearest, ISLAND_DISTANCE);
    } else {
        find_island(search, party);
    }
    return 1 + party.count / SWEEP_DISCOUNT;
}

int64_t mote_search_work(route_search *search, search_party party, int64_t budget) {
    int64_t work = 0;
    while (work < budget && !is_search_done(search))
        work += advance(search, party, (int)MIN(budget - work, INT32_MAX - 1));
    return work;
}

bool mote_search_finish(route_search *search, route_cache *cache, uint32_t clock) {
    encode_rows_before(search, search->area.bottom);
    search->phase = SEARCH_IDLE;

    cached_route wanted = search->wanted;
    wanted.used_at = clock;
    wanted.top = search->area.top;
    wanted.rows = search->area.bottom - search->area.top;
    wanted.size = (int)DIVIDE_UP(header_bytes(search) + search->encoded_bytes, 4);
    wanted.is_cut_off = search->shape.bound == INFINITY;
    const cached_route *route = wanted.rows > 0 ? mote_route_cache_add(cache, wanted) : NULL;
    if (!route)
        return false;

    uint32_t *stored = cache->pool + route->start;
    stored[route->size - 1] = 0;
    memcpy(stored, search->spans + route->top, header_bytes(search));
    memcpy((char *)stored + header_bytes(search), search->front.entries, search->encoded_bytes);
    return true;
}
