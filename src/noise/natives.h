// The noise functions that kernels can call. docs/noise.md lists them.
#pragma once

#include "base/dispatch.h"
#include "base/native.h"

LANES_DECLARE(const native_library, mote_noise_library);
