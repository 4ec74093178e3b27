// Times a frame of a liquid.
#pragma once

#include "support/race.h"

// Returns whether its slowest moment takes at most ten times as long as `points`.
bool race_liquid(int width, int height, int threads, contender points);
