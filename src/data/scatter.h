// How scattered values combine. Each way is exact, and so is the same in any order.
#pragma once

// A sum has 48 bits after the point and 80 before it. A term is at most this large, so no sum of
// fewer than 2^31 terms can overflow.
#define MAX_SCATTERED 0x1p48f

// A measure takes values of any size, so it has a sum for each of these bands of magnitude, in rows
// of their own. The middle band has the values from 2^-16 to 2^48 as they are. Each other band is
// 2^64 times its neighbour below, and is scaled into that range.
#define MEASURE_BANDS 5

typedef enum scatter_kind {
    SCATTER_ADD,
    SCATTER_MIN,
    SCATTER_MAX,
    SCATTER_MEAN // a sum, divided by the scattering system's count of points
} scatter_kind;
