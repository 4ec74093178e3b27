// Binary search in a table of running totals.
#pragma once

// The first of `count` rising entries that is above `value`, or the last if none is.
static inline int first_above(const float *entries, int count, float value) {
    int low = 0;
    int high = count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (entries[middle] > value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
