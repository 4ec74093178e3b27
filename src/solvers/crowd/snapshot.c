// Saves, hashes and restores a mote_crowd. A sim's is saved with all of its sim.
#include "mote/snapshot.h"
#include "base/simd/float_mode.h"
#include "base/snapshot_file.h"
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/serialize.h"

#include <float.h>

static void expect_same(serializer *stream, uint32_t value, const char *what) {
    if (mote_serialize_word(stream, &(uint32_t){value}) != value)
        mote_serialize_refuse(stream, "the snapshot is of another crowd: %s differs", what);
}

static void serialize_setup(serializer *stream, const mote_crowd *crowd) {
    const crowd_solver *solver = crowd->solver;
    expect_same(stream, (uint32_t)solver->map.width, "the map's width");
    expect_same(stream, (uint32_t)solver->map.height, "the map's height");
    expect_same(stream, bits_of_float(solver->map.cell), "the size of a cell");
    expect_same(stream, (uint32_t)solver->desc.attribute_count, "the number of attributes");
    expect_same(stream, (uint32_t)solver->map.group_count, "the number of groups");
    for (int i = 0; i < solver->map.group_count; i++) {
        expect_same(stream, bits_of_float(solver->speeds[i]), "a group's speed");
        expect_same(stream, bits_of_float(solver->radii[i]), "a group's radius");
    }
}

// A row of terrain is stored as runs of one cost.
typedef struct cost_run {
    int32_t end; // the column after its last
    float cost;
} cost_run;

static void write_terrain_row(serializer *stream, const nav_grid *map, int row) {
    const float *costs = map->costs + cell_index(map, 0, row);
    cost_run runs[MOTE_MAP_MAX_SIDE];
    int count = 0;
    for (int end = 1; end <= map->width; end++)
        if (end == map->width || costs[end] != costs[end - 1])
            runs[count++] = (cost_run){end, fabsf(costs[end - 1])};

    count = mote_serialize_count(stream, &count, map->width, "a row of terrain");
    mote_serialize_words(stream, runs, 2 * (size_t)count);
}

static void read_terrain_row(serializer *stream, nav_grid *map, int row) {
    int count = mote_serialize_count(stream, &(int){0}, map->width, "a row of terrain");
    const uint8_t *found = mote_serialize_words(stream, NULL, 2 * (size_t)count);
    float costs[MOTE_MAP_MAX_SIDE];
    int column = 0;
    for (int i = 0; found && i < count; i++) {
        cost_run run;
        memcpy(&run, found + i * sizeof run, sizeof run);
        mote_serialize_require(stream, is_cost(run.cost) && run.end <= map->width, "a cell's cost");
        while (column < MIN(run.end, map->width))
            costs[column++] = run.cost;
    }

    mote_serialize_require(stream, column == map->width, "a row of terrain");
    if (serializer_restores(stream))
        mote_nav_grid_set_row(map, row, costs);
}

static void serialize_terrain(serializer *stream, nav_grid *map) {
    for (int row = 0; row < map->height; row++) {
        if (serializer_reads(stream))
            read_terrain_row(stream, map, row);
        else
            write_terrain_row(stream, map, row);
    }
}

// The solver stores the rest of each goal: what can change in a scene.
static int serialize_goals(serializer *stream, planner *plan) {
    int count = mote_serialize_count(stream, &(int){plan->target_count}, MOTE_CROWD_MAX_GOALS,
                                     "the number of goals");
    if (serializer_restores(stream))
        mote_planner_set_goal_count(plan, count);

    for (target *goal = plan->targets; goal < plan->targets + count; goal++) {
        mote_serialize_floats(stream, &goal->half_width, 1, 0, FLT_MAX, "a goal's width");
        mote_serialize_floats(stream, &goal->half_height, 1, 0, FLT_MAX, "a goal's height");
        mote_serialize_int(stream, &goal->group, MOTE_ALL_GROUPS, plan->map->group_count - 1,
                           "a goal's group");
        mote_serialize_word(stream, &goal->exit);
    }
    return count;
}

static int serialize_orders(serializer *stream, order_book *book, const nav_grid *map) {
    mote_serialize_word(stream, &book->serial);
    mote_serialize_int(stream, &book->credit, -INT32_MAX, 0, "the routes' credit");
    mote_serialize_flag(stream, &book->is_planning);
    mote_serialize_route_cache(stream, book->cache, map);
    mote_serialize_int(stream, &book->interrupted, 0, INT32_MAX, "an order's search");
    mote_serialize_search(stream, &book->search);

    const char *what = "a waypoint";
    int most = MAX(book->leg_capacity, legs_for(MIN(stream->max_rows, MAX_AGENTS)));
    mote_serialize_int(stream, &book->live_legs, 0, most, what);
    int count = mote_serialize_count(stream, &book->leg_count, most, what);
    if (count > book->leg_capacity)
        stream->rows_needed = MAX(stream->rows_needed, count / LEGS_PER_AGENT);

    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count); i++) {
        order_leg *leg = &book->legs[i];
        mote_serialize_floats(stream, &leg->end.x, 1, 0, FLT_MAX, what);
        mote_serialize_floats(stream, &leg->end.y, 1, 0, FLT_MAX, what);
        mote_serialize_floats(stream, &leg->radius, 1, 0, FLT_MAX, what);
        mote_serialize_ints(stream, &leg->is_last, 1, 0, 1, what);
    }
    serializer_end_run(stream, start, count);
    return count;
}

static int serialize_handles(serializer *stream, mote_crowd *crowd) {
    int capacity = MAX(crowd->solver->desc.capacity, stream->max_rows);
    int count = mote_serialize_count(stream, &crowd->view.count, MAX_AGENTS, "a count of agents");
    if (serializer_reads(stream) && count > capacity)
        mote_serialize_refuse(stream, "the snapshot needs a capacity of %d agents", count);
    count = MIN(count, capacity);
    stream->rows_needed = MAX(stream->rows_needed, count);

    // No handle is 0, now or after any number of additions.
    mote_serialize_require(stream, mote_serialize_long(stream, &crowd->last) <= INT64_MAX,
                           "a handle");
    const uint8_t *found = mote_serialize_words(stream, crowd->handles, 2 * (size_t)count);
    for (size_t i = 0; found && stream->task == SERIALIZE_CHECK && i < (size_t)count; i++)
        mote_serialize_require(
            stream, serialized_word(found, 2 * i) | serialized_word(found, 2 * i + 1), "a handle");

    if (serializer_restores(stream))
        mote_crowd_fill_table(crowd);
    return count;
}

static void serialize_column(serializer *stream, mote_crowd *crowd, int column, size_t count,
                             int leg_count) {
    const char *what = "an agent's state";
    void *values = crowd->columns[column];
    switch (column) {
    case COLUMN_GROUP:
        mote_serialize_ints(stream, values, count, 0, crowd->solver->map.group_count - 1, what);
        break;
    case COLUMN_TEAM:
        mote_serialize_ints(stream, values, count, 0, MOTE_CROWD_MAX_TEAMS - 1, what);
        break;
    case COLUMN_ARRIVED:
        mote_serialize_ints(stream, values, count, 0, MOTE_CROWD_MAX_GOALS, what);
        break;
    case COLUMN_DUTY:
        mote_serialize_ints(stream, values, count, 0, ALL_DUTIES, what);
        break;
    case COLUMN_LEG:
        mote_serialize_ints(stream, values, count, 0, MAX(leg_count - 1, 0), what);
        break;
    case COLUMN_MASS:
    case COLUMN_OWN_RADIUS:
        mote_serialize_floats(stream, values, count, 0, FLT_MAX, what);
        break;
    default:
        if (column == COLUMN_ORDER || column >= COLUMN_ATTRIBUTES)
            mote_serialize_words(stream, values, count);
        else
            mote_serialize_floats(stream, values, count, -FLT_MAX, FLT_MAX, what);
    }
}

static void serialize_agents(serializer *stream, mote_crowd *crowd, int leg_count) {
    int count = serialize_handles(stream, crowd);
    uint64_t derived = 1u << COLUMN_RADIUS | 1u << COLUMN_SPEED;
    uint64_t stored = ~(crowd->borrowed | derived);
    uint64_t varied = stored & mote_serialize_long(stream, &(uint64_t){crowd->varied & stored});
    if (serializer_restores(stream))
        crowd->varied = varied | crowd->borrowed;

    for (int i = 0; i < crowd->column_count; i++) {
        if ((stream->task == SERIALIZE_LIMIT ? stored : varied) >> i & 1)
            serialize_column(stream, crowd, i, (size_t)count, leg_count);
        else if (serializer_restores(stream) && !is_borrowed(crowd, i))
            for (int row = 0; row < count; row++)
                put_word(crowd, i, row, crowd->usual[i]);
    }
}

// A crowd with no handles passes over them.
void mote_serialize_arrivals(serializer *stream, mote_crowd *crowd) {
    int most = serializer_reads(stream) ? MAX_AGENTS : 0;
    if (crowd->handles && !most)
        most = MAX(crowd->solver->desc.capacity, stream->max_rows);
    int count = mote_serialize_count(stream, &(int){crowd->view.arrival_count}, most,
                                     "the number of arrivals");
    int kept = crowd->handles ? MIN(count, crowd->solver->desc.capacity) : 0;
    if (serializer_restores(stream))
        crowd->view.arrival_count = kept;

    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count) && !stream->has_failed; i++) {
        bool is_dry_run =
            i >= kept || stream->task == SERIALIZE_CHECK || serializer_measures(stream);
        mote_arrival *arrival = is_dry_run ? &(mote_arrival){0} : &crowd->arrivals[i];
        mote_serialize_long(stream, &arrival->agent);
        mote_serialize_int(stream, &arrival->goal, MOTE_ORDER_DONE, MOTE_CROWD_MAX_GOALS - 1,
                           "an arrival");
    }
    serializer_end_run(stream, start, count);
}

void mote_serialize_crowd(serializer *stream, mote_crowd *crowd) {
    crowd_solver *solver = crowd->solver;
    serialize_terrain(stream, &solver->map);
    mote_serialize_flag(stream, &crowd->has_goals);
    mote_serialize_flag(stream, &solver->has_obstacles);
    mote_serialize_crowd_solver(stream, solver, serialize_goals(stream, &solver->plan));
    serialize_agents(stream, crowd, serialize_orders(stream, &crowd->orders, &solver->map));
}

static void serialize_whole(serializer *stream, void *crowd) {
    serialize_setup(stream, crowd);
    mote_serialize_crowd(stream, crowd);
    mote_serialize_arrivals(stream, crowd);
}

static snapshot_subject subject_of(const mote_crowd *crowd) {
    return (snapshot_subject){"motecrwd", "a crowd's snapshot", serialize_whole,
                              (mote_crowd *)crowd};
}

size_t mote_crowd_snapshot_size(const mote_crowd *crowd) {
    if (crowd && crowd->sim)
        return mote_sim_snapshot_size(crowd->sim);
    return crowd ? mote_snapshot_measure(subject_of(crowd), SERIALIZE_SIZE) : 0;
}

size_t mote_crowd_save(const mote_crowd *crowd, void *bytes, size_t room, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error) || !check_not_null(bytes, "buffer", error))
        return 0;
    if (crowd->sim)
        return mote_sim_save(crowd->sim, bytes, room, error);
    return mote_snapshot_write(subject_of(crowd), bytes, room, error);
}

bool mote_crowd_restore(mote_crowd *crowd, const void *bytes, size_t size, mote_error *error) {
    if (crowd && crowd->sim)
        return mote_sim_restore(crowd->sim, bytes, size, error);
    if (!check_not_null(crowd, "crowd", error) || !check_not_null(bytes, "buffer", error) ||
        !mote_snapshot_check_frame(subject_of(crowd), bytes, size, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool is_valid = mote_snapshot_read(subject_of(crowd), SERIALIZE_CHECK, bytes, size, error);
    if (is_valid) {
        mote_snapshot_read(subject_of(crowd), SERIALIZE_RESTORE, bytes, size, NULL);
        mote_crowd_resolve(crowd, 0, crowd->view.count);
        crowd->index.is_built = false;
        mote_crowd_update_view(crowd);
    }
    float_mode_leave(host_mode);
    return is_valid;
}

uint64_t mote_crowd_hash(const mote_crowd *crowd) {
    if (crowd && crowd->sim)
        return mote_sim_hash(crowd->sim);

    serializer stream = {.task = SERIALIZE_HASH};
    if (crowd)
        serialize_whole(&stream, (mote_crowd *)crowd);
    return stream.hash;
}
