// Times a whole frame of each render style.
#pragma once

void race_styles(int width, int height, int threads);
