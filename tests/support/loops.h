// Scenes that loop, for the tests of each back end.
#pragma once

#include "support/scenes.h"

// Each has a lap of LOOP_STEPS, and the first has the fewest shaders. The list ends with NULL.
extern const char *const loop_scenes[];
#define LOOP_STEPS 15

// Runs a sim from time 0 for two laps, and fails the test unless each step of the second has
// exactly the positions of the first, and no two steps of a lap do.
void expect_laps_alike(mote_sim *sim, const mote_effect *effect);
