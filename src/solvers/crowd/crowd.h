// What a mote_crowd holds: the solver, the columns that it works on, and the table of handles.
#pragma once

#include "solvers/crowd/solver.h"

// Every column has 32-bit values, so that one loop moves a row.
typedef enum crowd_column {
    COLUMN_X,
    COLUMN_Y,
    COLUMN_VX,
    COLUMN_VY,
    COLUMN_SPEED,
    COLUMN_MASS,
    COLUMN_GROUP,
    COLUMN_ARRIVED,
    COLUMN_COUNT,
} crowd_column;

// A handle is a slot's number in its low half, and the slot's generation in its high half.
typedef struct agent_slot {
    int32_t row;         // or, while the slot is free, the next free one
    uint32_t generation; // odd while it is in use
} agent_slot;

struct mote_crowd {
    crowd_solver *solver; // whose arena holds all of this
    mote_crowd_view view;

    void *columns[COLUMN_COUNT];
    void *spare_column;
    mote_agent *handles, *spare_handles;
    mote_arrival *arrivals;

    // The solver gets the speed and mass columns only once some agent differs from the default.
    bool has_speeds, has_masses;

    agent_slot *slots;
    int slot_count;
    int free_slot; // -1 for none

    bool binned; // the solver's bins hold the agents where they are, as slots in place of rows
};

static inline uint32_t slot_of(mote_agent agent) {
    return (uint32_t)agent;
}

static inline bool is_in_use(agent_slot slot) {
    return slot.generation & 1;
}
