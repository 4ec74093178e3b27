// What a mote_crowd holds: the solver, the columns that it works on, the table of handles, and the
// orders. A crowd stands alone and owns all its columns, or is a sim's and borrows some from a
// system, whose particles are its agents.
#pragma once

#include "solvers/crowd/orders/orders.h"
#include "solvers/crowd/solver.h"

// Every column has 32-bit values, so that one loop moves a row.
typedef enum crowd_column {
    COLUMN_X,
    COLUMN_Y,
    COLUMN_VX,
    COLUMN_VY,
    COLUMN_ARRIVED,
    COLUMN_MASS,
    COLUMN_GROUP,
    COLUMN_TEAM,
    COLUMN_KNOCKBACK,
    COLUMN_OWN_RADIUS, // or 0 for the group's
    COLUMN_OWN_SPEED,  // or MOTE_GROUP_SPEED

    COLUMN_ORDER,    // 0 for none, HOLDING_ORDER, or the order's serial number
    COLUMN_DUTY,     // duty_flags
    COLUMN_LEG,      // of a march, and else 0
    COLUMN_TARGET_X, // the agent's place, or the velocity that it was given
    COLUMN_TARGET_Y,
    COLUMN_WAITED, // seconds for which the agent has been stuck near its place

    COLUMN_RADIUS, // these two are derived: see mote_crowd_resolve
    COLUMN_SPEED,

    COLUMN_ATTRIBUTES, // the first of the host's
    MAX_COLUMNS = COLUMN_ATTRIBUTES + MOTE_CROWD_MAX_ATTRIBUTES,
} crowd_column;

#define MAX_LOOSE_AGENTS 256

// The solver's bins, as queries use them between steps. Their `order` then has -1 where an agent
// has gone, and their `keys` say where each row is listed.
typedef struct query_index {
    bool is_built;
    float largest_radius;

    // The rows that were added or moved since. Listed here, a key is negative.
    int32_t loose[MAX_LOOSE_AGENTS];
    int loose_count;
} query_index;

struct mote_crowd {
    crowd_solver *solver; // whose arena holds this struct
    mote_crowd_view view;

    // NULL for a crowd that stands alone.
    mote_sim *sim;
    struct system_state *system;

    // A sim's crowd has no rows of its own, and so no `handles`, until something needs them.
    arena row_memory;
    void *columns[MAX_COLUMNS];
    int column_count;
    void *spare_column;
    float *attributes[MOTE_CROWD_MAX_ATTRIBUTES]; // for the view
    mote_agent *handles, *spare_handles;
    mote_arrival *arrivals;

    // A column costs nothing until some agent differs from its usual value.
    uint32_t usual[MAX_COLUMNS];
    uint64_t varied, borrowed; // a bit for each column

    int32_t *table;  // of handles, with open addressing: 1 + a row, or 0
    int table_bits;  // its size is 2 to this power
    mote_agent last; // the newest handle, in a crowd that stands alone

    bool is_edited; // by the host, so that a sim's snapshots must hold all of this
    bool has_goals; // of the host's, in place of a scene's

    query_index index;
    order_book orders;
};

static inline bool is_varied(const mote_crowd *crowd, int column) {
    return crowd->varied >> column & 1;
}

static inline bool is_borrowed(const mote_crowd *crowd, int column) {
    return crowd->borrowed >> column & 1;
}

// Whether the crowd must move a column's values with their rows.
static inline bool is_carried_along(const mote_crowd *crowd, int column) {
    return is_varied(crowd, column) && !is_borrowed(crowd, column);
}

static inline float *float_at(const mote_crowd *crowd, crowd_column column, int row) {
    return (float *)crowd->columns[column] + row;
}

static inline uint32_t *word_at(const mote_crowd *crowd, crowd_column column, int row) {
    return (uint32_t *)crowd->columns[column] + row;
}

static inline mote_vec2 pair_at(const mote_crowd *crowd, crowd_column first, int row) {
    return (mote_vec2){*float_at(crowd, first, row), *float_at(crowd, first + 1, row)};
}

// A kernel may write any value to a borrowed column, so these two keep it in range.
static inline int group_at(const mote_crowd *crowd, int row) {
    int32_t group = (int32_t)*word_at(crowd, COLUMN_GROUP, row);
    return MIN(MAX(group, 0), crowd->solver->map.group_count - 1);
}

static inline int team_at(const mote_crowd *crowd, int row) {
    int32_t team = (int32_t)*word_at(crowd, COLUMN_TEAM, row);
    return MIN(MAX(team, 0), MOTE_CROWD_MAX_TEAMS - 1);
}

static inline void put_word(mote_crowd *crowd, crowd_column column, int row, uint32_t word) {
    memcpy(word_at(crowd, column, row), &word, sizeof word);
    if (word != crowd->usual[column] && !is_varied(crowd, column))
        crowd->varied |= (uint64_t)1 << column;
}

static inline void put_float(mote_crowd *crowd, crowd_column column, int row, float value) {
    put_word(crowd, column, row, bits_of_float(value));
}

static inline void put_pair(mote_crowd *crowd, crowd_column first, int row, mote_vec2 value) {
    put_float(crowd, first, row, value.x);
    put_float(crowd, first + 1, row, value.y);
}

// Only a sim's call that takes many steps can have more arrivals than there is room for.
static inline void list_arrival(mote_crowd *crowd, int row, int goal) {
    if (crowd->view.arrival_count < crowd->solver->desc.capacity)
        crowd->arrivals[crowd->view.arrival_count++] = (mote_arrival){crowd->handles[row], goal};
}

// Walls are grown for each group, and only an obstacle may reach further into them than that.
static inline float widest_radius(const nav_grid *map, int group, float mass) {
    return map->cell *
           (mass >= MOTE_IMMOVABLE ? MOTE_MAP_MAX_SIDE : (float)map->groups[group].growth + 0.5f);
}

static inline bool check_not_null(const void *pointer, const char *name, mote_error *error) {
    return pointer || FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", name);
}

static inline bool check_finite(mote_vec2 v, const char *name, mote_error *error) {
    return (isfinite(v.x) && isfinite(v.y)) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "the %s (%g, %g) is not finite", name, v.x, v.y);
}

// crowd.c

// A crowd with no rows yet. `desc` is complete.
mote_crowd *mote_crowd_new(const mote_context *context, const mote_crowd_desc *desc,
                           mote_error *error);
void mote_crowd_release(mote_crowd *crowd);

agent_columns mote_crowd_columns(const mote_crowd *crowd);
void mote_crowd_update_view(mote_crowd *crowd);

// Call this when the terrain has changed.
void mote_crowd_outdate_routes(mote_crowd *crowd);

// Runs the solver, and if the crowd has handles, adds the arrivals to the view's.
void mote_crowd_move(mote_crowd *crowd, const agent_columns *agents, float seconds);

// rows.c

// Gives the crowd its own columns, its handles and its orders, unless it has them.
bool mote_crowd_open(mote_crowd *crowd, mote_error *error);

// If there is no memory for that many agents, returns false and leaves the capacity as it was.
bool mote_crowd_grow(mote_crowd *crowd, int capacity);

// Gives a row a handle, and the usual values in all columns that are not borrowed.
void mote_crowd_start_row(mote_crowd *crowd, int row, mote_agent agent);

// Frees a row's handle, if it has one. The row is then vacant, and its handle is 0.
void mote_crowd_vacate_row(mote_crowd *crowd, int row);

// `to` is vacant, and `from` becomes so. Borrowed columns are left to their owner.
void mote_crowd_move_row(mote_crowd *crowd, int from, int to);

// Makes the table anew from the rows' handles.
void mote_crowd_fill_table(mote_crowd *crowd);

// Now and then sorts the rows by position, and returns the old row of each new row. Borrowed
// columns are left to their owner.
const int32_t *mote_crowd_sort(mote_crowd *crowd);

// Derives the radius and the speed of the rows from `first` up to `end`, from their own or their
// groups'.
void mote_crowd_resolve(mote_crowd *crowd, int first, int end);

// The same for all rows, if a sim may have changed what the radii follow from.
void mote_crowd_refresh_radii(mote_crowd *crowd);

// particles.c: for a sim's crowd

// Brings the borrowed columns and the handles up to date with the system's rows. `have_moved` says
// that rows may have been removed or moved since the last call, and not only appended.
void mote_crowd_follow(mote_crowd *crowd, bool have_moved);

// As mote_crowd_open, and gives the present particles their handles.
bool mote_crowd_open_for_system(mote_crowd *crowd, mote_error *error);

// Appends a particle for an agent.
bool mote_crowd_spawn(mote_crowd *crowd, const mote_agent_desc *agent, mote_error *error);

// queries.c

// Keep the index up to date: `unlist` before an agent goes or moves, `list` after it has come or
// moved, and `relist` when it changes its row.
void mote_crowd_unlist(mote_crowd *crowd, int row);
void mote_crowd_list(mote_crowd *crowd, int row);
void mote_crowd_relist(mote_crowd *crowd, int from, int to);
