// A host's own picture and depth buffer, in the API of the tests' device.
#pragma once

#include "draw_pictures.h"

// It is larger than the renderer's picture.
#define CANVAS_WIDTH 256
#define CANVAS_HEIGHT (PICTURE_HEIGHT + 9)

// The host's wall covers the picture to the left of and above this pixel.
#define WALL_RIGHT (PICTURE_WIDTH / 2)
#define WALL_BOTTOM (PICTURE_HEIGHT / 2)

typedef struct canvas_desc {
    bool is_srgb;
    float wall, nothing; // what the depth buffer holds
    int samples;         // 0 or 4; with 4, the wall may cover all of a picture of any colour
} canvas_desc;

// Filled with the colour (255, 102, 0). The target has no distances yet.
mote_gl_target canvas_open(canvas_desc desc);

// Reads the part that the renderer draws, and deletes the canvas. The image lasts until the next.
const mote_image *canvas_close(mote_gl_target target);
