// Gives orders to a selection of agents.
#include "base/simd/float_mode.h"
#include "solvers/crowd/crowd.h"

bool mote_orders_init(mote_crowd *crowd, arena *memory) {
    crowd_solver *solver = crowd->solver;
    order_book *book = &crowd->orders;
    book->serial = HOLDING_ORDER;
    solver->guide = mote_guide_agents;
    solver->owner = crowd;

    return mote_route_search_init(&book->search, &solver->map, memory) &&
           mote_route_search_init(&book->site, &solver->map, memory) &&
           (book->cache =
                mote_route_cache_create(&solver->map, (size_t)solver->desc.route_memory, memory));
}

void mote_orders_clear(order_book *book) {
    book->serial = HOLDING_ORDER;
    book->leg_count = book->live_legs = book->credit = book->interrupted = 0;
    book->search.phase = SEARCH_IDLE;
    book->is_planning = false;
    mote_route_cache_clear(book->cache);
}

bool mote_orders_make_rows(order_book *book, int rows, arena *memory) {
    book->leg_capacity = legs_for(rows);
    return (book->legs = RESERVE_ARRAY(memory, order_leg, book->leg_capacity)) &&
           (book->numbers = RESERVE_ARRAY(memory, int32_t, book->leg_capacity)) &&
           (book->wish_x = NEW_ARRAY(memory, float, rows)) &&
           (book->wish_y = NEW_ARRAY(memory, float, rows)) &&
           (book->remaining = RESERVE_ARRAY(memory, float, rows)) &&
           (book->route_keys = RESERVE_ARRAY(memory, int32_t, rows)) &&
           (book->members = RESERVE_ARRAY(memory, formation_point, rows)) &&
           (book->places = RESERVE_ARRAY(memory, formation_point, rows));
}

static const mote_order default_order = {.size = sizeof(mote_order), .kind = MOTE_ORDER_GO};

void mote_order_init(mote_order *order, size_t size) {
    write_desc(order, size, &default_order);
}

static mote_vec2 waypoint_of(const mote_order *order, int index) {
    return index < order->waypoint_count ? order->waypoints[index] : order->position;
}

static bool check_march(const nav_grid *map, const mote_order *order, mote_error *error) {
    if (order->waypoint_count < 0 || order->waypoint_count > MOTE_ORDER_MAX_WAYPOINTS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there are %d waypoints, but may be from 0 to %d",
                    order->waypoint_count, MOTE_ORDER_MAX_WAYPOINTS);
    if (order->waypoint_count > 0 && !check_not_null(order->waypoints, "list of waypoints", error))
        return false;

    mote_vec2 far = {(float)map->width * map->cell, (float)map->height * map->cell};
    if (!(order->spacing >= 0 && order->spacing <= far.x + far.y))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "spacing is %g, but must be from 0 to %g",
                    order->spacing, far.x + far.y);

    for (int i = 0; i <= order->waypoint_count; i++) {
        mote_vec2 at = waypoint_of(order, i);
        if (!(at.x >= 0 && at.x <= far.x && at.y >= 0 && at.y <= far.y))
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "the order's %s (%g, %g) is outside the map, which runs from (0, 0) to "
                        "(%g, %g)",
                        i < order->waypoint_count ? "waypoint" : "position", at.x, at.y, far.x,
                        far.y);
    }
    return true;
}

static bool check_order(const nav_grid *map, const mote_order *order, mote_error *error) {
    if ((unsigned)order->kind > MOTE_ORDER_NONE)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there is no kind of order %d", (int)order->kind);
    if (order->kind == MOTE_ORDER_GO)
        return check_march(map, order, error);
    return order->kind != MOTE_ORDER_VELOCITY ||
           (fabsf(order->velocity.x) <= 1e6f && fabsf(order->velocity.y) <= 1e6f) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "the velocity (%g, %g) must be within 1e+06 of 0",
                order->velocity.x, order->velocity.y);
}

static bool is_marching(const mote_crowd *crowd, int row) {
    return *word_at(crowd, COLUMN_DUTY, row) & DUTY_MARCHING;
}

// Keeps the legs that some agent is on, or has yet to come to.
static void remove_unused_legs(mote_crowd *crowd) {
    order_book *book = &crowd->orders;
    int32_t *moved_to = memset(book->numbers, 0, (size_t)book->leg_count * sizeof *book->numbers);
    for (int row = 0; row < crowd->view.count; row++)
        if (is_marching(crowd, row))
            moved_to[*word_at(crowd, COLUMN_LEG, row)] = true;

    book->live_legs = 0;
    bool is_used = false;
    for (int i = 0; i < book->leg_count; i++) {
        order_leg leg = book->legs[i];
        is_used |= moved_to[i];
        moved_to[i] = book->live_legs;
        if (is_used)
            book->legs[book->live_legs++] = leg;
        is_used &= !leg.is_last;
    }

    book->leg_count = book->live_legs;
    for (int row = 0; row < crowd->view.count; row++)
        if (is_marching(crowd, row))
            put_word(crowd, COLUMN_LEG, row, (uint32_t)moved_to[*word_at(crowd, COLUMN_LEG, row)]);
}

static bool make_room_for_legs(mote_crowd *crowd, int count, mote_error *error) {
    order_book *book = &crowd->orders;
    int tidy_at = 2 * book->live_legs + crowd->view.count / 16 + MOTE_ORDER_MAX_WAYPOINTS;
    if (book->leg_count + count > MIN(tidy_at, book->leg_capacity))
        remove_unused_legs(crowd);
    return book->leg_count + count <= book->leg_capacity ||
           FAIL(error, MOTE_ERROR_LIMIT, "the crowd's orders may have %d waypoints in all",
                book->leg_capacity);
}

// Returns the number of members: the agents that are in the crowd, each once.
static int enlist(mote_crowd *crowd, const mote_agent *agents, int count) {
    order_book *book = &crowd->orders;
    book->serial = MAX(book->serial + 1, HOLDING_ORDER + 1);

    int members = 0;
    for (int i = 0; i < count; i++) {
        int row = mote_crowd_index(crowd, agents[i]);
        if (row < 0 || *word_at(crowd, COLUMN_ORDER, row) == book->serial)
            continue;

        for (crowd_column column = COLUMN_ORDER; column <= COLUMN_WAITED; column++)
            put_word(crowd, column, row, column == COLUMN_ORDER ? book->serial : 0);
        book->members[members++] = (formation_point){{crowd->view.x[row], crowd->view.y[row]}, row};
    }
    return members;
}

static void march(mote_crowd *crowd, int count, const mote_order *order) {
    const nav_grid *map = &crowd->solver->map;
    order_book *book = &crowd->orders;
    int group = group_at(crowd, book->members[0].row);
    float largest = 0;
    for (int i = 0; i < count; i++) {
        int row = book->members[i].row;
        put_word(crowd, COLUMN_DUTY, row, DUTY_MARCHING);
        put_word(crowd, COLUMN_LEG, row, (uint32_t)book->leg_count);
        mote_crowd_resolve(crowd, row, row + 1);
        largest = MAX(largest, crowd->view.radii[row]);
        if (map->groups[group_at(crowd, row)].growth > map->groups[group].growth)
            group = group_at(crowd, row);
    }

    order_leg *legs = book->legs + book->leg_count;
    int last = order->waypoint_count;
    book->leg_count += last + 1;
    for (int i = 0; i <= last; i++) {
        legs[i] = (order_leg){waypoint_of(order, i), 0, i == last};
        mote_crowd_solver_relocate(crowd->solver, group, &legs[i].end.x, &legs[i].end.y);
    }

    float radius = mote_form_up(crowd, count, legs[last].end, order->spacing, group, largest);
    for (int i = 0; i <= last; i++)
        legs[i].radius = radius;
    crowd->view.planning = book->is_planning = true;
}

bool mote_crowd_order(mote_crowd *crowd, const mote_agent *agents, int count,
                      const mote_order *order, mote_error *error) {
    mote_order full = default_order;
    if (!check_not_null(crowd, "crowd", error) || !check_not_null(order, "order", error) ||
        (count > 0 && !check_not_null(agents, "list of agents", error)) ||
        !mote_read_desc(&full, order, error) || !check_order(&crowd->solver->map, &full, error))
        return false;
    if (count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the count is %d", count);
    if (full.kind == MOTE_ORDER_GO && !make_room_for_legs(crowd, full.waypoint_count + 1, error))
        return false;

    float_mode host_mode = float_mode_enter();
    crowd->is_edited = true;
    int members = enlist(crowd, agents, count);
    for (int i = 0; i < members; i++) {
        int row = crowd->orders.members[i].row;
        if (full.kind == MOTE_ORDER_NONE) {
            put_word(crowd, COLUMN_ORDER, row, 0);
            continue;
        }

        bool is_steered = full.kind == MOTE_ORDER_VELOCITY;
        put_word(crowd, COLUMN_ARRIVED, row, 0);
        put_word(crowd, COLUMN_DUTY, row, is_steered ? DUTY_STEERED : 0);
        put_pair(crowd, COLUMN_TARGET_X, row,
                 is_steered ? full.velocity : pair_at(crowd, COLUMN_X, row));
        if (full.kind == MOTE_ORDER_HOLD)
            put_word(crowd, COLUMN_ORDER, row, HOLDING_ORDER);
    }

    if (members > 0 && full.kind == MOTE_ORDER_GO)
        march(crowd, members, &full);
    float_mode_leave(host_mode);
    return true;
}
