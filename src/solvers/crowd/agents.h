// The columns that the solver works on, which belong to its caller.
#pragma once

#include "base/common.h"

// Each array is padded to a multiple of MAX_LANES. Between steps the owner may add, remove and
// reorder rows, and change any value: the solver remembers nothing about a row.
typedef struct agent_columns {
    int count;
    float *x, *y, *vx, *vy;
    int32_t *arrived; // 1 + the goal that the agent is at, or 0; new agents have 0

    // Each may be NULL. Values out of range are clamped.
    const float *speed;   // else the group's
    const float *mass;    // else all are equal
    const int32_t *group; // else 0
    const float *radius;  // else the group's

    float *knockback; // the speed from pushes that the agent has yet to lose, in m/s

    // Where `order` is not 0, the agent wants the velocity `wish` and ignores its group's goals.
    // Agents with the same `order` are one party.
    const uint32_t *order;
    const float *wish_x, *wish_y;
    const float *remaining; // metres to go, which decides who gives way
} agent_columns;

static inline int group_of(const agent_columns *agents, int row, int group_count) {
    return agents->group ? MIN(MAX(agents->group[row], 0), group_count - 1) : 0;
}
