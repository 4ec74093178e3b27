// The picture of a sim that fills the window, from the CPU renderer or from a GPU.
#pragma once

#include "mote/render.h"
#include "window.h"

typedef struct picture picture;

// A renderer, and how its pictures reach the window. Each call works on the picture's `renderer`.
typedef struct render_backend {
    const char *name;
    bool (*open)(picture *p, const session *s, mote_error *error);
    void (*close)(picture *p);
    bool (*resize)(picture *p, mote_error *error);
    const mote_image *(*render)(picture *p, mote_sim *sim, const mote_camera *camera,
                                mote_error *error);
    bool (*paint)(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                  mote_error *error);
    const mote_camera *(*camera)(const picture *p);
    const char *(*choice)(const picture *p, int index); // as mote_renderer_choice
} render_backend;

struct picture {
    const render_backend *backend;
    mote_renderer_desc desc;
    void *renderer;
    SDL_Texture *texture;   // unless the window uses GL
    const char *reads_back; // as in mote_gl_renderer_info
    bool is_current;        // clear it when the sim or the camera moves
};

// picture.c

// Draws on the session's GPU, if the window says so. Close the picture even after a failure.
bool open_picture(picture *p, const window *w, const session *s, const text_list *systems,
                  mote_error *error);
void close_picture(picture *p);

// Both render at the window's size. A NULL `camera` means the scene's camera.
bool paint_picture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                   mote_error *error);
const mote_image *capture_picture(picture *p, const window *w, mote_sim *sim,
                                  const mote_camera *camera, mote_error *error);

// A backend's `paint`, by way of its `render` and a texture.
bool paint_through_texture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                           mote_error *error);

// The camera of the last frame.
static inline const mote_camera *picture_camera(const picture *p) {
    return p->backend->camera(p);
}

// opengl.c

// The first draws in the window's GL context, and the second on a device of its own.
extern const render_backend gl_backend, offscreen_backend;

// Gives the session a mote_gl in the window's context.
bool open_gl_window(window *w, const int size[2], session *s, mote_error *error);
bool runs_sims(const session *s);
bool is_software_gl(const session *s);

// A system's particle count, with no read-back of the particles; -1 if the sim has failed.
int count_on_gpu(const session *s, int system, mote_error *error);
