// A frame for a compositor: linear light before the tone curve.
// mote_render_passes and mote_gl_render_passes make one, and mote_passes_save writes it as an EXR.
#ifndef MOTE_PASSES_H
#define MOTE_PASSES_H

#include "mote/camera.h"
#include "mote/image.h"

// A renderer owns this struct, and later releases may append fields.
typedef struct mote_passes {
    // MOTE_PIXEL_RGBA_FLOAT, with the exposure and the bloom. Its alpha is 1 unless the background
    // is transparent. Additive light has no alpha.
    mote_image color;
    mote_camera camera;
    double fps;
} mote_passes;

#endif
