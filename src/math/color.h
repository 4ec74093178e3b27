// The sRGB transfer function (IEC 61966-2-1). Both directions give the same bits on every CPU, keep
// 0 and 1 exactly, and carry on outside that range.
#pragma once

#include "base/common.h"

float mote_srgb_to_linear(float encoded);
float mote_linear_to_srgb(float linear);
