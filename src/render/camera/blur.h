// Motion blur and depth of field for solids, by accumulating several passes.
#pragma once

#include "base/common.h"
#include "render/camera/view.h"

// Blur is the mean of this many pictures, each from its own moment and part of the lens.
#define BLUR_PASSES 16

typedef struct blur_pass {
    view eye;
    mote_vec2 lens_offset; // to the right and up, in metres
    float seconds;         // from the frame's moment
} blur_pass;

// `passes` is BLUR_PASSES, or 1 for a sharp picture.
MOTE_PRIVATE_API blur_pass mote_blur_pass(const lens *through, int number, int passes);
