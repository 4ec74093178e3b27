// A panorama, blurred for each roughness so that a surface needs only to look it up.
//
// Each level is an octahedral map whose corner texels lie on its corners, so it has no seam. They
// stand one below another, each half as wide as the last: for a roughness of 0, 1/4, 1/2 and 3/4.
// A fifth, as wide as the fourth, has the light on a matte surface.
#pragma once

#include "base/memory.h"
#include "data/sprite_image.h"
#include "mote/math/vec4.h"

#define ENVIRONMENT_SIDE 128

typedef struct environment_map {
    mote_vec4 *texels; // ENVIRONMENT_SIDE wide and twice as high; NULL for the built-in studio
    mote_vec3 mean;
} environment_map;

// The panorama has longitudes across, with -z in its middle. False if memory runs out.
bool mote_filter_environment(arena *memory, const sprite_image *panorama, environment_map *map);
