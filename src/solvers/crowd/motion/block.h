// The agents that motion_lanes.c is moving, a block at a time.
#pragma once

#include "solvers/crowd/solver.h"
#include "solvers/crowd/vectors.h"

#define BLOCK 128

// The count is copied, as a compiler must assume that any store of a vector changes it.
#define EACH_VECTOR(i, b) for (int i = 0, i##_end = (b)->count; i < i##_end; i += LANE_COUNT)

typedef struct block {
    const crowd_solver *solver;
    int first, count;
    chunk_report report;
    uint32_t words;     // all agents' `word`, ORed
    bool has_relocated; // and so `relocated` is valid
    bool are_all_live;
    uint32_t arriving[BLOCK / 32]; // a bit for each agent

    _Alignas(MEMORY_ALIGNMENT) float x[BLOCK];
    float y[BLOCK], vx[BLOCK], vy[BLOCK];
    uint32_t live[BLOCK];      // a mask
    uint32_t relocated[BLOCK]; // a mask
    int32_t group[BLOCK];
    float skin[BLOCK];
    float speed[BLOCK];      // wanted, after the crowd has slowed it
    float full_speed[BLOCK]; // with orders: the speed of a heading of length 1
    float top_speed[BLOCK];  // the most that pressure and contacts may give it

    int32_t pieces[BLOCK]; // still to go
    float seconds[BLOCK];  // for each piece, as are the next five
    float gain[BLOCK], limit[BLOCK], friction[BLOCK];
    float push_x[BLOCK], push_y[BLOCK];

    float pressure[BLOCK], crush[BLOCK];

    int32_t cell[BLOCK];
    uint32_t word[BLOCK];
    float within_x[BLOCK], within_y[BLOCK];
    float heading_x[BLOCK], heading_y[BLOCK];
    float dodge_x[BLOCK], dodge_y[BLOCK]; // what anticipation adds to the wanted velocity
} block;

FORCE_INLINE vint is_moving(const block *b, int i) {
    return vi_less(vi_set(0), vi_load(b->pieces + i));
}

// A mask of the agents that have an order.
FORCE_INLINE vint is_ordered(const block *b, int i) {
    const uint32_t *order = b->solver->now.agents.order;
    return order ? vi_not(vi_equal(vi_load(order + b->first + i), vi_set(0))) : vi_set(0);
}

FORCE_INLINE vpoint wish_of(const block *b, int i) {
    return vp_load(b->solver->now.agents.wish_x, b->solver->now.agents.wish_y, b->first + i);
}

FORCE_INLINE vint disc_of(const block *b, int i) {
    return vi_and(vi_load(b->solver->grid.keys + b->first + i), vi_before(i, b->count));
}
