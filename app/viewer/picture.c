// Keeps a renderer at the window's size, and shows pictures through a texture.
#include "picture.h"

static bool open_on_cpu(picture *p, const session *s, mote_error *error) {
    p->renderer = mote_renderer_create(s->sim, &p->desc, error);
    return p->renderer != NULL;
}

static void drop_texture(picture *p) {
    if (p->texture)
        SDL_DestroyTexture(p->texture);
    p->texture = NULL;
}

static void close_on_cpu(picture *p) {
    mote_renderer_destroy(p->renderer);
}

static bool resize_on_cpu(picture *p, mote_error *error) {
    return mote_renderer_resize(p->renderer, p->desc.width, p->desc.height, error);
}

static const mote_image *render_on_cpu(picture *p, mote_sim *sim, const mote_camera *camera,
                                       mote_error *error) {
    return mote_renderer_set_camera(p->renderer, camera, error)
               ? mote_render(p->renderer, sim, error)
               : NULL;
}

static bool update_texture(picture *p, const window *w, const mote_image *image) {
    bool has_alpha = image->format == MOTE_PIXEL_RGBA8;
    if (!p->texture)
        p->texture = SDL_CreateTexture(w->renderer,
                                       has_alpha ? SDL_PIXELFORMAT_RGBA32 : SDL_PIXELFORMAT_RGB24,
                                       SDL_TEXTUREACCESS_STREAMING, image->width, image->height);
    return p->texture &&
           SDL_SetTextureBlendMode(p->texture,
                                   has_alpha ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE) == 0 &&
           SDL_UpdateTexture(p->texture, NULL, image->pixels, (has_alpha ? 4 : 3) * image->width) ==
               0;
}

bool paint_through_texture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                           mote_error *error) {
    const mote_image *image = p->is_current ? NULL : p->backend->render(p, sim, camera, error);
    if (!p->is_current && !image)
        return false;
    return ((!image || update_texture(p, w, image)) &&
            SDL_RenderCopy(w->renderer, p->texture, NULL, NULL) == 0) ||
           fail_in_sdl(error, "show the picture");
}

static const mote_camera *camera_on_cpu(const picture *p) {
    return mote_renderer_camera(p->renderer);
}

static const char *choice_on_cpu(const picture *p, int index) {
    return mote_renderer_choice(p->renderer, index);
}

static const render_backend cpu_backend = {"cpu",         open_on_cpu,   close_on_cpu,
                                           resize_on_cpu, render_on_cpu, paint_through_texture,
                                           camera_on_cpu, choice_on_cpu};

bool open_picture(picture *p, const window *w, const session *s, const text_list *systems,
                  mote_error *error) {
    p->backend = w->uses_gl ? &gl_backend : w->shows_gpu ? &offscreen_backend : &cpu_backend;
    p->desc = mote_renderer_defaults();
    p->desc.seconds = mote_effect_describe(s->effect)->seconds;
    p->desc.systems = systems->items;
    p->desc.system_count = systems->count;
    p->desc.width = w->pixels.x;
    p->desc.height = w->pixels.y;
    return p->backend->open(p, s, error);
}

void close_picture(picture *p) {
    drop_texture(p);
    if (p->backend)
        p->backend->close(p);
    *p = (picture){0};
}

static bool fit_window(picture *p, const window *w, mote_error *error) {
    if (w->pixels.x == p->desc.width && w->pixels.y == p->desc.height)
        return true;

    p->desc.width = w->pixels.x;
    p->desc.height = w->pixels.y;
    p->is_current = false;
    drop_texture(p);
    return p->backend->resize(p, error);
}

bool paint_picture(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                   mote_error *error) {
    SDL_SetRenderDrawColor(w->renderer, 0, 0, 0, 255);
    SDL_RenderClear(w->renderer);
    p->is_current = fit_window(p, w, error) && p->backend->paint(p, w, sim, camera, error);
    return p->is_current;
}

const mote_image *capture_picture(picture *p, const window *w, mote_sim *sim,
                                  const mote_camera *camera, mote_error *error) {
    return fit_window(p, w, error) ? p->backend->render(p, sim, camera, error) : NULL;
}
