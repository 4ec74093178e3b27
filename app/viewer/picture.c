// Keeps a renderer at the window's size, and puts its picture there.
#include "picture.h"

static bool fail_in_sdl(mote_error *error) {
    *error = (mote_error){.status = MOTE_ERROR_SYSTEM};
    snprintf(error->message, sizeof error->message, "cannot show the picture: %s", SDL_GetError());
    return false;
}

bool open_picture(picture *p, const window *w, const session *s, const char *system,
                  mote_error *error) {
    p->desc = mote_renderer_defaults();
    p->desc.seconds = mote_effect_describe(s->effect)->seconds;
    p->desc.system = system;
    SDL_GetRendererOutputSize(w->renderer, &p->desc.width, &p->desc.height);

    p->renderer = mote_renderer_create(s->sim, &p->desc, error);
    if (p->renderer)
        p->scene_camera = *mote_renderer_camera(p->renderer);
    return p->renderer != NULL;
}

void close_picture(picture *p) {
    if (p->texture)
        SDL_DestroyTexture(p->texture);
    mote_renderer_destroy(p->renderer);
    *p = (picture){0};
}

bool paint_picture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                   mote_error *error) {
    int width, height;
    SDL_GetRendererOutputSize(w->renderer, &width, &height);
    if (width != p->desc.width || height != p->desc.height) {
        picture resized = {.desc = p->desc, .scene_camera = p->scene_camera};
        resized.desc.width = width;
        resized.desc.height = height;
        close_picture(p);
        *p = resized;
        if (!(p->renderer = mote_renderer_create(sim, &p->desc, error)))
            return false;
    }
    if (!p->texture)
        p->texture = SDL_CreateTexture(w->renderer, SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STATIC,
                                       p->desc.width, p->desc.height);
    if (!p->texture)
        return fail_in_sdl(error);
    if (!p->is_current) {
        if (!mote_renderer_set_camera(p->renderer, camera ? camera : &p->scene_camera, error))
            return false;
        const mote_image *image = mote_render(p->renderer, sim, error);
        if (!image)
            return false;
        SDL_UpdateTexture(p->texture, NULL, image->pixels, 3 * image->width);
        p->is_current = true;
    }
    return SDL_RenderCopy(w->renderer, p->texture, NULL, NULL) == 0 || fail_in_sdl(error);
}

const mote_camera *picture_camera(const picture *p) {
    return mote_renderer_camera(p->renderer);
}
