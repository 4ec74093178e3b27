// Pictures of a sim, drawn with OpenGL 3.3: those of mote/render.h, near enough. In libmote_gl.
//
//     mote_gl_renderer *renderer = mote_gl_renderer_create(gl, sim, NULL, &error);
//     while (playing) {
//         mote_sim_advance(sim, frame_seconds, &error);
//         mote_gl_render(renderer, sim, &camera, 0, &error);
//     }
//
// A sim on the same mote_gl is drawn from its own buffers. Any other is uploaded.
#ifndef MOTE_GL_RENDER_H
#define MOTE_GL_RENDER_H

#include "mote/gl.h"
#include "mote/render.h"

typedef struct mote_gl_renderer mote_gl_renderer;

// It settles what the scene leaves automatic, as mote_renderer_create does. A NULL `desc` gives the
// defaults. Destroy it before its sim's effect.
MOTE_API mote_gl_renderer *mote_gl_renderer_create(mote_gl *gl, const mote_sim *sim,
                                                   const mote_renderer_desc *desc,
                                                   mote_error *error);
MOTE_API void mote_gl_renderer_destroy(mote_gl_renderer *renderer);

// After a failure it keeps the size that it had.
MOTE_API bool mote_gl_renderer_resize(mote_gl_renderer *renderer, int width, int height,
                                      mote_error *error);

// Draws any sim of the same effect into the lower left of a framebuffer, as sRGB values. 0 is the
// window's. With `background: transparent`, the picture is blended over what is there. A NULL
// `camera` stands for the scene's. OpenGL's state is left as found.
MOTE_API bool mote_gl_render(mote_gl_renderer *renderer, const mote_sim *sim,
                             const mote_camera *camera, unsigned framebuffer, mote_error *error);

// The same picture in memory, as mote_render gives it. It is good until the next call.
MOTE_API const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                                const mote_camera *camera, mote_error *error);

// It belongs to the renderer, and later releases may add to its end.
typedef struct mote_gl_renderer_info {
    mote_camera camera; // of the last picture

    // What makes each picture of a GPU sim read its points back, such as "lines and surfaces". NULL
    // if nothing does, or if the renderer was made with a CPU sim.
    const char *reads_back;
} mote_gl_renderer_info;

MOTE_API const mote_gl_renderer_info *mote_gl_renderer_describe(const mote_gl_renderer *renderer);

#endif
