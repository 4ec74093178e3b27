// Renders a sim with OpenGL 3.3 or WebGPU. The pictures closely match those of mote/render.h. Part
// of libmote_gl.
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

// Draws `sim`, which may be any sim of the renderer's effect, into the lower left of an OpenGL
// framebuffer, as sRGB values. Framebuffer 0 is the window. With `background: transparent`, the
// picture is blended over the framebuffer's contents. A NULL `camera` uses the scene's camera.
// OpenGL state is restored afterwards.
MOTE_API bool mote_gl_render(mote_gl_renderer *renderer, const mote_sim *sim,
                             const mote_camera *camera, unsigned framebuffer, mote_error *error);

// Where mote_gl_render_to draws, and what hides particles there. Start from
// mote_gl_target_defaults.
typedef struct mote_gl_target {
    size_t size;

    // With WebGPU: WGPUTextures of mote's device, at least as large as the picture, which goes in
    // their upper left. Both may be multisampled. The first is a render attachment of rgba8unorm or
    // bgra8unorm, each also as -srgb, or of rgb10a2unorm or rgba16float. The second is optional: a
    // depth texture with the usage TextureBinding. Submit your own drawing of them first.
    void *webgpu_texture;
    void *webgpu_depths;

    // With OpenGL: as for mote_gl_render. A depth test reads this framebuffer's depth buffer.
    unsigned framebuffer;

    // Setting these turns on the depth test: your scene hides particles, and they fade softly into
    // it. They are the distances ahead of the camera at which your depth buffer holds 0 and 1: the
    // near and the far plane, or the far and the near if it is reversed. In perspective, the far
    // one may be INFINITY. mote never writes to the depth buffer. A GPU sim's `collide_depth`
    // meets these depths in its next steps.
    float distance_at_0;
    float distance_at_1;
} mote_gl_target;

MOTE_API void mote_gl_target_init(mote_gl_target *target, size_t size);

static inline mote_gl_target mote_gl_target_defaults(void) {
    mote_gl_target target;
    mote_gl_target_init(&target, sizeof target);
    return target;
}

// Draws as mote_gl_render does, with either API.
MOTE_API bool mote_gl_render_to(mote_gl_renderer *renderer, const mote_sim *sim,
                                const mote_camera *camera, const mote_gl_target *target,
                                mote_error *error);

// Draws as mote_gl_render does, and reads the picture back in mote_render's format. The renderer
// owns the image, which is valid until the next call.
MOTE_API const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                                const mote_camera *camera, mote_error *error);

// As mote_render_passes. The passes besides the colour are drawn on the CPU, so for those a GPU sim
// is read back.
MOTE_API const mote_passes *mote_gl_render_passes(mote_gl_renderer *renderer, const mote_sim *sim,
                                                  const mote_camera *camera, unsigned passes,
                                                  double fps, mote_error *error);

#define MOTE_GL_MAX_REQUESTS 4

// Starts mote_gl_render_image's work, and does not wait. The sim may advance at once. Up to
// MOTE_GL_MAX_REQUESTS images can wait to be collected, and the renderer cannot be resized
// meanwhile.
MOTE_API bool mote_gl_request_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                    const mote_camera *camera, mote_error *error);

// Sets `*image` to the oldest requested image, or to NULL if that is unfinished and `waits` is
// false. It is valid until the renderer gives another image, or is resized.
MOTE_API bool mote_gl_collect_image(mote_gl_renderer *renderer, bool waits,
                                    const mote_image **image, mote_error *error);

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
