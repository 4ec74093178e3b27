// Renders a sim with OpenGL 3.3. The pictures closely match those of mote/render.h. Part of
// libmote_gl.
//
//     mote_gl_renderer *renderer = mote_gl_renderer_create(gl, sim, NULL, &error);
//     while (playing) {
//         mote_sim_advance(sim, frame_seconds, &error);
//         mote_gl_render(renderer, sim, &camera, 0, &error);
//     }
//
// A GPU sim of the same mote_gl is drawn straight from its buffers. Any other sim is uploaded for
// each picture.
#ifndef MOTE_GL_RENDER_H
#define MOTE_GL_RENDER_H

#include "mote/gl.h"
#include "mote/render.h"

typedef struct mote_gl_renderer mote_gl_renderer;

// Creates a renderer. If the scene leaves out its camera, a sprite size or the exposure, chooses
// them as mote_renderer_create does. A NULL `desc` gives the defaults. Destroy the renderer before
// the sim's effect.
MOTE_API mote_gl_renderer *mote_gl_renderer_create(mote_gl *gl, const mote_sim *sim,
                                                   const mote_renderer_desc *desc,
                                                   mote_error *error);
MOTE_API void mote_gl_renderer_destroy(mote_gl_renderer *renderer);

// Changes the picture size, in pixels. On failure the old size stays.
MOTE_API bool mote_gl_renderer_resize(mote_gl_renderer *renderer, int width, int height,
                                      mote_error *error);

// Draws `sim`, which may be any sim of the renderer's effect, into the lower left of a framebuffer,
// as sRGB values. Framebuffer 0 is the window. With `background: transparent`, the picture is
// blended over the framebuffer's contents. A NULL `camera` uses the scene's camera. OpenGL state is
// restored afterwards.
MOTE_API bool mote_gl_render(mote_gl_renderer *renderer, const mote_sim *sim,
                             const mote_camera *camera, unsigned framebuffer, mote_error *error);

// Draws as mote_gl_render does, and reads the picture back in mote_render's format. The renderer
// owns the image, which is valid until the next call.
MOTE_API const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                                const mote_camera *camera, mote_error *error);

// As mote_renderer_choice.
MOTE_API const char *mote_gl_renderer_choice(const mote_gl_renderer *renderer, int index);

// The renderer owns this struct, and later releases may append fields.
typedef struct mote_gl_renderer_info {
    mote_camera camera; // the camera of the last picture

    // The feature, such as "lines and surfaces", that forces a GPU sim's particles to be read back
    // for every picture. NULL if there is none, or if the renderer was created with a CPU sim.
    const char *reads_back;
} mote_gl_renderer_info;

MOTE_API const mote_gl_renderer_info *mote_gl_renderer_describe(const mote_gl_renderer *renderer);

#endif
