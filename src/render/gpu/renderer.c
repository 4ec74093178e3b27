// mote_gl_renderer: a drawing, the programs for its render styles, and an HDR framebuffer.
#include "render/gpu/renderer.h"

#include "base/simd/float_mode.h"
#include "render/gpu/geometry.h"

#define TONE_MAP_UNITS 3 // of textures

// A GPU sim of another device is read back and uploaded, as any CPU sim is.
static bool is_on(const mote_gl *gl, const mote_sim *sim) {
    const gpu_sim *device = mote_gpu_sim_of(sim, NULL);
    return device && device->heap.gl == gl;
}

// What in the scene needs the particles read back from the GPU, or NULL.
static const char *read_back_reason(const mote_gl_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    for (int i = 0; i < drawing->settings.layers.count; i++)
        if (!drawing->settings.layers.items[i].style)
            return "lines and surfaces";
    if (mote_map_has_overlay(renderer))
        return "a crowd's overlays";
    return drawing->effect->style.camera.followed >= 0 ? "a camera that follows" : NULL;
}

static bool prepare(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    draw_state saved_state;
    if (!mote_enter_drawing(renderer->gl, 1, &saved_state, error))
        return false;

    gl_pool *pool = &renderer->pool;
    pool->memory->error = error;
    renderer->empty_array = mote_gl_pool_vertex_array(pool);
    renderer->stream = mote_gl_pool_buffer(pool, NULL, 0);
    renderer->commands = mote_gl_pool_buffer(pool, NULL, 0);
    mote_prepare_framebuffer(renderer);
    mote_prepare_dots(renderer);
    mote_prepare_cards(renderer);
    mote_prepare_solids(renderer);
    mote_prepare_map(renderer, sim);
    if (!pool->failed && is_on(renderer->gl, sim)) {
        renderer->info.reads_back = read_back_reason(renderer);
        mote_prepare_device_geometry(renderer, sim);
    }

    pool->memory->error = NULL;
    mote_leave_drawing(&saved_state);
    return !pool->failed;
}

mote_gl_renderer *mote_gl_renderer_create(mote_gl *gl, const mote_sim *sim,
                                          const mote_renderer_desc *desc, mote_error *error) {
    mote_renderer_desc resolved = mote_renderer_defaults();
    if (!gl)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the mote_gl is NULL");
    if (!gl || !mote_read_desc(&resolved, desc, error) ||
        !mote_framebuffer_check_size(resolved.width, resolved.height, error))
        return NULL;

    mote_drawing_desc wanted = drawing_desc_of(&resolved);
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
                                   .pool = {.gl = gl, .memory = &drawing->memory},
                                   .unit_count = TONE_MAP_UNITS};
    if (prepare(renderer, sim, error) &&
        mote_gl_renderer_resize(renderer, resolved.width, resolved.height, error))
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
        mote_gl_pool_release(&renderer->pool);
    } else if (renderer->framebuffer) {
        renderer->framebuffer->pool.objects.count = 0;
    }

    mote_gl_framebuffer_destroy(renderer->framebuffer);
    if (has_context)
        mote_gpu_leave(&scope);
    mote_drawing_destroy(renderer->drawing);
}

static bool enter(const mote_gl_renderer *renderer, draw_state *saved_state, mote_error *error) {
    return renderer ? mote_enter_drawing(renderer->gl, renderer->unit_count, saved_state, error)
                    : FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
}

bool mote_gl_renderer_resize(mote_gl_renderer *renderer, int width, int height, mote_error *error) {
    draw_state saved_state;
    if (!mote_framebuffer_check_size(width, height, error) || !enter(renderer, &saved_state, error))
        return false;

    gl_framebuffer *resized = mote_gl_framebuffer_create(renderer, width, height, error);
    if (resized) {
        mote_gl_framebuffer_destroy(renderer->framebuffer);
        renderer->framebuffer = resized;
    }
    mote_leave_drawing(&saved_state);
    return resized != NULL;
}

// Lays the device's geometry out again if the sim has outgrown it.
static bool make_room(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    if (renderer->device->resizes == renderer->drawing->resizes)
        return true;

    gl_pool *pool = &renderer->pool;
    pool->memory->error = error;
    mote_release_device_geometry(renderer);
    mote_prepare_device_geometry(renderer, sim);

    bool has_failed = pool->failed;
    pool->memory->error = NULL;
    pool->failed = false;
    return !has_failed;
}

static bool make_on_device(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    float_mode saved_mode = float_mode_enter();
    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (!solid_meshes(drawing->opaque, i))
            mote_update_solid(drawing->opaque, i, sim, &drawing->lens.eye,
                              drawing->frame.camera.target);
    float_mode_leave(saved_mode);
    return mote_make_device_geometry(renderer, sim, error);
}

// Draws the frame into the HDR framebuffer.
static bool draw_frame(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                       mote_error *error) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_target *sharp = &renderer->framebuffer->levels[0];
    bool is_on_device = renderer->device && is_on(renderer->gl, sim);
    if (sim && (!is_on_device || renderer->info.reads_back))
        sync_particles(sim);
    if (is_on_device && (!mote_aim_drawing(renderer->drawing, sim, camera, sharp->height, error) ||
                         !make_room(renderer, sim, error)))
        return false;

    is_on_device &= renderer->device != NULL;
    if (is_on_device ? !make_on_device(renderer, sim, error)
                     : !mote_drawing_update(renderer->drawing, sim, camera, sharp->height, error))
        return false;

    renderer->info.camera = frame->camera;
    renderer->eye = mote_view_uniforms(&renderer->drawing->lens.eye, sharp->width, sharp->height);
    mote_clear_target(sharp);
    mote_gl_draw_solids(renderer, is_on_device);
    mote_gl_move_to_matter(renderer);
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
    draw_state saved_state;
    if (!enter(renderer, &saved_state, error))
        return false;

    const gl_target *sharp = &renderer->framebuffer->levels[0];
    bool ok = check_framebuffer(framebuffer, error) && draw_frame(renderer, sim, camera, error);
    if (ok)
        mote_gl_tone_map(renderer, &(gl_target){framebuffer, 0, sharp->width, sharp->height},
                         false);
    mote_leave_drawing(&saved_state);
    return ok;
}

static bool make_picture(gl_framebuffer *framebuffer, bool has_alpha, mote_error *error) {
    int width = framebuffer->levels[0].width;
    int height = framebuffer->levels[0].height;
    if (framebuffer->image.pixels)
        return true;

    framebuffer->memory.error = error;
    framebuffer->pool.failed = false;
    framebuffer->picture = mote_gl_pool_target(&framebuffer->pool, width, height, GL_RGBA8);
    if (!framebuffer->pool.failed)
        framebuffer->image =
            (mote_image){width, height, has_alpha ? MOTE_PIXEL_RGBA8 : MOTE_PIXEL_RGB8,
                         NEW_ARRAY(&framebuffer->memory, uint8_t, (size_t)width * height * 4)};
    return framebuffer->image.pixels != NULL;
}

static void read_picture(const gl_framebuffer *framebuffer) {
    const mote_image *image = &framebuffer->image;
    uint8_t *pixels = (uint8_t *)image->pixels;
    bool has_alpha = image->format == MOTE_PIXEL_RGBA8;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer->picture.framebuffer);
    glReadPixels(0, 0, image->width, image->height, has_alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE,
                 pixels);
}

const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                       const mote_camera *camera, mote_error *error) {
    draw_state saved_state;
    if (!enter(renderer, &saved_state, error))
        return NULL;

    gl_framebuffer *framebuffer = renderer->framebuffer;
    bool ok = make_picture(framebuffer, renderer->drawing->frame.background.w == 0, error) &&
              draw_frame(renderer, sim, camera, error);
    if (ok) {
        mote_gl_tone_map(renderer, &framebuffer->picture, true);
        read_picture(framebuffer);
    }
    mote_leave_drawing(&saved_state);
    return ok ? &framebuffer->image : NULL;
}

const char *mote_gl_renderer_choice(const mote_gl_renderer *renderer, int index) {
    return renderer ? choice_at(&renderer->drawing->settings, index) : NULL;
}

const mote_gl_renderer_info *mote_gl_renderer_describe(const mote_gl_renderer *renderer) {
    return renderer ? &renderer->info : NULL;
}
