// Rasterises a liquid's splats.
#pragma once

#include "base/simd/dispatch.h"
#include "render/liquid.h"
#include "render/software/image_pass.h"

// Each image is one row, with a pixel for each splat and 0 past `count` up to a whole vector. See
// parts/liquid_splat.glsl.
typedef struct splat_batch {
    planar_image places, amounts;
    int count;
    liquid_splat kind;
    const planar_image *target; // with rows padded to whole vectors
} splat_batch;

// Draws the batch, in its order, into the rows from `top` up to `end`.
typedef void splat_rasteriser(const splat_batch *batch, int top, int end);
LANES_DECLARE(splat_rasteriser, mote_rasterise_splats);
