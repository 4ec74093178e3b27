// The iteration budget, which stops infinite loops at run time.
#pragma once

#include "base/common.h"

// A longer loop spends more of the budget on each iteration, so that any endless one ends in
// seconds.
#define INSTRUCTIONS_PER_ITERATION 64

typedef struct loop_budget {
    int64_t spent;
    int blamed_loop; // a loop's number
    int blamed_end;
} loop_budget;

// Counts an iteration of the loop that ends at position `end`; false once the budget has run out.
//
// A loop that ends may use up the budget inside one that does not. So the blame goes to the
// outermost loop that iterated in the budget's second half.
FORCE_INLINE bool charge_iteration(loop_budget *budget, int limit, int loop, int end, int weight) {
    if (budget->spent <= limit / 2 || end > budget->blamed_end) {
        budget->blamed_loop = loop;
        budget->blamed_end = end;
    }
    budget->spent += weight;
    return budget->spent <= limit;
}
