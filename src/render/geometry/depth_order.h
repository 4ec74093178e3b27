// Lists the slots that hold a card, from the furthest to the nearest, on all threads.
#pragma once

#include "mote/base.h"
#include "render/sort.h"

#include <float.h>

// The depth that cards which multiply are sorted by, so that they come before all others.
#define BEHIND_ALL FLT_MAX

// The bits of positive floats rise with their values.
static inline uint32_t depth_key(float depth) {
    return ~bits_of_float(depth);
}

// How many of these sorted cards multiply.
static inline int count_multiplying(const sort_entry *order, int count) {
    int found = 0;
    while (found < count && sort_key(order[found]) == depth_key(BEHIND_ALL))
        found++;
    return found;
}

// A slot with no card has a depth of 0. Equal depths go by `ranks`; if that is NULL, the slots are
// listed as they come. `spare` is as long as `order`. Returns how many are listed.
int mote_order_by_depth(const mote_context *context, const float *depths, const uint32_t *ranks,
                        int slots, sort_entry *order, sort_entry *spare);
