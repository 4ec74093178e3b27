// The automatic camera, range, extinction and glow of grids' images and volumes.
#pragma once

#include "render/settings.h"

// Of an attribute, over all cells at all sampled moments.
typedef struct value_moments {
    double count, sum, squares, cubes;
    float low, high;
} value_moments;

// Start with zeros.
typedef struct grid_meter {
    value_moments shown, emitted;
} grid_meter;

bool mote_needs_grid_meter(const render_layer *layer);
void mote_meter_grid(grid_meter *meter, const render_layer *layer, const mote_sim *sim);

// Sets all that the layer's style leaves out.
void mote_expose_grid(const grid_meter *meter, const mote_effect *effect, render_layer *layer);

// If the scene's grids are all drawn as images, fills the picture with them and returns true.
bool mote_frame_images(const mote_sim *sim, float aspect, render_settings *settings);
