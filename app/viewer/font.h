// The viewer's own font: ASCII in strokes, so that it is sharp at any density of pixels.
#pragma once

#include <stdint.h>

// In points, which are pixels at a density of 1.
#define GLYPH_WIDTH 7
#define GLYPH_HEIGHT 14

#define FIRST_GLYPH ' '
#define GLYPH_COUNT 95

// How much of a pixel of a glyph's cell the strokes cover, from 0 to 255.
uint8_t glyph_coverage(int glyph, int x, int y, int density);
