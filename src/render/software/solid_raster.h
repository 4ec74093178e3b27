// Rasterises a frame's solids, for a camera or for a light.
#pragma once

#include "render/lighting/surface_passes.h"
#include "render/software/image_pass.h"
#include "render/software/raster.h"

typedef struct solid_raster solid_raster;

// NULL if memory runs out.
solid_raster *mote_solid_raster_create(arena *memory, const mote_drawing *drawing);
void mote_solid_raster_destroy(solid_raster *raster);

// Makes room for all that the drawing has room for.
bool mote_solid_raster_reserve(solid_raster *raster);

// For mote_reserve_scratch, with a picture of that width; 0 for shadows alone.
size_t mote_solid_raster_scratch_size(const solid_raster *raster, int width);

// Is given each band of rows once it is drawn, on any thread.
typedef void band_sink(const void *argument, const sample_band *rows);

void mote_rasterise_solids(solid_raster *raster, const solid_view *seen, band_sink *sink,
                           const void *argument);

// Each row of `maps` must have MAX_LANES floats to spare.
void mote_rasterise_shadows(solid_raster *raster, float seconds, const planar_image *maps);
