// Times a whole frame of each look.
#pragma once

void race_looks(int width, int height, int threads);
