// Serializes what the crowd solver keeps from one step to the next: pressure, routes, and the route
// that is half rebuilt. Grids are stored without their borders, so that no snapshot can turn a
// border into free ground.
#include "solvers/crowd/serialize.h"

#include <float.h>

// A wave adds at most two entries for each cell to those that wait, whatever its distances are.
#define WAITING_PER_CELL (ENTRIES_PER_CELL - 2)

static void serialize_cells(serializer *stream, const nav_grid *map, int32_t *grid, int32_t max,
                            const char *what) {
    for (int row = 0; row < map->height; row++)
        mote_serialize_ints(stream, grid + cell_index(map, 0, row), (size_t)map->width, 0, max,
                            what);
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
static void serialize_headings(serializer *stream, const nav_grid *map, int group) {
    for (int row = 0; row < map->height; row++) {
        uint32_t *words = group_words(map, group) + cell_index(map, 0, row);
        const uint8_t *found = mote_serialize_words(stream, serializer_reads(stream) ? NULL : words,
                                                    (size_t)map->width);
        for (int i = 0; serializer_restores(stream) && i < map->width; i++)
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

static void write_waiting(serializer *stream, planner *plan) {
    wavefront *front = &plan->front;
    if (plan->phase == ROUTE_FLOOD) {
        for (int i = plan->flood_head; i < plan->flood_tail; i++)
            write_waiting_cell(stream, plan->map, front->entries[i].cell, 0);
        return;
    }

    for (int later = 0; later < BUCKET_COUNT; later++)
        for (int32_t at = *bucket_at(front, later); at; at = front->entries[at].next)
            write_waiting_cell(stream, plan->map, front->entries[at].cell, later);
}

// Entry 0 ends a list, so entries start from 1.
static void read_waiting(serializer *stream, planner *plan, int count) {
    wavefront *front = &plan->front;
    bool links = serializer_restores(stream) && plan->phase != ROUTE_FLOOD;
    for (int i = 1, last = 0; i <= count && !stream->has_failed; i++) {
        int cell = serialize_cell(stream, plan->map, 0);
        int later =
            mote_serialize_int(stream, &(int){0}, last, BUCKET_COUNT - 1, "a route's bucket");
        if (serializer_restores(stream))
            front->entries[i] = (wave_entry){cell, 0};
        if (links)
            *(i > 1 && later == last ? &front->entries[i - 1].next : bucket_at(front, later)) = i;
        last = later;
    }

    if (serializer_restores(stream)) {
        front->used = front->waiting = links ? count : 0;
        plan->flood_head = 1;
        plan->flood_tail = 1 + count;
    }
}

static void serialize_waiting(serializer *stream, planner *plan) {
    int waiting =
        plan->phase == ROUTE_FLOOD ? plan->flood_tail - plan->flood_head : plan->front.waiting;
    int count = mote_serialize_count(stream, &waiting,
                                     WAITING_PER_CELL * plan->map->width * plan->map->height,
                                     "the length of a route's queue");
    if (serializer_reads(stream)) {
        read_waiting(stream, plan, count);
    } else if (serializer_measures(stream)) {
        uint64_t start = stream->at;
        write_waiting_cell(stream, plan->map, 0, 0);
        serializer_end_run(stream, start, count);
    } else {
        write_waiting(stream, plan);
    }
}

static void serialize_rebuild(serializer *stream, planner *plan, route_phase phase) {
    const nav_grid *map = plan->map;
    wavefront *front = &plan->front;
    mote_serialize_int(stream, &plan->free_cells, 0, map->size, "a count of cells");
    mote_serialize_int(stream, &front->settled, 0, INT32_MAX / 2, "a count of cells");
    mote_serialize_int(stream, &plan->cursor, 0, map->size, "a route's cursor");
    mote_serialize_int(stream, &front->current, 0, INT32_MAX / 64, "a route's bucket");

    if (phase == ROUTE_FLOOD) {
        int nearest = serialize_cell(stream, map, plan->nearest_cell);
        mote_serialize_words(stream, &plan->nearest_gap, 1);
        if (serializer_restores(stream))
            plan->nearest_cell = nearest;
    }

    serialize_cells(stream, map, front->costs, MAX_WAVE_COST, "a route's cost");
    serialize_cells(stream, map, front->distances, UNREACHED, "a route's distance");
    serialize_cells(stream, map, plan->owners, MOTE_CROWD_MAX_GOALS, "a cell's goal");
    serialize_waiting(stream, plan);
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
        serialize_headings(stream, map, group);
        serialize_cells(stream, map, plan->distances[group], UNREACHED, "a route's distance");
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
