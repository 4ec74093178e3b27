// The picture of a sim that fills the window, from the CPU renderer or from GL.
#pragma once

#include "mote/render.h"
#include "window.h"

typedef struct picture {
    mote_renderer_desc desc;
    mote_renderer *renderer;
    SDL_Texture *texture;
    mote_camera scene_camera;
    bool is_current; // clear it when the sim or the camera moves
} picture;

// Close it even after a failure.
bool open_picture(picture *p, const window *w, const session *s, const char *system,
                  mote_error *error);
void close_picture(picture *p);

// At the window's size. A NULL `camera` stands for the scene's.
bool paint_picture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                   mote_error *error);

// That of the last picture.
const mote_camera *picture_camera(const picture *p);
