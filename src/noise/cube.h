// One sample of 3D value or Perlin noise. These exist only where FOUR_LANES is defined.
#pragma once

#include <stdint.h>

// The point's cell must fit in ints. `key` is the key_of a seed.
float mote_cube_value_noise(float x, float y, float z, uint32_t key);
float mote_cube_perlin_noise(float x, float y, float z, uint32_t key);
