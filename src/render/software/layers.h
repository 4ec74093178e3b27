// Merges each pixel's samples into the near and the far layer of lighting/surface_passes.h.
#pragma once

#include "render/software/image_pass.h"
#include "render/software/raster.h"

typedef struct layer_job {
    const planar_image *layers; // the near one's colours and normals, and then the far one's
    const planar_image *limits; // NULL if there are none

    // If not NULL, each pixel gets the depth of its furthest sample: its limit, where they leave a
    // gap. With `keeps_further`, a depth that is further already stays.
    const planar_image *depths;
    bool keeps_further;
} layer_job;

// A band_sink.
void mote_merge_samples(const void *job, const sample_band *rows);
