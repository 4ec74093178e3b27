// Times a whole frame of each render style.
#pragma once

#include <stdbool.h>

bool race_styles(int width, int height, int threads);
