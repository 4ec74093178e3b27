// mote_gl_renderer: a drawing, the shaders for its render styles, and an HDR framebuffer.
#include "render/gpu/renderer.h"

#include "base/simd/float_mode.h"
#include "render/gpu/geometry.h"
#include "render/passes/passes.h"

static const mote_gl_target default_target = {.size = sizeof(mote_gl_target)};

void mote_gl_target_init(mote_gl_target *target, size_t size) {
    write_desc(target, size, &default_target);
}

// A GPU sim of another device is read back and uploaded, as any CPU sim is.
static bool is_on(const mote_gl *gl, const mote_sim *sim) {
    const gpu_sim *device = mote_gpu_sim_of(sim, NULL);
    return device && device->heap.gl == gl;
}

#define FOR_TRANSLUCENCY "translucent meshes, lines and surfaces"

// What in the scene needs the particles read back from the GPU, or NULL.
static const char *read_back_reason(const mote_gl_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    if (drawing->opaque->fades)
        return FOR_TRANSLUCENCY;
    if (drawing->draw_list->has_plexus)
        return "a plexus";
    for (int i = 0; i < drawing->settings.layers.count; i++)
        if (!drawing->settings.layers.items[i].style && !drawing->settings.layers.items[i].grid)
            return "lines and surfaces";
    if (mote_map_has_overlay(renderer))
        return "a crowd's overlays";
    return drawing->effect->style.camera.followed >= 0 ? "a camera that follows" : NULL;
}

// Until `end`, a failure in either pool goes to `error`.
static bool begin(mote_gl_renderer *renderer, gpu_scope *scope, mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    if (!mote_gpu_begin_drawing(renderer->gl, scope, error))
        return false;

    renderer->pool.memory->error = error;
    if (renderer->framebuffer)
        renderer->framebuffer->memory.error = error;
    return true;
}

static bool settle(gpu_pool *pool) {
    bool has_failed = pool->failed;
    pool->failed = false;
    pool->memory->error = NULL;
    return !has_failed;
}

static bool end(mote_gl_renderer *renderer, const gpu_scope *scope, mote_error *error) {
    mote_gpu_end_drawing(scope);
    bool ok = settle(&renderer->pool);
    ok &= !renderer->framebuffer || settle(&renderer->framebuffer->pool);
    return mote_gpu_check(renderer->gl, error) && ok;
}

static bool prepare(mote_gl_renderer *renderer, const mote_sim *sim, int width, int height,
                    mote_error *error) {
    gpu_scope scope;
    if (!begin(renderer, &scope, error))
        return false;

    gpu_pool *pool = &renderer->pool;
    renderer->limits = mote_gpu_draw_limits(renderer->gl);
    renderer->light_format = mote_gpu_light_format(renderer->gl);
    renderer->blank = mote_gpu_target(pool, 1, 1, GPU_RGBA8);
    renderer->stream = mote_gpu_stream(pool);
    mote_prepare_framebuffer(renderer);
    mote_prepare_dots(renderer);
    mote_prepare_cards(renderer);
    mote_prepare_canvas(renderer);
    mote_prepare_solids(renderer);
    mote_prepare_liquid(renderer);
    mote_prepare_surfaces(renderer);
    mote_prepare_map(renderer, sim);
    if (!pool->failed && is_on(renderer->gl, sim)) {
        renderer->info.reads_back = read_back_reason(renderer);
        if (!renderer->drawing->opaque->fades && !renderer->drawing->draw_list->has_plexus)
            mote_prepare_device_geometry(renderer, sim);
    }

    gl_framebuffer *made = renderer->framebuffer =
        pool->failed ? NULL : mote_gl_framebuffer_create(renderer, width, height, error);
    if (made && made->splats)
        mote_join_splats(made, renderer->device ? sim : NULL);
    return end(renderer, &scope, error) && made;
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
    mote_drawing *drawing = mote_create_own_drawing(sim, &wanted, error);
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
                                   .pool = {.gl = gl, .memory = &drawing->memory}};
    if (prepare(renderer, sim, resolved.width, resolved.height, error))
        return renderer;

    mote_gl_renderer_destroy(renderer);
    return NULL;
}

void mote_gl_renderer_destroy(mote_gl_renderer *renderer) {
    if (!renderer)
        return;

    gpu_scope scope;
    if (renderer->request_count > 0 && mote_gpu_enter(renderer->gl, &scope, NULL)) {
        for (int i = 0; i < renderer->request_count; i++)
            mote_gpu_collect(renderer->gl, renderer->requests[i], NULL, true);
        mote_gpu_leave(&scope);
    }

    mote_pass_renderer_destroy(renderer->pass_renderer);
    mote_release_device_geometry(renderer);
    mote_gl_framebuffer_destroy(renderer->framebuffer);
    mote_gpu_release_pool(&renderer->pool);
    mote_drawing_destroy(renderer->drawing);
}

bool mote_gl_renderer_resize(mote_gl_renderer *renderer, int width, int height, mote_error *error) {
    gpu_scope scope;
    if (renderer && renderer->request_count > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "collect the requested images before resizing");
    if (!mote_framebuffer_check_size(width, height, error) || !begin(renderer, &scope, error))
        return false;

    gl_framebuffer *resized = mote_gl_framebuffer_create(renderer, width, height, error);
    if (resized) {
        mote_gl_framebuffer_destroy(renderer->framebuffer);
        renderer->framebuffer = resized;
        renderer->depths = NULL;
    }
    return end(renderer, &scope, error) && resized;
}

// Lays the device's geometry out again if the sim has outgrown it.
static bool make_room(mote_gl_renderer *renderer, const mote_sim *sim) {
    if (renderer->device->resizes != renderer->drawing->resizes) {
        mote_release_device_geometry(renderer);
        mote_prepare_device_geometry(renderer, sim);
    }
    return !renderer->pool.failed;
}

static bool make_on_device(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    float_mode saved_mode = float_mode_enter();
    bool is_shaped = mote_reshape_colliders(drawing->opaque, sim);
    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (!solid_meshes(drawing->opaque, i))
            mote_update_solid(drawing->opaque, i, sim, &drawing->lens.eye,
                              drawing->frame.camera.target);
    mote_aim_grid_layers(&drawing->draw_list->grids, sim, &drawing->lens, &drawing->lights,
                         drawing->draw_list->textures.items);
    float_mode_leave(saved_mode);
    return is_shaped ? mote_make_device_geometry(renderer, sim, error) : FAIL_MEMORY(error);
}

// Whether the host has made a solid translucent, which the scene itself never does.
static bool has_faded_solids(const mote_gl_renderer *renderer, const mote_sim *sim) {
    const solids *set = renderer->drawing->opaque;
    sync_start(sim);
    for (int i = 0; sim->effect == renderer->drawing->effect && i < set->sources.count; i++) {
        const solid_source *from = &set->sources.items[i];
        const system_state *state = &sim->systems[from->layer.system];
        bool is_edited = !system_of(sim, state)->current.on_device && has_host_copy(sim);
        if ((from->has_alpha || backs_colors(from)) &&
            (state->is_faded || (is_edited && has_low_alpha(state))))
            return true;
    }
    return false;
}

static float gain_of(const mote_drawing *drawing) {
    return mote_clamp(drawing->frame.exposure, 1e-12f, 1e20f);
}

// Builds the frame's geometry, on the device if it can.
static bool make_frame(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                       bool *is_on_device, mote_error *error) {
    int height = renderer->framebuffer->height;
    if (renderer->device && is_on(renderer->gl, sim) && has_faded_solids(renderer, sim)) {
        mote_release_device_geometry(renderer);
        renderer->info.reads_back = FOR_TRANSLUCENCY;
    }

    *is_on_device = renderer->device && is_on(renderer->gl, sim);
    if (sim && (!*is_on_device || renderer->info.reads_back))
        sync_particles(sim);
    if (*is_on_device && (!mote_aim_drawing(renderer->drawing, sim, camera, height, error) ||
                          !make_room(renderer, sim)))
        return false;

    *is_on_device &= renderer->device != NULL;
    bool is_made = *is_on_device
                       ? make_on_device(renderer, sim, error)
                       : mote_drawing_update(renderer->drawing, sim, camera, height, error) != NULL;
    renderer->gain = gain_of(renderer->drawing);
    return is_made;
}

// The strokes are hidden by the depths of the frame before.
static bool advance_trails(mote_gl_renderer *renderer, const mote_sim *sim,
                           const mote_camera *camera, mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    gl_framebuffer *framebuffer = renderer->framebuffer;
    if (sim && renderer->info.reads_back)
        sync_particles(sim);
    if (!mote_aim_drawing(drawing, sim, camera, framebuffer->height, error))
        return false;

    renderer->gain = gain_of(drawing);
    mote_gl_fade_trails(renderer, mote_advance_trails(&framebuffer->clock, drawing, sim));
    if (drawing->stroke.paint == 0)
        return true;

    bool is_on_device;
    bool is_made = make_frame(renderer, sim, camera, &is_on_device, error);
    renderer->eye = view_uniforms_of(&drawing->lens.eye, framebuffer);
    if (is_made)
        mote_gl_paint_trails(renderer, is_on_device);
    drawing->stroke = (trail_stroke){0};
    return is_made;
}

static void clear(const mote_gl_renderer *renderer, const gpu_texture *target) {
    if (target)
        mote_gpu_draw(renderer->gl, &(gpu_draw){.target = target, .clears = true});
}

// Fills the first level, and any `matter`, with the solids and the ground alone.
static void start_light(mote_gl_renderer *renderer, bool is_on_device) {
    const gpu_texture *sharp = renderer->framebuffer->levels[0];
    const gpu_texture *matter = renderer->framebuffer->matter;
    clear(renderer, sharp);
    clear(renderer, matter);
    if (!has_surfaces(renderer->drawing))
        return;

    mote_gl_draw_surfaces(renderer, matter ? matter : sharp, is_on_device);
    if (matter)
        mote_gl_copy_coverage(renderer);
}

static bool check_distances(const mote_gl_target *host, bool perspective, mote_error *error) {
    float nearest = MIN(host->distance_at_0, host->distance_at_1);
    float furthest = MAX(host->distance_at_0, host->distance_at_1);
    if (isfinite(nearest) && !isnan(host->distance_at_0 + host->distance_at_1) &&
        (perspective ? nearest > 0 : isfinite(furthest)))
        return true;
    return FAIL(error, MOTE_ERROR_ARGUMENT,
                "a depth buffer's distances must be %s camera, not %g and %g",
                perspective ? "above 0 for a perspective" : "finite for an orthographic",
                host->distance_at_0, host->distance_at_1);
}

// `host` is NULL unless its depths are in the framebuffer's `host_buffer`.
static bool draw_frame(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                       const gpu_texture *target, const mote_gl_target *host, mote_error *error) {
    bool is_on_device;
    const view *eye = &renderer->drawing->lens.eye;
    set_tone_mapped(renderer->drawing, target != renderer->framebuffer->linear.texture);
    if ((renderer->framebuffer->trails[0] && !advance_trails(renderer, sim, camera, error)) ||
        !make_frame(renderer, sim, camera, &is_on_device, error) ||
        (host && !check_distances(host, eye->perspective, error)))
        return false;

    renderer->info.camera = renderer->drawing->frame.camera;
    renderer->eye = view_uniforms_of(eye, renderer->framebuffer);
    renderer->host_depths = NULL;
    if (host)
        mote_gl_convert_depths(renderer, host);
    if (host && is_on(renderer->gl, sim))
        mote_gl_give_depths(renderer, host, sim);
    renderer->depths = renderer->host_depths;

    start_light(renderer, is_on_device);
    mote_gl_draw_map(renderer, sim);
    mote_gl_draw_dots(renderer, sim, is_on_device);
    mote_gl_draw_canvas(renderer, is_on_device);
    mote_gl_draw_cards(renderer,
                       (card_draw){is_on_device, .targets = {renderer->framebuffer->levels[0],
                                                             renderer->framebuffer->matter}});
    mote_gl_draw_liquid(renderer, sim, is_on_device);
    if (renderer->pool.failed || renderer->framebuffer->pool.failed)
        return false;

    mote_gl_tone_map(renderer, target);
    return true;
}

bool mote_gl_render_to(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                       const mote_gl_target *target, mote_error *error) {
    mote_gl_target host = default_target;
    gpu_scope scope;
    if (!mote_read_desc(&host, target, error) || !begin(renderer, &scope, error))
        return false;

    gl_framebuffer *framebuffer = renderer->framebuffer;
    gpu_texture color = {.width = framebuffer->width, .height = framebuffer->height};
    bool has_depths = host.distance_at_0 != 0 || host.distance_at_1 != 0 || host.webgpu_depths;
    bool ok =
        (!has_depths || host.distance_at_0 != host.distance_at_1 ||
         FAIL(error, MOTE_ERROR_ARGUMENT,
              "a depth test needs `distance_at_0` and `distance_at_1`, and they must differ")) &&
        mote_gpu_borrow(renderer->gl, &host, &color, has_depths ? framebuffer->host_buffer : NULL,
                        error) &&
        draw_frame(renderer, sim, camera, &color, has_depths ? &host : NULL, error);

    mote_gpu_give_back(renderer->gl, &color);
    mote_gpu_give_back(renderer->gl, framebuffer->host_buffer);
    return end(renderer, &scope, error) && ok;
}

bool mote_gl_render(mote_gl_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                    unsigned framebuffer, mote_error *error) {
    mote_gl_target target = default_target;
    target.framebuffer = framebuffer;
    return mote_gl_render_to(renderer, sim, camera, &target, error);
}

static bool request_picture(mote_gl_renderer *renderer, const mote_sim *sim,
                            const mote_camera *camera, gl_picture *picture, gpu_readback *request,
                            mote_error *error) {
    mote_prepare_picture(renderer, picture);
    return !renderer->framebuffer->pool.failed &&
           draw_frame(renderer, sim, camera, picture->texture, NULL, error) &&
           mote_request_picture(renderer->gl, picture, request, error);
}

static const mote_image *render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                      const mote_camera *camera, bool is_linear,
                                      mote_error *error) {
    gpu_scope scope;
    if (!begin(renderer, &scope, error))
        return NULL;

    gpu_readback request;
    gl_picture *picture =
        is_linear ? &renderer->framebuffer->linear : &renderer->framebuffer->picture;
    bool ok = request_picture(renderer, sim, camera, picture, &request, error) &&
              mote_collect_picture(renderer->gl, picture, request, true);
    return end(renderer, &scope, error) && ok ? &picture->image : NULL;
}

const mote_image *mote_gl_render_image(mote_gl_renderer *renderer, const mote_sim *sim,
                                       const mote_camera *camera, mote_error *error) {
    return render_image(renderer, sim, camera, false, error);
}

const mote_passes *mote_gl_render_passes(mote_gl_renderer *renderer, const mote_sim *sim,
                                         const mote_camera *camera, unsigned passes, double fps,
                                         mote_error *error) {
    const mote_image *color = mote_check_passes(passes, fps, error)
                                  ? render_image(renderer, sim, camera, true, error)
                                  : NULL;
    if (!color)
        return NULL;

    pass_request request = {renderer->drawing, sim, *color, camera != NULL, passes, fps};
    return mote_draw_passes(&renderer->pass_renderer, &request, &renderer->passes, error)
               ? &renderer->passes
               : NULL;
}

bool mote_gl_request_image(mote_gl_renderer *renderer, const mote_sim *sim,
                           const mote_camera *camera, mote_error *error) {
    gpu_scope scope;
    if (renderer && renderer->request_count == MOTE_GL_MAX_REQUESTS)
        return FAIL(error, MOTE_ERROR_LIMIT, "%d images are waiting to be collected already",
                    MOTE_GL_MAX_REQUESTS);
    if (!begin(renderer, &scope, error))
        return false;

    bool ok = request_picture(renderer, sim, camera, &renderer->framebuffer->picture,
                              &renderer->requests[renderer->request_count], error);
    renderer->request_count += ok;
    return end(renderer, &scope, error) && ok;
}

bool mote_gl_collect_image(mote_gl_renderer *renderer, bool waits, const mote_image **image,
                           mote_error *error) {
    gpu_scope scope;
    if (!image)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the place for the image is NULL");

    *image = NULL;
    if (renderer && renderer->request_count == 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "no image has been requested");
    if (!begin(renderer, &scope, error))
        return false;

    bool is_ready = mote_collect_picture(renderer->gl, &renderer->framebuffer->picture,
                                         renderer->requests[0], waits);
    if (is_ready)
        memmove(renderer->requests, renderer->requests + 1,
                --renderer->request_count * sizeof *renderer->requests);
    if (!end(renderer, &scope, error))
        return false;

    *image = is_ready ? &renderer->framebuffer->picture.image : NULL;
    return true;
}

const char *mote_gl_renderer_choice(const mote_gl_renderer *renderer, int index) {
    return renderer ? choice_at(&renderer->drawing->settings, index) : NULL;
}

const mote_gl_renderer_info *mote_gl_renderer_describe(const mote_gl_renderer *renderer) {
    return renderer ? &renderer->info : NULL;
}
