// Runs the passes of lighting/surface_passes.h, which light the solids and the ground.
#include "render/gpu/renderer.h"

#include "render/camera/blur.h"

typedef struct surface_job {
    mote_gl_renderer *renderer;
    const gpu_texture *target;
} surface_job;

void mote_prepare_surfaces(mote_gl_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    gpu_pool *pool = &renderer->pool;
    const mote_vec4 *environment = drawing->lights.environment.texels;
    if (environment)
        renderer->environment =
            mote_gpu_target(pool, ENVIRONMENT_SIDE, 2 * ENVIRONMENT_SIDE, GPU_RGBA32F);
    if (renderer->environment)
        mote_gpu_upload_texels(renderer->gl, renderer->environment,
                               (gpu_texels){environment, ENVIRONMENT_SIDE, 2 * ENVIRONMENT_SIDE,
                                            .stride = ENVIRONMENT_SIDE});

    if (drawing->lights.haze.table && has_surfaces(drawing))
        renderer->haze =
            mote_gpu_target(pool, HAZE_WIDTH, haze_rows(&drawing->lights.haze), GPU_R32F);
    if (solids_shade_smoke(&drawing->lights)) {
        const int height = MAX_SHADOWS * HAZE_SHADOW_SIDE;
        renderer->smoke_shadows = mote_gpu_target(pool, HAZE_SHADOW_SIDE, height, GPU_R32F);
        renderer->smoke_shadow_depths = mote_gpu_target(pool, HAZE_SHADOW_SIDE, height, GPU_DEPTH);
    }

    for (surface_pass which = 0; which < SURFACE_PASSES; which++) {
        image_pass_desc desc;
        if (mote_describe_surface_pass(drawing, which, &desc))
            renderer->surface_shaders[which] = mote_gpu_image_pass(pool, &desc);
    }
    renderer->materials = NEW_ARRAY(pool->memory, mote_vec4, 2 * drawing->frame.solid_count + 1);
    pool->failed |= !renderer->materials;
}

void mote_make_surface_images(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer) {
    gpu_pool *pool = &framebuffer->pool;
    for (surface_image image = 0; image < SURFACE_IMAGES; image++) {
        image_shape shape = mote_surface_image_shape(renderer->drawing, image, framebuffer->width,
                                                     framebuffer->height);
        gpu_format format = shape.channels == 1 ? GPU_R32F
                            : image == IMAGE_MIRROR || image >= IMAGE_COPIES
                                ? renderer->light_format
                                : GPU_RGBA32F;
        if (shape.channels > 0)
            framebuffer->surfaces[image] = mote_gpu_target(pool, shape.width, shape.height, format);
    }

    const gpu_texture *maps = framebuffer->surfaces[IMAGE_SHADOWS];
    if (maps)
        framebuffer->shadow_depths = mote_gpu_target(pool, maps->width, maps->height, GPU_DEPTH);
}

const gpu_texture *mote_gl_surface_image(const mote_gl_renderer *renderer, surface_image image) {
    return or_blank(renderer, image == IMAGE_HAZE          ? renderer->haze
                              : image == IMAGE_ENVIRONMENT ? renderer->environment
                              : image == IMAGE_HOST_DEPTHS
                                  ? renderer->host_depths
                                  : renderer->framebuffer->surfaces[image]);
}

static void draw_shadows(void *own, float seconds) {
    const mote_gl_renderer *renderer = ((surface_job *)own)->renderer;
    mote_gl_draw_shadows(renderer, seconds, renderer->framebuffer->surfaces[IMAGE_SHADOWS],
                         renderer->framebuffer->shadow_depths);
}

static void draw_layers(void *own, const solid_view *seen) {
    mote_gl_renderer *renderer = ((surface_job *)own)->renderer;
    const gpu_texture *ground = renderer->framebuffer->surfaces[IMAGE_LIMITS];
    const gpu_texture *limits = ground ? ground : renderer->host_depths;
    if (renderer->solids)
        mote_gl_draw_layers(renderer, seen, limits);
    else
        renderer->depths = limits;
}

static void clear(void *own, surface_image target) {
    const mote_gl_renderer *renderer = ((surface_job *)own)->renderer;
    mote_gpu_draw(renderer->gl,
                  &(gpu_draw){.target = renderer->framebuffer->surfaces[target], .clears = true});
}

static void run(void *own, surface_pass which, surface_image target,
                const surface_uniforms *uniforms) {
    const surface_job *job = own;
    const mote_gl_renderer *renderer = job->renderer;
    gpu_draw draw = {renderer->surface_shaders[which],
                     target == IMAGE_LIGHT ? job->target : renderer->framebuffer->surfaces[target],
                     .blend = adds_to_target(which) ? GPU_ADD : GPU_REPLACE, .arguments = uniforms};
    for (surface_image image = 0; image < SURFACE_IMAGES; image++)
        draw.textures[image] =
            image == target ? renderer->blank : mote_gl_surface_image(renderer, image);
    draw_screen(renderer, draw);
}

static void upload_materials(const mote_gl_renderer *renderer) {
    int count = renderer->drawing->frame.solid_count;
    for (int i = 0; i < 2 * count; i++)
        renderer->materials[i] = mote_material_texel(renderer->drawing, i % count, i / count);
    mote_gpu_upload_texels(renderer->gl, renderer->framebuffer->surfaces[IMAGE_MATERIALS],
                           (gpu_texels){renderer->materials, count, 2, .stride = count});
}

void mote_gl_draw_surfaces(mote_gl_renderer *renderer, const gpu_texture *target,
                           bool is_on_device) {
    const mote_drawing *drawing = renderer->drawing;
    if (renderer->solids) {
        mote_gl_update_solids(renderer, is_on_device);
        upload_materials(renderer);
    }

    const haze_map *haze = &drawing->lights.haze;
    if (renderer->haze && !is_on_device)
        mote_gpu_upload_texels(renderer->gl, renderer->haze,
                               (gpu_texels){haze->table, HAZE_WIDTH,
                                            DIVIDE_UP(haze_words_in_use(haze), HAZE_WIDTH),
                                            .stride = HAZE_WIDTH});

    // Only the device may know whether anything moves.
    bool may_blur = drawing->lens.shutter > 0 || drawing->lens.eye.lens_radius > 0;
    surface_job job = {renderer, target};
    surface_device device = {&job,
                             draw_shadows,
                             draw_layers,
                             clear,
                             run,
                             target->width,
                             target->height,
                             renderer->gain,
                             renderer->host_depths != NULL};
    if (!renderer->pool.failed)
        mote_draw_surfaces(drawing, &device, may_blur ? BLUR_PASSES : 1);
}
