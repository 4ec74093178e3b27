// Pictures of a sim, drawn on the CPU as its scene asks, with bloom and tone mapping.
//
//     mote_renderer *renderer = mote_renderer_create(sim, NULL, &error);
//     for (int frame = 1; frame <= 150; frame++) {
//         mote_sim_seek(sim, frame / 30.0, &error);
//         show(mote_render(renderer, sim, &error));
//     }
//
// A picture has the same bits for any thread count and instruction set.
#ifndef MOTE_RENDER_H
#define MOTE_RENDER_H

#include "mote/camera.h"
#include "mote/image.h"
#include "mote/sim.h"

typedef struct mote_renderer mote_renderer;

typedef struct mote_renderer_desc {
    size_t size;
    int width; // pixels, from 1 to 16384
    int height;
    double seconds;     // what is automatic suits the run from time 0 to this
    bool still;         // it suits only the end of that run, for a single picture
    const char *system; // the only one to draw; NULL for all
} mote_renderer_desc;

static inline mote_renderer_desc mote_renderer_defaults(void) {
    mote_renderer_desc desc = {sizeof desc, 1280, 720, 5, false, NULL};
    return desc;
}

// If the scene leaves out its camera, a sprite size or the exposure, this chooses them, once, from
// a run of its own with fewer points and with `sim`'s seed and parameters. A NULL `desc` gives the
// defaults. Destroy a renderer before its sim's effect.
MOTE_API mote_renderer *mote_renderer_create(const mote_sim *sim, const mote_renderer_desc *desc,
                                             mote_error *error);
MOTE_API void mote_renderer_destroy(mote_renderer *renderer);

// Draws any sim of the same effect, at the positions that it shows, and allocates nothing. The
// image is MOTE_PIXEL_RGB8, or MOTE_PIXEL_RGBA8 for a transparent background. It belongs to the
// renderer, and is good until the next call.
MOTE_API const mote_image *mote_render(mote_renderer *renderer, const mote_sim *sim,
                                       mote_error *error);

// Changes the size of later pictures, and keeps all that was automatic. A failure changes nothing.
MOTE_API bool mote_renderer_resize(mote_renderer *renderer, int width, int height,
                                   mote_error *error);

// The camera of the last picture, with all that was automatic settled. It belongs to the renderer.
MOTE_API const mote_camera *mote_renderer_camera(const mote_renderer *renderer);

// Replaces it for later pictures, even if the scene moves it; NULL goes back to the scene's.
// Sprite sizes and exposure stay as they are.
MOTE_API bool mote_renderer_set_camera(mote_renderer *renderer, const mote_camera *camera,
                                       mote_error *error);

#endif
