// Gives a sim's `collide_depth` the camera that its depths were seen from.
#pragma once

#include "render/camera/view.h"
#include "sim/sim.h"

// `tables` are those of the effect's depths. False if memory runs out.
MOTE_PRIVATE_API bool mote_set_depth_view(mote_sim *sim, const int *tables, const view *eye,
                                          int width, int height);

// The pixels from one cell of the depths to the next, along a side of so many.
static inline float depth_spacing(int pixels) {
    return (float)pixels / (float)MIN(pixels, DEPTH_SIDE);
}
