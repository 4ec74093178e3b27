// Fills the haze's table on the CPU, and lights a volume's sprites by it.
#pragma once

#include "render/geometry/grid_layers.h"

// The grids must be aimed, and the coarse shadow maps drawn.
void mote_fill_haze(const lighting *lights, const grid_layers *grids, const mote_sim *sim);

// The light that a sprite there scatters. `strength` multiplies its depth from the key light.
mote_vec3 mote_volume_light(const lighting *lights, mote_vec3 position, float strength);
