// Serializes what the crowd solver keeps from one step to the next: pressure, routes, and those
// that are half built. Grids are stored without their borders, so that no snapshot can turn a
// border into free ground.
#include "solvers/crowd/serialize.h"

#include <float.h>

// A wave adds at most two entries for each cell to those that wait, whatever its distances are.
#define WAITING_PER_CELL (ENTRIES_PER_CELL - 2)

static void serialize_cells(serializer *stream, const nav_grid *map, cell_box area, int32_t *grid,
                            int32_t max, const char *what) {
    for (int row = area.top; row < area.bottom; row++)
        mote_serialize_ints(stream, grid + cell_index(map, area.left, row),
                            (size_t)(area.right - area.left), 0, max, what);
}

static cell_box serialize_box(serializer *stream, const nav_grid *map, cell_box *box) {
    const char *what = "a route's extent";
    cell_box found;
    found.left = mote_serialize_int(stream, &box->left, 0, map->width, what);
    found.top = mote_serialize_int(stream, &box->top, 0, map->height, what);
    found.right = mote_serialize_int(stream, &box->right, found.left, map->width, what);
    found.bottom = mote_serialize_int(stream, &box->bottom, found.top, map->height, what);
    return stream->task == SERIALIZE_LIMIT ? all_cells(map) : found;
}

// In version 1, routes covered the whole of any map.
static bool has_extents(const serializer *stream, const nav_grid *map) {
    return is_large(map) && stream->version != 1;
}

static int serialize_margin(serializer *stream, const nav_grid *map, int margin) {
    if (!has_extents(stream, map))
        return MOTE_MAP_MAX_SIDE;
    return mote_serialize_int(stream, &margin, LEAST_MARGIN, MOTE_MAP_MAX_SIDE, "a route's margin");
}

static route_extent serialize_extent(serializer *stream, const nav_grid *map, route_extent extent) {
    if (!has_extents(stream, map))
        return whole_extent(map);

    cell_box area = extent.area = serialize_box(stream, map, &extent.area);
    mote_serialize_require(stream,
                           area.left % MAX_LANES == 0 &&
                               (area.right % MAX_LANES == 0 || area.right == map->width),
                           "a route's extent");
    extent.goals = serialize_box(stream, map, &extent.goals);
    extent.margin = serialize_margin(stream, map, extent.margin);
    return extent;
}

// Takes and returns a cell index, which is stored without the grid's padding.
static int serialize_cell(serializer *stream, const nav_grid *map, int cell) {
    int row = row_of_cell(map, cell);
    int column = column_of_cell(map, cell);
    int number = mote_serialize_int(stream, &(int){row * map->width + column}, 0,
                                    map->width * map->height - 1, "a cell of a route");
    return cell_index(map, number % map->width, number / map->width);
}

// The walls in the words follow from the costs, so only the routes are restored.
static void serialize_headings(serializer *stream, const nav_grid *map, cell_box area, int group) {
    size_t width = (size_t)(area.right - area.left);
    for (int row = area.top; row < area.bottom; row++) {
        uint32_t *words = group_words(map, group) + cell_index(map, area.left, row);
        const uint8_t *found =
            mote_serialize_words(stream, serializer_reads(stream) ? NULL : words, width);
        for (size_t i = 0; serializer_restores(stream) && i < width; i++)
            words[i] = (words[i] & WALL_BITS) | (serialized_word(found, i) & ~(uint32_t)WALL_BITS);
    }
}

// The queued cells are stored in the order in which they will be settled. Each has its bucket,
// counted from the current one.

static int32_t *bucket_at(wavefront *front, int later) {
    return &front->buckets[(uint32_t)(front->current + later) % BUCKET_COUNT];
}

static void write_waiting_cell(serializer *stream, const nav_grid *map, int cell, int later) {
    serialize_cell(stream, map, cell);
    mote_serialize_word(stream, &(uint32_t){(uint32_t)later});
}

// A flood fill keeps its queue in the entries from `head` up to `tail`, and uses no buckets.
typedef struct flood_queue {
    int *head, *tail;
} flood_queue;

static void write_waiting(serializer *stream, const nav_grid *map, wavefront *front,
                          flood_queue flood) {
    if (flood.head) {
        for (int i = *flood.head; i < *flood.tail; i++)
            write_waiting_cell(stream, map, front->entries[i].cell, 0);
        return;
    }

    for (int later = 0; later < BUCKET_COUNT; later++)
        for (int32_t at = *bucket_at(front, later); at; at = front->entries[at].next)
            write_waiting_cell(stream, map, front->entries[at].cell, later);
}

// Entry 0 ends a list, so entries start from 1.
static void read_waiting(serializer *stream, const nav_grid *map, cell_box area, wavefront *front,
                         bool is_flood, int count) {
    bool links = serializer_restores(stream) && !is_flood;
    for (int i = 1, last = 0; i <= count && !stream->has_failed; i++) {
        int cell = serialize_cell(stream, map, 0);
        mote_serialize_require(stream, has_cell(map, area, cell), "a cell of a route");
        int later =
            mote_serialize_int(stream, &(int){0}, last, BUCKET_COUNT - 1, "a route's bucket");
        if (serializer_restores(stream))
            front->entries[i] = (wave_entry){cell, 0};
        if (links)
            *(i > 1 && later == last ? &front->entries[i - 1].next : bucket_at(front, later)) = i;
        last = later;
    }

    if (links)
        front->used = front->waiting = count;
}

// Before restoring, the wave must be started afresh.
static void serialize_waiting(serializer *stream, const nav_grid *map, cell_box area,
                              wavefront *front, flood_queue flood) {
    int waiting = flood.head ? *flood.tail - *flood.head : front->waiting;
    int count = mote_serialize_count(stream, &waiting, WAITING_PER_CELL * map->width * map->height,
                                     "the length of a route's queue");
    if (serializer_reads(stream)) {
        read_waiting(stream, map, area, front, flood.head != NULL, count);
    } else if (serializer_measures(stream)) {
        uint64_t start = stream->at;
        write_waiting_cell(stream, map, 0, 0);
        serializer_end_run(stream, start, count);
    } else {
        write_waiting(stream, map, front, flood);
    }

    if (serializer_restores(stream) && flood.head) {
        *flood.head = 1;
        *flood.tail = 1 + count;
    }
}

static void serialize_island(serializer *stream, const nav_grid *map, cell_box area,
                             island *region) {
    int cell = serialize_cell(stream, map, region->cell);
    mote_serialize_words(stream, &region->gap, 1);
    mote_serialize_require(stream, has_cell(map, area, cell), "a cell of a route");
    if (has_extents(stream, map))
        mote_serialize_flag(stream, &region->is_open);
    if (serializer_restores(stream))
        region->cell = cell;
}

static void serialize_rebuild(serializer *stream, planner *plan, route_phase phase) {
    const nav_grid *map = plan->map;
    wavefront *front = &plan->front;
    mote_serialize_int(stream, &plan->free_cells, 0, map->size, "a count of cells");
    mote_serialize_int(stream, &front->settled, 0, INT32_MAX / 2, "a count of cells");
    mote_serialize_int(stream, &plan->cursor, 0, map->size, "a route's cursor");
    mote_serialize_int(stream, &front->current, 0, INT32_MAX / 64, "a route's bucket");

    route_extent extent = serialize_extent(stream, map, plan->extent);
    if (serializer_restores(stream)) {
        plan->extent = extent;
        plan->flooded = plan->best_open = (island){0};
        mote_wave_fence(front, map, extent.area);
    }

    if (phase == ROUTE_FLOOD)
        serialize_island(stream, map, extent.area, &plan->flooded);
    if (has_extents(stream, map) &&
        mote_serialize_count(stream, &(int){plan->best_open.cell != 0}, 1, "a route's region"))
        serialize_island(stream, map, extent.area, &plan->best_open);

    serialize_cells(stream, map, extent.area, front->costs, MAX_WAVE_COST, "a route's cost");
    serialize_cells(stream, map, extent.area, front->distances, UNREACHED, "a route's distance");
    serialize_cells(stream, map, extent.area, plan->owners, MOTE_CROWD_MAX_GOALS, "a cell's goal");
    flood_queue flood = {&plan->flood_head, &plan->flood_tail};
    serialize_waiting(stream, map, extent.area, front,
                      phase == ROUTE_FLOOD ? flood : (flood_queue){0});
}

// In version 1 groups only took turns. A flag in the group's word says that more than that follows.
static void serialize_turns(serializer *stream, planner *plan, uint32_t stale) {
    const char *what = "a route's group";
    int last = plan->map->group_count - 1;
    bool has_more = plan->urgent || plan->newest || plan->turn != plan->group || plan->is_favour ||
                    plan->was_interrupted;
    int word = mote_serialize_count(stream, &(int){plan->group + has_more * MOTE_CROWD_MAX_GROUPS},
                                    MOTE_CROWD_MAX_GROUPS + last, what);
    mote_serialize_require(stream, word % MOTE_CROWD_MAX_GROUPS <= last, what);
    if (serializer_restores(stream)) {
        plan->group = plan->turn = word % MOTE_CROWD_MAX_GROUPS;
        plan->urgent = 0;
        plan->newest = 0;
        plan->is_favour = plan->was_interrupted = false;
    }
    if (word < MOTE_CROWD_MAX_GROUPS)
        return;

    uint32_t urgent = mote_serialize_word(stream, &plan->urgent);
    mote_serialize_require(stream, !(urgent & ~stale), "the set of urgent routes");
    mote_serialize_int(stream, &plan->newest, 0, last, what);
    mote_serialize_int(stream, &plan->turn, 0, last, what);
    mote_serialize_flag(stream, &plan->is_favour);
    mote_serialize_flag(stream, &plan->was_interrupted);
}

static void serialize_routes(serializer *stream, planner *plan, int goal_count) {
    const nav_grid *map = plan->map;
    mote_serialize_match(stream, (uint32_t)goal_count, "the number of goals");
    for (target *goal = plan->targets; goal < plan->targets + goal_count; goal++) {
        mote_serialize_floats(stream, &goal->x, 1, -FLT_MAX, FLT_MAX, "a goal's position");
        mote_serialize_floats(stream, &goal->y, 1, -FLT_MAX, FLT_MAX, "a goal's position");
        mote_serialize_floats(stream, &goal->radius, 1, 0, FLT_MAX, "a goal's radius");
    }

    for (int group = 0; group < map->group_count; group++) {
        int margin = serialize_margin(stream, map, plan->margins[group]);
        route_extent extent = serialize_extent(stream, map, plan->extents[group]);
        if (serializer_restores(stream)) {
            plan->margins[group] = margin;
            plan->agent_boxes[group] = (cell_box){0, 0, 0, 0};
            mote_planner_set_extent(plan, group, extent);
        }

        serialize_headings(stream, map, extent.area, group);
        serialize_cells(stream, map, extent.area, plan->distances[group], UNREACHED,
                        "a route's distance");
    }

    mote_serialize_floats(stream, &plan->congestion, 1, 0, MAX_CONGESTION, "the congestion");
    uint32_t stale = mote_serialize_word(stream, &plan->stale);
    mote_serialize_require(stream, stale >> (map->group_count - 1) <= 1, "the set of stale routes");
    serialize_turns(stream, plan, stale);

    route_phase phase = (route_phase)mote_serialize_count(stream, &(int){(int)plan->phase},
                                                          ROUTE_FLOOD, "a route's phase");
    if (serializer_restores(stream)) {
        plan->phase = phase;
        mote_wave_start(&plan->front, 0);
    }
    if (phase != ROUTE_IDLE)
        serialize_rebuild(stream, plan, phase);
}

static void serialize_search_aim(serializer *stream, route_search *search) {
    const char *what = "an order's search";
    const nav_grid *map = search->map;
    int key = mote_serialize_int(stream, &search->wanted.key, 0, INT32_MAX, what);
    mote_serialize_require(
        stream, has_cell(map, all_cells(map), goal_of(key)) && group_of_key(key) < map->group_count,
        what);
    mote_serialize_word(stream, &search->wanted.order);
    mote_serialize_word(stream, &search->wanted.is_stale);

    mote_vec2 *points[] = {&search->shape.goal, &search->shape.low, &search->shape.high};
    for (int i = 0; i < COUNT_OF(points); i++) {
        mote_serialize_floats(stream, &points[i]->x, 1, 0, (float)map->width, what);
        mote_serialize_floats(stream, &points[i]->y, 1, 0, (float)map->height, what);
    }
    mote_serialize_floats(stream, &search->shape.bound, 1, 0, INFINITY, what);
    mote_serialize_floats(stream, &search->slack, 1, 0, MAX_SLACK, what);
}

void mote_serialize_search(serializer *stream, route_search *search) {
    const char *what = "an order's search";
    const nav_grid *map = search->map;
    wavefront *front = &search->front;
    search_phase phase =
        (search_phase)mote_serialize_count(stream, &(int){(int)search->phase}, SEARCH_ENCODE, what);
    if (serializer_restores(stream))
        search->phase = phase;
    if (phase == SEARCH_IDLE)
        return;

    serialize_search_aim(stream, search);
    cell_box area = serialize_box(stream, map, &search->area);
    int row = mote_serialize_int(stream, &search->row, area.top, area.bottom, what);
    int nearest = serialize_cell(stream, map, search->nearest);
    if (serializer_restores(stream)) {
        search->nearest = nearest;
        search->encoded_rows = 0;
        mote_wave_fence(front, map, area);
        mote_wave_start(front, 0);
    }

    cell_box filled = {area.left, area.top, area.right,
                       phase == SEARCH_PREPARE ? row : area.bottom};
    serialize_cells(stream, map, filled, front->costs, MAX_WAVE_COST, what);
    serialize_cells(stream, map, filled, front->distances, UNREACHED, what);
    if (is_spreading(phase) || stream->task == SERIALIZE_LIMIT) {
        mote_serialize_int(stream, &front->current, 0, INT32_MAX / 64, what);
        serialize_waiting(stream, map, area, front, (flood_queue){0});
    }
}

static cell_box serialize_window(serializer *stream, const nav_grid *map, cell_box old) {
    const char *what = "the pressure's window";
    int columns = ROUND_UP(map->width + 1, MAX_LANES);
    int width = mote_serialize_count(stream, &(int){old.right - old.left}, columns, what);
    int height = mote_serialize_count(stream, &(int){old.bottom - old.top}, map->height + 1, what);
    int left = mote_serialize_int(stream, &old.left, 0, columns - width, what);
    int top = mote_serialize_int(stream, &old.top, 0, map->height + 1 - height, what);
    mote_serialize_require(stream, left % MAX_LANES == 0 && width % MAX_LANES == 0, what);
    return stream->task == SERIALIZE_LIMIT ? (cell_box){0, 0, width, height}
                                           : (cell_box){left, top, left + width, top + height};
}

static void serialize_pressure(serializer *stream, pressure *press) {
    // A step sets these before it uses them, but overlays are drawn between steps.
    mote_serialize_floats(stream, &press->tuning.limit, 1, 0, FLT_MAX, "the density's limit");
    mote_serialize_floats(stream, &press->tuning.braking, 1, 0, INFINITY, "the braking pressure");

    cell_box window = serialize_window(stream, press->map, press->window);
    if (serializer_restores(stream))
        mote_pressure_clear(press, window);

    float *grids[] = {press->fill, press->mean_fill, press->values};
    for (int i = 0; i < COUNT_OF(grids); i++)
        for (int row = window.top; row < window.bottom; row++)
            mote_serialize_floats(stream, grids[i] + cell_index(press->map, window.left, row),
                                  (size_t)(window.right - window.left), 0, MAX_PRESSURE,
                                  "a density or a pressure");
    if (serializer_restores(stream))
        mote_pressure_make_field(press);
}

void mote_serialize_crowd_solver(serializer *stream, crowd_solver *solver, int goal_count) {
    mote_serialize_match(stream, (uint32_t)solver->map.width, "the map's width");
    mote_serialize_match(stream, (uint32_t)solver->map.height, "the map's height");
    mote_serialize_match(stream, (uint32_t)solver->map.group_count, "the number of groups");

    mote_serialize_flag(stream, &solver->started);
    mote_serialize_word(stream, &solver->now.clock);
    mote_serialize_long(stream, &solver->relocated);
    mote_serialize_floats(stream, &solver->since_replan, 1, 0, FLT_MAX, "the routes' age");
    mote_serialize_floats(stream, &solver->walked_since_sort, 1, 0, FLT_MAX, "the rows' disorder");
    mote_serialize_int(stream, &solver->sorted_count, 0, MAX_AGENTS, "a count of agents");

    serialize_pressure(stream, &solver->press);
    serialize_routes(stream, &solver->plan, goal_count);
}
