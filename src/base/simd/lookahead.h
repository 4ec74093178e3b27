// Software prefetch: a long computation prefetches the columns that are needed next, a cache line
// at a time.
//
// Otherwise memory would be idle while the CPU computes, and then the CPU idle while the columns
// load. Prefetching all at once is no help, as only so many lines can be in flight.
#pragma once

#include "base/common.h"

#define MAX_PREFETCH_COLUMNS 16

typedef struct lookahead {
    const uint32_t *const *columns;
    int count;
    int first; // the row to prefetch at row 0 of the computation
} lookahead;

FORCE_INLINE void prefetch_row(lookahead next, int row) {
    if (row % 16 == 0)
        for (int k = 0; k < next.count; k++)
            PREFETCH(next.columns[k] + next.first + row);
}
