// The haze's table of floats, and the tasks that fill it. See render/lighting/haze.h.

#define HAZE_WIDTH 512 // floats in a row, when the table is an image

// The grid: its first cell's centre, the cells to a metre, and how many there are along each axis
// and in all. With no soft matter in sight there are none.
#define HAZE_LOW 0
#define HAZE_PER_METRE 3
#define HAZE_COUNTS 4
#define HAZE_CELLS 7

// The splats' mean radius and absorption, and their total area.
#define HAZE_RADIUS 8
#define HAZE_TINT 9
#define HAZE_AREA 12

// Each lamp has a position, a radius and a colour.
#define MAX_LAMPS 4
#define HAZE_LAMPS 16
#define LAMP_WORDS 8

// Then come planes with a value for each cell. The first three have the optical depth toward each
// of the first lights, and are all that surfaces need.
#define HAZE_PLANES 64
#define PLANE_KEY 3     // toward the key light, with solids too
#define PLANE_LIGHT 4   // red, green and blue: what all other lights give
#define PLANE_DENSITY 7 // and one more, with which the blur takes turns
#define MOST_HAZE_CELLS 163840

// Coarse shadow maps of the solids.
#define HAZE_SHADOW_SIDE 168
#define HAZE_SHADOW_STRIDE 192 // which is also a whole row in a GPU's buffer
#define HAZE_SHADOWS (HAZE_WIDTH + 9 * MOST_HAZE_CELLS)

// Sums over the splats of each group, which is the soft matter or a lamp: a total, and its parts.
#define MOMENT_WORDS 11
#define MOMENT_PARTS 1024
#define HAZE_MOMENTS (HAZE_SHADOWS + 3 * HAZE_SHADOW_SIDE * HAZE_SHADOW_STRIDE)
#define HAZE_WORDS (HAZE_MOMENTS + (1 + MAX_LAMPS) * (1 + MOMENT_PARTS) * MOMENT_WORDS)

#define HAZE_MEASURE 1
#define HAZE_TOTAL 2
#define HAZE_FIT 3
#define HAZE_DEPOSIT 4
#define HAZE_BLUR 5 // along each axis
#define HAZE_MARCH 8
