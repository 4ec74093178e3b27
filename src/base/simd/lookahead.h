// Columns that are needed next, which a long computation asks for a cache line at a time.
//
// Memory would otherwise lie idle while the CPU computes, and then the CPU while they come in. All
// at once is no help, as the CPU can await only so many lines.
#pragma once

#include "base/common.h"

#define MOST_COLUMNS_AHEAD 16

typedef struct lookahead {
    const uint32_t *const *columns;
    int count;
    int first; // the row of theirs that goes with row 0 of the computation
} lookahead;

FORCE_INLINE void look_ahead(lookahead next, int row) {
    if (row % 16 == 0)
        for (int k = 0; k < next.count; k++)
            PREFETCH(next.columns[k] + next.first + row);
}
