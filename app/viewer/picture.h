// The picture of a sim that fills the window, from the CPU renderer or from GL.
#pragma once

#include "mote/render.h"
#include "window.h"

typedef struct picture picture;

// One way to draw. Each call works on the picture's `renderer`.
typedef struct artist {
    const char *name;
    bool (*open)(picture *p, const session *s, mote_error *error);
    void (*close)(picture *p);
    bool (*resize)(picture *p, mote_error *error);
    const mote_image *(*render)(picture *p, mote_sim *sim, const mote_camera *camera,
                                mote_error *error);
    bool (*paint)(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                  mote_error *error);
    const mote_camera *(*camera)(const picture *p);
} artist;

struct picture {
    const artist *by;
    mote_renderer_desc desc;
    void *renderer;
    SDL_Texture *texture;   // of the CPU renderer's
    const char *reads_back; // of GL's, as in mote_gl_renderer_info
    bool is_current;        // clear it when the sim or the camera moves
};

// picture.c

// With GL, if the window uses it. Close it even after a failure.
bool open_picture(picture *p, const window *w, const session *s, const char *system,
                  mote_error *error);
void close_picture(picture *p);

// Both are at the window's size. A NULL `camera` stands for the scene's.
bool paint_picture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                   mote_error *error);
const mote_image *take_picture(picture *p, const window *w, mote_sim *sim,
                               const mote_camera *camera, mote_error *error);

// That of the last picture.
static inline const mote_camera *picture_camera(const picture *p) {
    return p->by->camera(p);
}

// opengl.c

extern const artist gl_artist;

// Gives the session a mote_gl in the window's context.
bool open_gl_window(window *w, const int size[2], session *s, mote_error *error);
bool is_software_gl(const session *s);

// A system's points, without reading them back; -1 if the sim has failed.
int count_on_gpu(const session *s, int system, mote_error *error);
