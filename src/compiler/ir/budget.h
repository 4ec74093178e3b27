// The budget that ends an endless loop.
#pragma once

#include "base/common.h"

// A longer loop spends more of the budget on each round, so that any endless one ends in seconds.
#define INSTRUCTIONS_A_ROUND 64

typedef struct loop_budget {
    int64_t spent;
    int suspect; // a loop's number
    int suspect_end;
} loop_budget;

// Counts a round of the loop that ends at position `end`; false once the budget has run out.
//
// A loop that ends may use up the budget inside one that does not. So the blame goes to the
// outermost that went round in the budget's second half.
FORCE_INLINE bool spend_round(loop_budget *budget, int most, int loop, int end, int weight) {
    if (budget->spent <= most / 2 || end > budget->suspect_end) {
        budget->suspect = loop;
        budget->suspect_end = end;
    }
    budget->spent += weight;
    return budget->spent <= most;
}
