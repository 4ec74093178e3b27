// Draws a run's frames: on the sim's GPU if it has one, and else on the CPU.
#include "frame_renderer.h"

static bool open_on_cpu(frame_renderer *renderer, const session *s, const mote_renderer_desc *desc,
                        mote_error *error) {
    renderer->on_cpu = mote_renderer_create(s->sim, desc, error);
    return renderer->on_cpu != NULL;
}

#ifdef MOTE_HAS_GL

#include "mote/gl_render.h"

// The CPU renderer takes larger pictures and more textures than a GPU does.
bool open_frame_renderer(frame_renderer *renderer, const session *s, const mote_renderer_desc *desc,
                         mote_error *error) {
    if (!s->gl)
        return open_on_cpu(renderer, s, desc, error);

    renderer->on_gpu = mote_gl_renderer_create(s->gl, s->sim, desc, error);
    if (renderer->on_gpu ||
        (error->status != MOTE_ERROR_LIMIT && error->status != MOTE_ERROR_MEMORY))
        return renderer->on_gpu != NULL;

    print_cli_warning("%s; so the particles are read back, and drawn on the CPU", error->message);
    return open_on_cpu(renderer, s, desc, error);
}

void close_frame_renderer(frame_renderer *renderer) {
    mote_renderer_destroy(renderer->on_cpu);
    mote_gl_renderer_destroy(renderer->on_gpu);
}

bool paint_trails(const frame_renderer *renderer, const mote_sim *sim, mote_error *error) {
    return renderer->on_gpu ? mote_gl_render_image(renderer->on_gpu, sim, NULL, error)
                            : mote_render(renderer->on_cpu, sim, error);
}

bool request_picture(const frame_renderer *renderer, const mote_sim *sim, mote_error *error) {
    return mote_gl_request_image(renderer->on_gpu, sim, NULL, error);
}

const mote_image *collect_picture(const frame_renderer *renderer, mote_error *error) {
    const mote_image *image;
    return mote_gl_collect_image(renderer->on_gpu, true, &image, error) ? image : NULL;
}

const mote_passes *render_passes(const frame_renderer *renderer, const mote_sim *sim,
                                 unsigned which, double fps, mote_error *error) {
    return renderer->on_gpu ? mote_gl_render_passes(renderer->on_gpu, sim, NULL, which, fps, error)
                            : mote_render_passes(renderer->on_cpu, sim, which, fps, error);
}

#else

bool open_frame_renderer(frame_renderer *renderer, const session *s, const mote_renderer_desc *desc,
                         mote_error *error) {
    return open_on_cpu(renderer, s, desc, error);
}

void close_frame_renderer(frame_renderer *renderer) {
    mote_renderer_destroy(renderer->on_cpu);
}

const mote_passes *render_passes(const frame_renderer *renderer, const mote_sim *sim,
                                 unsigned which, double fps, mote_error *error) {
    return mote_render_passes(renderer->on_cpu, sim, which, fps, error);
}

bool paint_trails(const frame_renderer *renderer, const mote_sim *sim, mote_error *error) {
    return mote_render(renderer->on_cpu, sim, error);
}

// With no GPU renderer, these are never called.

bool request_picture(const frame_renderer *renderer, const mote_sim *sim, mote_error *error) {
    (void)renderer, (void)sim, (void)error;
    return false;
}

const mote_image *collect_picture(const frame_renderer *renderer, mote_error *error) {
    (void)renderer, (void)error;
    return NULL;
}

#endif
