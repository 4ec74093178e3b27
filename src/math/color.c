// The sRGB transfer function (IEC 61966-2-1).
//
// The offset and scale are applied in double precision, so that white rounds to exactly 1.
#include "math/color.h"

#include "math/elementary.h"

float mote_srgb_to_linear(float encoded) {
    if (encoded <= 0.04045f)
        return encoded / 12.92f;
    return vf_pow((float)((encoded + 0.055) / 1.055), 2.4f);
}

float mote_linear_to_srgb(float linear) {
    if (linear <= 0.0031308f)
        return linear * 12.92f;
    return (float)(1.055 * vf_pow(linear, 1 / 2.4f) - 0.055);
}
