// All that the viewer asks of libmote_gl. It draws in the context of SDL's own GL renderer, which
// then paints the panels on top, or else on the sim's own device.
#include "picture.h"

#ifdef MOTE_HAS_GL

#include "mote/gl_render.h"

static bool open_with_gl(picture *p, const session *s, mote_error *error) {
    p->renderer = mote_gl_renderer_create(s->gl, s->sim, &p->desc, error);
    if (p->renderer)
        p->reads_back = mote_gl_renderer_describe(p->renderer)->reads_back;
    return p->renderer != NULL;
}

static void close_with_gl(picture *p) {
    mote_gl_renderer_destroy(p->renderer);
}

static bool resize_with_gl(picture *p, mote_error *error) {
    return mote_gl_renderer_resize(p->renderer, p->desc.width, p->desc.height, error);
}

static const mote_image *render_with_gl(picture *p, mote_sim *sim, const mote_camera *camera,
                                        mote_error *error) {
    return mote_gl_render_image(p->renderer, sim, camera, error);
}

static bool paint_with_gl(picture *p, const window *w, mote_sim *sim, const mote_camera *camera,
                          mote_error *error) {
    SDL_RenderFlush(w->renderer);
    return mote_gl_render(p->renderer, sim, camera, 0, error);
}

static const mote_camera *camera_with_gl(const picture *p) {
    return &mote_gl_renderer_describe(p->renderer)->camera;
}

static const char *choice_with_gl(const picture *p, int index) {
    return mote_gl_renderer_choice(p->renderer, index);
}

const render_backend gl_backend = {"gl",           open_with_gl,  close_with_gl,  resize_with_gl,
                                   render_with_gl, paint_with_gl, camera_with_gl, choice_with_gl};

const render_backend offscreen_backend = {"gpu",          open_with_gl,   close_with_gl,
                                          resize_with_gl, render_with_gl, paint_through_texture,
                                          camera_with_gl, choice_with_gl};

bool open_gl_window(window *w, const int size[2], session *s, mote_error *error) {
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    s->gl = open_window(w, size, true, error) ? mote_gl_create(s->context, &desc, error) : NULL;
    return s->gl != NULL;
}

bool runs_sims(const session *s) {
    return mote_gl_describe(s->gl)->max_buffers > 0;
}

bool is_software_gl(const session *s) {
    return mote_gl_describe(s->gl)->is_software;
}

int count_on_gpu(const session *s, int system, mote_error *error) {
    return mote_gl_sim_count(s->sim, mote_effect_system(s->effect, system)->name, error);
}

#else

// With no GL window and no GPU sim, the rest are never called.
const render_backend gl_backend, offscreen_backend;

bool open_gl_window(window *w, const int size[2], session *s, mote_error *error) {
    (void)w, (void)size;
    return create_gpu_sim(s, "gl", NULL, error); // which says that there is no OpenGL
}

bool runs_sims(const session *s) {
    (void)s;
    return false;
}

bool is_software_gl(const session *s) {
    (void)s;
    return true;
}

int count_on_gpu(const session *s, int system, mote_error *error) {
    (void)s, (void)system, (void)error;
    return -1;
}

#endif
