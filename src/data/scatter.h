// How scattered values combine. Each way is exact, and so is the same in any order.
#pragma once

// A sum has 32 bits after the point and 64 before it. A term is at most this large, so no sum of
// fewer than 2^32 terms can overflow.
#define MAX_SCATTERED 2147483520.0f

typedef enum scatter_kind {
    SCATTER_ADD,
    SCATTER_MIN,
    SCATTER_MAX,
    SCATTER_MEAN // a sum, divided by the scattering system's count of points
} scatter_kind;
