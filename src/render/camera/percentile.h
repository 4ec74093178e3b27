// Weighted percentiles, in linear time.
#pragma once

#include "base/common.h"

typedef struct weighted {
    float value; // not NaN
    float weight;
} weighted;

// The least value such that `share` of the weight lies at or below it; 0 if there is no weight.
// `share` is above 0 and below 1.
float mote_percentile(const weighted *items, int count, double share);
