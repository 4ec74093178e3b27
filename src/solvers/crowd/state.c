// Describes what the crowd solver keeps from one step to the next: pressure, routes, and the route
// that is half rebuilt. Grids go without their borders, which no snapshot may open.
#include "solvers/crowd/state.h"

#include <float.h>

#define MOST_PRESSURE 1e15f // far more than any crowd can make, and far from overflowing

// A wave adds at most two entries for each cell to those that wait, whatever its distances are.
#define WAITING_PER_CELL (ENTRIES_PER_CELL - 2)

static void describe_cells(ledger *book, const ground *map, int32_t *grid, int32_t max,
                           const char *what) {
    for (int row = 0; row < map->height; row++)
        mote_ledger_ints(book, grid + cell_index(map, 0, row), (size_t)map->width, 0, max, what);
}

// Takes and gives an index in the grids.
static int describe_cell(ledger *book, const ground *map, int cell) {
    int row = row_of_cell(map, cell);
    int column = column_of_cell(map, cell);
    int number = mote_ledger_int(book, &(int){row * map->width + column}, 0,
                                 map->width * map->height - 1, "a cell of a route");
    return cell_index(map, number % map->width, number / map->width);
}

// The walls in the words follow from the costs, so only the routes are restored.
static void describe_headings(ledger *book, const ground *map, int group) {
    for (int row = 0; row < map->height; row++) {
        uint32_t *words = group_words(map, group) + cell_index(map, 0, row);
        const uint8_t *found =
            mote_ledger_words(book, ledger_reads(book) ? NULL : words, (size_t)map->width);
        for (int i = 0; ledger_restores(book) && i < map->width; i++)
            words[i] = (words[i] & WALL_BITS) | (word_among(found, i) & ~(uint32_t)WALL_BITS);
    }
}

// The cells that wait, in the order in which they will be taken. Each has its bucket, counted from
// the current one.

static int32_t *bucket_at(wave *front, int later) {
    return &front->buckets[(uint32_t)(front->current + later) % BUCKET_COUNT];
}

static void write_waiting_cell(ledger *book, const ground *map, int cell, int later) {
    describe_cell(book, map, cell);
    mote_ledger_word(book, &(uint32_t){(uint32_t)later});
}

static void write_waiting(ledger *book, planner *plan) {
    wave *front = &plan->front;
    if (plan->phase == ROUTE_FLOOD) {
        for (int i = plan->flood_head; i < plan->flood_tail; i++)
            write_waiting_cell(book, plan->map, front->entries[i].cell, 0);
        return;
    }

    for (int later = 0; later < BUCKET_COUNT; later++)
        for (int32_t at = *bucket_at(front, later); at; at = front->entries[at].next)
            write_waiting_cell(book, plan->map, front->entries[at].cell, later);
}

// Entry 0 ends a list, so they start from 1.
static void read_waiting(ledger *book, planner *plan, int count) {
    wave *front = &plan->front;
    bool links = ledger_restores(book) && plan->phase != ROUTE_FLOOD;
    for (int i = 1, last = 0; i <= count && !book->has_failed; i++) {
        int cell = describe_cell(book, plan->map, 0);
        int later = mote_ledger_int(book, &(int){0}, last, BUCKET_COUNT - 1, "a route's bucket");
        if (ledger_restores(book))
            front->entries[i] = (wave_entry){cell, 0};
        if (links)
            *(i > 1 && later == last ? &front->entries[i - 1].next : bucket_at(front, later)) = i;
        last = later;
    }

    if (ledger_restores(book)) {
        front->used = front->waiting = links ? count : 0;
        plan->flood_head = 1;
        plan->flood_tail = 1 + count;
    }
}

static void describe_waiting(ledger *book, planner *plan) {
    int waiting =
        plan->phase == ROUTE_FLOOD ? plan->flood_tail - plan->flood_head : plan->front.waiting;
    int count =
        mote_ledger_count(book, &waiting, WAITING_PER_CELL * plan->map->width * plan->map->height,
                          "the length of a route's queue");
    if (ledger_reads(book)) {
        read_waiting(book, plan, count);
    } else if (ledger_measures(book)) {
        uint64_t start = book->at;
        write_waiting_cell(book, plan->map, 0, 0);
        ledger_end_run(book, start, count);
    } else {
        write_waiting(book, plan);
    }
}

static void describe_rebuild(ledger *book, planner *plan, route_phase phase) {
    const ground *map = plan->map;
    wave *front = &plan->front;
    mote_ledger_int(book, &plan->free_cells, 0, map->size, "a count of cells");
    mote_ledger_int(book, &front->settled, 0, INT32_MAX / 2, "a count of cells");
    mote_ledger_int(book, &plan->cursor, 0, map->size, "a route's cursor");
    mote_ledger_int(book, &front->current, 0, INT32_MAX / 64, "a route's bucket");

    if (phase == ROUTE_FLOOD) {
        int nearest = describe_cell(book, map, plan->nearest_cell);
        mote_ledger_words(book, &plan->nearest_gap, 1);
        if (ledger_restores(book))
            plan->nearest_cell = nearest;
    }

    describe_cells(book, map, front->costs, MAX_WAVE_COST, "a route's cost");
    describe_cells(book, map, front->distances, UNREACHED, "a route's distance");
    describe_cells(book, map, plan->owners, plan->target_count, "a cell's goal");
    describe_waiting(book, plan);
}

static void describe_routes(ledger *book, planner *plan) {
    const ground *map = plan->map;
    mote_ledger_match(book, (uint32_t)plan->target_count, "the number of goals");
    for (target *goal = plan->targets; goal < plan->targets + plan->target_count; goal++) {
        mote_ledger_floats(book, &goal->x, 1, -FLT_MAX, FLT_MAX, "a goal's place");
        mote_ledger_floats(book, &goal->y, 1, -FLT_MAX, FLT_MAX, "a goal's place");
        mote_ledger_floats(book, &goal->radius, 1, 0, FLT_MAX, "a goal's radius");
    }

    for (int group = 0; group < map->group_count; group++) {
        describe_headings(book, map, group);
        describe_cells(book, map, plan->distances[group], UNREACHED, "a route's distance");
    }

    mote_ledger_floats(book, &plan->congestion, 1, 0, MAX_CONGESTION, "the congestion");
    uint32_t stale = mote_ledger_word(book, &plan->stale);
    mote_ledger_require(book, stale >> (map->group_count - 1) <= 1, "the set of stale routes");
    mote_ledger_int(book, &plan->group, 0, map->group_count - 1, "a route's group");

    route_phase phase = (route_phase)mote_ledger_count(book, &(int){(int)plan->phase}, ROUTE_FLOOD,
                                                       "a route's phase");
    if (ledger_restores(book)) {
        plan->phase = phase;
        mote_wave_start(&plan->front, 0);
    }
    if (phase != ROUTE_IDLE)
        describe_rebuild(book, plan, phase);
}

static cell_box describe_window(ledger *book, const ground *map, cell_box old) {
    const char *what = "the pressure's window";
    int columns = ROUND_UP(map->width + 1, MAX_LANES);
    int width = mote_ledger_count(book, &(int){old.right - old.left}, columns, what);
    int height = mote_ledger_count(book, &(int){old.bottom - old.top}, map->height + 1, what);
    int left = mote_ledger_int(book, &old.left, 0, columns - width, what);
    int top = mote_ledger_int(book, &old.top, 0, map->height + 1 - height, what);
    mote_ledger_require(book, left % MAX_LANES == 0 && width % MAX_LANES == 0, what);
    return book->task == LEDGER_LIMIT ? (cell_box){0, 0, width, height}
                                      : (cell_box){left, top, left + width, top + height};
}

static void describe_pressure(ledger *book, pressure *press) {
    // A step sets these before it uses them, but overlays are drawn between steps.
    mote_ledger_floats(book, &press->tuning.limit, 1, 0, FLT_MAX, "the density's limit");
    mote_ledger_floats(book, &press->tuning.braking, 1, 0, INFINITY, "the braking pressure");

    cell_box window = describe_window(book, press->map, press->window);
    if (ledger_restores(book))
        mote_pressure_clear(press, window);

    float *grids[] = {press->fill, press->crowding, press->values};
    for (int i = 0; i < COUNT_OF(grids); i++)
        for (int row = window.top; row < window.bottom; row++)
            mote_ledger_floats(book, grids[i] + cell_index(press->map, window.left, row),
                               (size_t)(window.right - window.left), 0, MOST_PRESSURE,
                               "a density or a pressure");
    if (ledger_restores(book))
        mote_pressure_shape(press);
}

void mote_describe_crowd(ledger *book, crowd_solver *solver) {
    mote_ledger_match(book, (uint32_t)solver->map.width, "the map's width");
    mote_ledger_match(book, (uint32_t)solver->map.height, "the map's height");
    mote_ledger_match(book, (uint32_t)solver->map.group_count, "the number of groups");

    mote_ledger_flag(book, &solver->started);
    mote_ledger_word(book, &solver->now.clock);
    mote_ledger_long(book, &solver->relocated);
    mote_ledger_floats(book, &solver->since_replan, 1, 0, FLT_MAX, "the routes' age");
    mote_ledger_floats(book, &solver->disorder, 1, 0, FLT_MAX, "the rows' disorder");
    mote_ledger_int(book, &solver->ordered_count, 0, MAX_AGENTS, "a count of agents");

    describe_pressure(book, &solver->press);
    describe_routes(book, &solver->plan);
}
