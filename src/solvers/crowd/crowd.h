// What a mote_crowd holds: the solver, the columns that it works on, the table of handles, and the
// orders.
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
    COLUMN_SPEED,
    COLUMN_MASS,
    COLUMN_GROUP,
    COLUMN_RADIUS,
    COLUMN_TEAM,
    COLUMN_REELING,

    COLUMN_ORDER,    // 0 for none, HOLDING_ORDER, or the order's serial number
    COLUMN_DUTY,     // duty_flags
    COLUMN_LEG,      // of a march, and else 0
    COLUMN_TARGET_X, // the agent's place, or the velocity that it was given
    COLUMN_TARGET_Y,
    COLUMN_WAITED, // seconds for which the agent has been stuck near its place

    COLUMN_ATTRIBUTES, // the first of the host's
    MAX_COLUMNS = COLUMN_ATTRIBUTES + MOTE_CROWD_MAX_ATTRIBUTES,
} crowd_column;

// A handle is a slot's number in its low half, and the slot's generation in its high half.
typedef struct agent_slot {
    int32_t row;         // or, while the slot is free, the next free one
    uint32_t generation; // odd while it is in use
} agent_slot;

#define MAX_LOOSE_AGENTS 256

// The solver's bins, as queries use them between steps. Their `order` then holds slots in place of
// rows, or -1 where an agent has gone, and their `keys` say where each slot is listed.
typedef struct query_index {
    bool is_built;
    float largest_radius;

    // The slots of agents that were added or moved since. Listed here, a key is negative.
    int32_t loose[MAX_LOOSE_AGENTS];
    int loose_count;
} query_index;

struct mote_crowd {
    crowd_solver *solver; // whose arena holds all of this
    mote_crowd_view view;

    void *columns[MAX_COLUMNS];
    int column_count;
    void *spare_column;
    float *attributes[MOTE_CROWD_MAX_ATTRIBUTES]; // for the view
    mote_agent *handles, *spare_handles;
    mote_arrival *arrivals;

    // A column costs nothing until some agent differs from its usual value.
    uint32_t usual[MAX_COLUMNS];
    uint64_t varied;            // a bit for each column
    bool has_speeds, has_radii; // some agent differs from its group

    agent_slot *slots;
    int slot_count;
    int free_slot; // -1 for none

    query_index index;
    order_book orders;
};

static inline uint32_t slot_of(mote_agent agent) {
    return (uint32_t)agent;
}

static inline mote_agent handle_of(const mote_crowd *crowd, int slot) {
    return (mote_agent)crowd->slots[slot].generation << 32 | (uint32_t)slot;
}

static inline bool is_in_use(agent_slot slot) {
    return slot.generation & 1;
}

static inline bool is_varied(const mote_crowd *crowd, int column) {
    return crowd->varied >> column & 1;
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

static inline void put_word(mote_crowd *crowd, crowd_column column, int row, uint32_t word) {
    memcpy(word_at(crowd, column, row), &word, sizeof word);
    crowd->varied |= (uint64_t)(word != crowd->usual[column]) << column;
}

static inline void put_float(mote_crowd *crowd, crowd_column column, int row, float value) {
    put_word(crowd, column, row, bits_of_float(value));
}

static inline void put_pair(mote_crowd *crowd, crowd_column first, int row, mote_vec2 value) {
    put_float(crowd, first, row, value.x);
    put_float(crowd, first + 1, row, value.y);
}

static inline bool check_not_null(const void *pointer, const char *name, mote_error *error) {
    return pointer || FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", name);
}

static inline bool check_finite(mote_vec2 v, const char *name, mote_error *error) {
    return (isfinite(v.x) && isfinite(v.y)) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "the %s (%g, %g) is not finite", name, v.x, v.y);
}

// crowd.c

agent_columns mote_crowd_columns(const mote_crowd *crowd);
void mote_crowd_update_view(mote_crowd *crowd);

// queries.c

// Keep the index up to date: `unlist` before an agent goes or moves, and `list` after it has come
// or moved.
void mote_crowd_unlist(mote_crowd *crowd, int slot);
void mote_crowd_list(mote_crowd *crowd, int slot);
