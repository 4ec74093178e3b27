// Pairs two sets of points so that the sum of the squared distances is low.
#pragma once

#include "base/common.h"

typedef struct site {
    float at[3];
    int32_t row;
} site;

// Reorders both arrays, so that from[i] is paired with to[i]. The positions must be finite.
MOTE_PRIVATE_API void mote_match_sites(const mote_context *context, site *from, site *to,
                                       int count);
