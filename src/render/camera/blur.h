// Motion blur and depth of field for solids, by accumulating several passes.
#pragma once

#include "base/common.h"
#include "render/camera/view.h"

// Blur is the mean of this many pictures, each from its own time and point on the lens.
#define BLUR_PASSES 16

typedef struct blur_pass {
    view eye;
    mote_vec2 lens_offset; // to the right and up, in metres
    float seconds;         // after the frame's time
} blur_pass;

// `passes` is BLUR_PASSES, or 1 for a sharp picture.
MOTE_PRIVATE_API blur_pass mote_blur_pass(const frame_camera *lens, int number, int passes);
