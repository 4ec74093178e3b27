// The public GL renderer: a drawing, the programs for its looks, and a film to draw them on.
#include "render/gpu/renderer.h"

#include "backend/gpu/executor.h"
#include "base/simd/float_mode.h"

#define FILM_UNITS 2 // of textures

// A GPU sim of another device is read back and uploaded, as any CPU sim is.
static bool is_on(const mote_gl *gl, const mote_sim *sim) {
    const gpu_sim *device = mote_gpu_sim_of(sim, NULL);
    return device && device->heap.gl == gl;
}

// NULL if there is none.
static const char *need_of_points(const mote_gl_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    for (int i = 0; i < drawing->plan.layers.count; i++)
        if (!drawing->plan.layers.items[i].look)
            return "lines and surfaces";
    if (mote_map_has_overlay(renderer))
        return "a crowd's overlays";
    return drawing->effect->look.camera.followed >= 0 ? "a camera that follows" : NULL;
}

static bool prepare(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    draw_state hosts;
    if (!mote_enter_drawing(renderer->gl, 1, &hosts, error))
        return false;

    gl_kit *kit = &renderer->kit;
    kit->memory->error = error;
    renderer->empty_array = mote_kit_vertex_array(kit);
    renderer->stream = mote_kit_buffer(kit, NULL, 0);
    renderer->commands = mote_kit_buffer(kit, NULL, 0);
    mote_prepare_film(renderer);
    mote_prepare_dots(renderer);
    mote_prepare_cards(renderer);
    mote_prepare_solids(renderer);
    mote_prepare_map(renderer, sim);
    if (!kit->failed && is_on(renderer->gl, sim)) {
        renderer->info.reads_back = need_of_points(renderer);
        mote_prepare_device_geometry(renderer, sim);
    }

    kit->memory->error = NULL;
    mote_leave_drawing(&hosts);
    return !kit->failed;
}

mote_gl_renderer *mote_gl_renderer_create(mote_gl *gl, const mote_sim *sim,
                                          const mote_renderer_desc *desc, mote_error *error) {
    mote_renderer_desc settled = mote_renderer_defaults();
    if (!gl)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the mote_gl is NULL");
    if (!gl || !mote_read_desc(&settled, desc, error) ||
        !mote_framebuffer_check_size(settled.width, settled.height, error))
        return NULL;

    mote_drawing_desc wanted = {sizeof wanted,   (float)settled.width / (float)settled.height,
                                settled.seconds, settled.still,
                                settled.system,  .dots = true};
    mote_drawing *drawing = mote_drawing_create(sim, &wanted, error);
    mote_gl_renderer *renderer = drawing ? NEW(&drawing->memory, mote_gl_renderer) : NULL;
    if (!renderer) {
        if (drawing)
            (void)FAIL_MEMORY(error);
        mote_drawing_destroy(drawing);
        return NULL;
    }

    *renderer = (mote_gl_renderer){.info = {.camera = drawing->frame.camera},
                                   .gl = gl,
                                   .drawing = drawing,
                                   .kit = {.gl = gl, .memory = &drawing->memory},
                                   .unit_count = FILM_UNITS};
    if (prepare(renderer, sim, error) &&
        mote_gl_renderer_resize(renderer, settled.width, settled.height, error))
        return renderer;

    mote_gl_renderer_destroy(renderer);
    return NULL;
}

// With no context current, the device's objects are out of reach, and go with their context.
void mote_gl_renderer_destroy(mote_gl_renderer *renderer) {
    if (!renderer)
        return;

    gpu_scope scope;
    bool has_context = mote_gpu_enter(renderer->gl, &scope, NULL);
    if (has_context) {
        mote_release_device_geometry(renderer);
        mote_release_kit(&renderer->kit);
    } else if (renderer->canvas) {
        renderer->canvas->kit.objects.count = 0;
    }

    mote_gl_film_destroy(renderer->canvas);
    if (has_context)
        mote_gpu_leave(&scope);
    mote_drawing_destroy(renderer->drawing);
}

static bool enter(const mote_gl_renderer *renderer, draw_state *hosts, mote_error *error) {
    return renderer ? mote_enter_drawing(renderer->gl, renderer->unit_count, hosts, error)
                    : FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
}

bool mote_gl_renderer_resize(mote_gl_renderer *renderer, int width, int height, mote_error *error) {
    draw_state hosts;
    if (!mote_framebuffer_check_size(width, height, error) || !enter(renderer, &hosts, error))
        return false;

    gl_framebuffer *made = mote_gl_film_create(renderer, width, height, error);
    if (made) {
        mote_gl_film_destroy(renderer->canvas);
        renderer->canvas = made;
    }
    mote_leave_drawing(&hosts);
    return made != NULL;
}

static bool make_on_device(mote_gl_renderer *renderer, const mote_sim *sim,
                           const mote_camera *camera, mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    float_mode hosts = float_mode_enter();
    bool ok = mote_aim_drawing(drawing, sim, camera, renderer->canvas->levels[0].height, error);
    for (int i = 0; ok && i < drawing->frame.solid_count; i++)
        if (!solid_meshes(drawing->opaque, i))
            mote_update_solid(drawing->opaque, i, sim, &drawing->through.eye,
                              drawing->frame.camera.target);
    float_mode_leave(hosts);
    return ok && mote_make_device_geometry(renderer, sim, error);
}

// Leaves the light on the film.
static bool expose(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                   mote_error *error) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_target *sharp = &renderer->canvas->levels[0];
    bool is_on_device = renderer->device && is_on(renderer->gl, sim);
    if (sim && (!is_on_device || renderer->info.reads_back))
        sync_particles(sim);
    if (is_on_device ? !make_on_device(renderer, sim, camera, error)
                     : !mote_drawing_update(renderer->drawing, sim, camera, sharp->height, error))
        return false;

    renderer->info.camera = frame->camera;
    renderer->eye =
        mote_view_uniforms(&renderer->drawing->through.eye, sharp->width, sharp->height);
    mote_clear_target(sharp);
    mote_gl_draw_solids(renderer, is_on_device);
    mote_gl_draw_map(renderer, sim);
    mote_gl_draw_dots(renderer, sim, is_on_device);

    if (renderer->card_program) {
        gl_items cards = is_on_device ? mote_device_cards(renderer)
                                      : mote_stream_items(renderer->stream, frame->cards,
                                                          frame->card_count, sizeof(mote_card));
        mote_gl_draw_cards(renderer, &cards);
    }
    return true;
}

static bool check_framebuffer(GLuint framebuffer, mote_error *error) {
    bool exists = framebuffer == 0 || glIsFramebuffer(framebuffer);
    if (exists)
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    return (exists && glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "this context has no complete framebuffer %u",
                framebuffer);
}

bool mote_gl_render(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                    unsigned framebuffer, mote_error *error) {
    draw_state hosts;
    if (!enter(renderer, &hosts, error))
        return false;

    const gl_target *sharp = &renderer->canvas->levels[0];
    bool ok = check_framebuffer(framebuffer, error) && expose(renderer, sim, camera, error);
    if (ok)
        mote_gl_develop(renderer, &(gl_target){framebuffer, 0, sharp->width, sharp->height}, true);
    mote_leave_drawing(&hosts);
    return ok;
}

static bool make_picture(gl_framebuffer *canvas, bool has_alpha, mote_error *error) {
    int width = canvas->levels[0].width;
    int height = canvas->levels[0].height;
    if (canvas->image.pixels)
        return true;

    canvas->memory.error = error;
    canvas->kit.failed = false;
    canvas->picture = mote_kit_target(&canvas->kit, width, height, GL_RGBA8);
    if (!canvas->kit.failed)
        canvas->image =
            (mote_image){width, height, has_alpha ? MOTE_PIXEL_RGBA8 : MOTE_PIXEL_RGB8,
                         NEW_ARRAY(&canvas->memory, uint8_t, (size_t)width * height * 4)};
    return canvas->image.pixels != NULL;
}

static void read_picture(const gl_framebuffer *canvas) {
    const mote_image *image = &canvas->image;
    uint8_t *pixels = (uint8_t *)image->pixels;
    bool has_alpha = image->format == MOTE_PIXEL_RGBA8;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->picture.framebuffer);
    glReadPixels(0, 0, image->width, image->height, has_alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE,
                 pixels);

    // An image's alpha is not premultiplied.
    for (int i = 0; has_alpha && i < image->width * image->height; i++, pixels += 4)
        for (int k = 0; k < 3 && pixels[3] > 0; k++)
            pixels[k] = (uint8_t)((pixels[k] * 255 + pixels[3] / 2) / pixels[3]);
}

const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                       const mote_camera *camera, mote_error *error) {
    draw_state hosts;
    if (!enter(renderer, &hosts, error))
        return NULL;

    gl_framebuffer *canvas = renderer->canvas;
    bool ok = make_picture(canvas, renderer->drawing->frame.background.w == 0, error) &&
              expose(renderer, sim, camera, error);
    if (ok) {
        mote_clear_target(&canvas->picture);
        mote_gl_develop(renderer, &canvas->picture, false);
        read_picture(canvas);
    }
    mote_leave_drawing(&hosts);
    return ok ? &canvas->image : NULL;
}

const mote_gl_renderer_info *mote_gl_renderer_describe(const mote_gl_renderer *renderer) {
    return renderer ? &renderer->info : NULL;
}
