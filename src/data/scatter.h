// How scattered values combine. Each way is exact, and so is the same in any order.
#pragma once

// A sum has 48 bits after the point and 80 before it. A term is at most this large, so no sum of
// fewer than 2^31 terms can overflow.
#define MAX_SCATTERED 0x1p48f

typedef enum scatter_kind {
    SCATTER_ADD,
    SCATTER_MIN,
    SCATTER_MAX,
    SCATTER_MEAN // a sum, divided by the scattering system's count of points
} scatter_kind;
