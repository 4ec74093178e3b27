// The host's values for the points of one mote_sim_spawn.
#pragma once

#include "sim/sim.h"

typedef struct host_spawn {
    const mote_spawn_column *columns;
    int column_count;
} host_spawn;

// The values that overwrite a column during the spawn, or NULL.
MOTE_PRIVATE_API const mote_spawn_column *mote_find_host_values(const system_state *state,
                                                                int column);

static inline uint32_t host_value(const mote_spawn_column *column, int point) {
    uint32_t word;
    memcpy(&word, (const char *)column->values + (size_t)point * column->stride, sizeof word);
    return word;
}
