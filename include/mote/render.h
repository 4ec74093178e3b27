// Renders a sim on the CPU, as its scene describes, with bloom and tone mapping.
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

#include "mote/passes.h"
#include "mote/sim.h"

typedef struct mote_renderer mote_renderer;

typedef struct mote_renderer_desc {
    size_t size;
    int width; // pixels, from 1 to 16384
    int height;
    double seconds; // the automatic camera, sizes and exposure are fitted to this much of the run
    bool still;     // fit them only to the moment at `seconds`, for a single picture
    const char *system; // the name of a system to draw; if none is named, all are drawn

    // More systems to draw. The automatic camera, sizes and exposure are always the whole scene's.
    const char *const *systems;
    int system_count;
} mote_renderer_desc;

MOTE_API void mote_renderer_desc_init(mote_renderer_desc *desc, size_t size);

static inline mote_renderer_desc mote_renderer_defaults(void) {
    mote_renderer_desc desc;
    mote_renderer_desc_init(&desc, sizeof desc);
    return desc;
}

// Creates a renderer. If the scene leaves out its camera, a sprite size or the exposure, they are
// chosen now, by running a copy of `sim` with fewer particles for desc->seconds. A NULL `desc`
// gives the defaults. Destroy the renderer before the sim's effect.
MOTE_API mote_renderer *mote_renderer_create(const mote_sim *sim, const mote_renderer_desc *desc,
                                             mote_error *error);
MOTE_API void mote_renderer_destroy(mote_renderer *renderer);

// Draws `sim`, which may be any sim of the renderer's effect. It allocates only if a system has
// grown, or more triangles are translucent than ever. The image is MOTE_PIXEL_RGB8, or
// MOTE_PIXEL_RGBA8 if the background is transparent. The renderer owns the image, which is valid
// until the next render or resize.
MOTE_API const mote_image *mote_render(mote_renderer *renderer, const mote_sim *sim,
                                       mote_error *error);

// Draws `sim` as a frame of a shot that has `fps` frames a second, for a compositor. `passes`
// are bits of mote_pass. The first call allocates. The renderer owns the result, which is valid
// until the next call or resize.
MOTE_API const mote_passes *mote_render_passes(mote_renderer *renderer, const mote_sim *sim,
                                               unsigned passes, double fps, mote_error *error);

// Changes the picture size, in pixels. The automatic camera, sizes and exposure are not refitted.
// On failure the old size stays.
MOTE_API bool mote_renderer_resize(mote_renderer *renderer, int width, int height,
                                   mote_error *error);

// The camera of the last picture, including any automatic values. The renderer owns it.
MOTE_API const mote_camera *mote_renderer_camera(const mote_renderer *renderer);

// Moves that camera to where it is in a picture of `sim`, and draws nothing.
MOTE_API bool mote_renderer_aim(mote_renderer *renderer, const mote_sim *sim, mote_error *error);

// What the renderer chose for the scene, as settings for mote_scene_desc, such as
// "sparks.sprites.size=0.02". With all of them, the scene gives the same pictures with no pre-run.
// Returns NULL past the last one. The renderer owns the text.
MOTE_API const char *mote_renderer_choice(const mote_renderer *renderer, int index);

// Overrides the scene's camera, even an animated one, with a copy of `camera`. NULL restores the
// scene's camera. Sprite sizes and exposure do not change.
MOTE_API bool mote_renderer_set_camera(mote_renderer *renderer, const mote_camera *camera,
                                       mote_error *error);

#endif
