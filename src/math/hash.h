// The integer mixer behind counter-based random numbers.
#pragma once

#include "base/simd/lanes.h"

// A bijection in which each input bit flips each output bit half of the time. The constants are
// those of Chris Wellons's "lowbias32". 0 maps to 0, so add a key first.
FORCE_INLINE vint vi_hash(vint a) {
    a = vi_mul(vi_xor(a, vi_shift_right(a, 16)), vi_set(0x7feb352d));
    a = vi_mul(vi_xor(a, vi_shift_right(a, 15)), vi_set(0x846ca68b));
    return vi_xor(a, vi_shift_right(a, 16));
}
