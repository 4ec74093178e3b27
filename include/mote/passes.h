// A frame for a compositor: linear light before the tone curve, and what lies at each pixel.
// mote_render_passes and mote_gl_render_passes make one, and mote_passes_save writes it as an EXR.
#ifndef MOTE_PASSES_H
#define MOTE_PASSES_H

#include "mote/camera.h"
#include "mote/image.h"

// The passes besides the colour. Combine them with |.
typedef enum mote_pass {
    MOTE_PASS_DEPTH = 1,
    MOTE_PASS_NORMAL = 2,
    MOTE_PASS_MOTION = 4,
    MOTE_PASS_ALL = 7,
} mote_pass;

#define MOTE_NO_DEPTH 1e10f

// A renderer owns this struct, and later releases may append fields.
typedef struct mote_passes {
    // MOTE_PIXEL_RGBA_FLOAT, with the exposure and the bloom. Its alpha is 1 unless the background
    // is transparent. Additive light has no alpha.
    mote_image color;
    mote_camera camera;
    double fps;

    // Each has the size of `color`, or is NULL if it was not asked for. Their edges are not
    // antialiased or blurred.
    const float *depth;  // metres along the camera's axis; MOTE_NO_DEPTH where there is nothing
    const float *normal; // x, y and z in world space; 0 where there is no surface
    const float *motion; // pixels to the right and up: to the previous frame, then to the next
} mote_passes;

#endif
