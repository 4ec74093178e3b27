// Saves, hashes and restores a mote_crowd.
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

// Only runs of cells that differ are set, since walls and links follow from each.
static void serialize_terrain(serializer *stream, nav_grid *map) {
    for (int row = 0; row < map->height; row++) {
        float *costs = map->costs + cell_index(map, 0, row);
        size_t width = (size_t)map->width;
        const uint8_t *found =
            mote_serialize_words(stream, serializer_reads(stream) ? NULL : costs, width);
        if (!found || memcmp(found, costs, 4 * width) == 0)
            continue;

        for (size_t left = 0, right = 0; left < width; left = right) {
            uint32_t bits = serialized_word(found, left);
            bool differs = false;
            for (; right < width && serialized_word(found, right) == bits; right++)
                differs |= bits_of_float(costs[right]) != bits;

            mote_serialize_require(stream, is_cost(float_of_bits(bits)), "a cell's cost");
            if (differs && serializer_restores(stream))
                mote_nav_grid_set_cost(map, (cell_box){(int)left, row, (int)right, row + 1},
                                       float_of_bits(bits));
        }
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

    const char *what = "a waypoint";
    mote_serialize_int(stream, &book->live_legs, 0, book->leg_capacity, what);
    int count = mote_serialize_count(stream, &book->leg_count, book->leg_capacity, what);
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

// Each row must have one slot, and all other slots must be on the free list.
static bool are_slots_sound(const uint8_t *slots, int slot_count, int free_slot, int count,
                            int32_t *seen) {
    memset(seen, 0, (size_t)count * sizeof *seen);
    int used = 0;
    for (int i = 0; i < slot_count; i++) {
        uint32_t row = serialized_word(slots, 2 * (size_t)i);
        if (serialized_word(slots, 2 * (size_t)i + 1) & 1 &&
            (used++, row >= (uint32_t)count || seen[row]++))
            return false;
    }

    for (int i = used; i < slot_count; i++) {
        if (free_slot < 0 || free_slot >= slot_count ||
            serialized_word(slots, 2 * (size_t)free_slot + 1) & 1)
            return false;
        free_slot = (int32_t)serialized_word(slots, 2 * (size_t)free_slot);
    }
    return used == count && free_slot == -1;
}

static int serialize_slots(serializer *stream, mote_crowd *crowd) {
    int capacity = crowd->solver->desc.capacity;
    int slots = mote_serialize_count(stream, &crowd->slot_count, MAX_AGENTS, "a count of agents");
    if (serializer_reads(stream) && slots > capacity)
        mote_serialize_refuse(stream, "the snapshot needs a capacity of %d agents", slots);
    slots = MIN(slots, capacity);

    int count = mote_serialize_count(stream, &crowd->view.count, slots, "a count of agents");
    int free_slot = mote_serialize_int(stream, &crowd->free_slot, -1, slots - 1, "a handle");
    const uint8_t *found = mote_serialize_words(stream, crowd->slots, 2 * (size_t)slots);
    if (found && !serializer_restores(stream))
        mote_serialize_require(
            stream, are_slots_sound(found, slots, free_slot, count, crowd->orders.numbers),
            "a handle");

    for (int i = 0; serializer_restores(stream) && i < slots; i++)
        if (is_in_use(crowd->slots[i]))
            crowd->handles[crowd->slots[i].row] = handle_of(crowd, i);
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
    case COLUMN_SPEED:
    case COLUMN_MASS:
    case COLUMN_REELING:
        mote_serialize_floats(stream, values, count, 0, FLT_MAX, what);
        break;
    case COLUMN_RADIUS:
        mote_serialize_floats(stream, values, count, 0, MOTE_MAP_MAX_SIDE * crowd->solver->map.cell,
                              what);
        break;
    default:
        if (column == COLUMN_ORDER || column >= COLUMN_ATTRIBUTES)
            mote_serialize_words(stream, values, count);
        else
            mote_serialize_floats(stream, values, count, -FLT_MAX, FLT_MAX, what);
    }
}

static void serialize_agents(serializer *stream, mote_crowd *crowd, int leg_count) {
    int count = serialize_slots(stream, crowd);
    mote_serialize_flag(stream, &crowd->has_speeds);
    mote_serialize_flag(stream, &crowd->has_radii);

    uint64_t varied = mote_serialize_long(stream, &crowd->varied);
    for (int i = 0; i < crowd->column_count; i++) {
        if (varied >> i & 1)
            serialize_column(stream, crowd, i, (size_t)count, leg_count);
        else
            for (int row = 0; serializer_restores(stream) && row < count; row++)
                put_word(crowd, i, row, crowd->usual[i]);
    }

    int arrivals = mote_serialize_count(stream, &crowd->view.arrival_count,
                                        crowd->solver->desc.capacity, "the number of arrivals");
    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, arrivals); i++) {
        mote_serialize_long(stream, &crowd->arrivals[i].agent);
        mote_serialize_int(stream, &crowd->arrivals[i].goal, MOTE_ORDER_DONE,
                           MOTE_CROWD_MAX_GOALS - 1, "an arrival");
    }
    serializer_end_run(stream, start, arrivals);
}

static void serialize_whole(serializer *stream, void *pointer) {
    mote_crowd *crowd = pointer;
    crowd_solver *solver = crowd->solver;
    serialize_setup(stream, crowd);
    serialize_terrain(stream, &solver->map);
    mote_serialize_crowd(stream, solver, serialize_goals(stream, &solver->plan));
    serialize_agents(stream, crowd, serialize_orders(stream, &crowd->orders, &solver->map));
}

static snapshot_subject subject_of(const mote_crowd *crowd) {
    return (snapshot_subject){"motecrwd", "a crowd's snapshot", serialize_whole,
                              (mote_crowd *)crowd};
}

size_t mote_crowd_snapshot_size(const mote_crowd *crowd) {
    return crowd ? mote_snapshot_measure(subject_of(crowd), SERIALIZE_SIZE) : 0;
}

size_t mote_crowd_save(const mote_crowd *crowd, void *bytes, size_t room, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error) || !check_not_null(bytes, "buffer", error))
        return 0;
    return mote_snapshot_write(subject_of(crowd), bytes, room, error);
}

bool mote_crowd_restore(mote_crowd *crowd, const void *bytes, size_t size, mote_error *error) {
    if (!check_not_null(crowd, "crowd", error) || !check_not_null(bytes, "buffer", error) ||
        !mote_snapshot_check_frame(subject_of(crowd), bytes, size, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool is_valid = mote_snapshot_read(subject_of(crowd), SERIALIZE_CHECK, bytes, size, error);
    if (is_valid) {
        mote_snapshot_read(subject_of(crowd), SERIALIZE_RESTORE, bytes, size, NULL);
        crowd->index.is_built = false;
        mote_crowd_update_view(crowd);
    }
    float_mode_leave(host_mode);
    return is_valid;
}

uint64_t mote_crowd_hash(const mote_crowd *crowd) {
    serializer stream = {.task = SERIALIZE_HASH};
    if (crowd)
        serialize_whole(&stream, (mote_crowd *)crowd);
    return stream.hash;
}
