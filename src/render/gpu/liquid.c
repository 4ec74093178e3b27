// The GPU renderer's part in drawing the `liquid` layers. See render/liquid.h.
#include "render/liquid.h"

#include "render/gpu/renderer.h"

typedef struct gl_liquid {
    gpu_shader *passes[LIQUID_PASSES];
    gpu_shader *splats[LIQUID_SPLATS];
    const gpu_texture *no_solids; // one depth, which is far away
} gl_liquid;

typedef struct gl_liquid_images {
    const gpu_texture *all[LIQUID_IMAGES];
    const gpu_texture *sphere_depths;
} gl_liquid_images;

typedef struct gl_canvas {
    liquid_canvas base; // first, so that a callback can cast it
    mote_gl_renderer *renderer;
    gl_liquid_images *images;
    bool is_on_device;
} gl_canvas;

// The uniforms of liquid_quads.glsl.
typedef struct quad_arguments {
    splat_arguments splat;
    mote_vec2 target_size;
} quad_arguments;

void mote_prepare_liquid(mote_gl_renderer *renderer) {
    gpu_pool *pool = &renderer->pool;
    if (!renderer->drawing->has_liquid)
        return;

    gl_liquid *liquid = renderer->liquid = NEW(pool->memory, gl_liquid);
    pool->failed |= !liquid;
    if (!liquid || !(liquid->no_solids = mote_gpu_target(pool, 1, 1, GPU_R32F)))
        return;

    mote_gpu_upload_texels(renderer->gl, liquid->no_solids,
                           (gpu_texels){&(float){1e30f}, 1, 1, 1, 0});
    for (liquid_pass i = 0; i < LIQUID_PASSES; i++) {
        image_pass_desc desc = mote_liquid_pass(renderer->drawing, i);
        liquid->passes[i] = mote_gpu_image_pass(pool, &desc);
    }
    for (liquid_splat i = 0; i < LIQUID_SPLATS; i++)
        liquid->splats[i] = mote_gpu_shader(
            pool,
            &(gpu_shader_desc){"liquid_quads.glsl", sizeof(quad_arguments), splat_definition(i),
                               .layouts = {"1", "1", "1", "1", "1", "1", "1", "1"}});
}

void mote_make_liquid_images(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer) {
    gpu_pool *pool = &framebuffer->pool;
    int width = framebuffer->width, height = framebuffer->height;
    gl_liquid_images *images = framebuffer->liquid = NEW(pool->memory, gl_liquid_images);
    pool->failed |= !images;
    if (!images)
        return;

    for (liquid_image i = 0; i < LIQUID_OWN_IMAGES; i++) {
        liquid_shape shape = mote_liquid_shape(renderer->drawing, i, width, height);
        images->all[i] = mote_gpu_target(pool, shape.width, shape.height,
                                         shape.channels == 1 ? GPU_R32F
                                         : shape.is_blended  ? renderer->light_format
                                                             : GPU_RGBA32F);
    }
    images->all[LIQUID_LIGHT] = framebuffer->levels[0];
    images->all[LIQUID_MATTER] = framebuffer->matter;
    images->sphere_depths = mote_gpu_target(pool, width, height, GPU_DEPTH);
}

// A column that the system lacks is not read, so the first stands in for it.
static void find_columns(const gl_canvas *canvas, const splat_job *job, gpu_draw *draw) {
    const mote_gl_points *points = mote_gl_sim_points(canvas->base.sim, job->system);
    const mote_gl_range positions[3] = {points->x, points->y, points->z};
    draw->instances.counter = points->count;
    for (int i = 0; i < SPLAT_COLUMNS; i++)
        draw->vertices[i] =
            job->columns[i]
                ? mote_gl_sim_display_column(canvas->base.sim, job->system, job->columns[i])
                : positions[i < 3 ? i : 0];
}

static void upload_columns(const gl_canvas *canvas, const splat_job *job, gpu_draw *draw) {
    mote_gl_renderer *renderer = canvas->renderer;
    const float *columns[SPLAT_COLUMNS];
    int count = mote_splat_columns(canvas->base.sim, job, columns);
    size_t size = count * sizeof(float);
    unsigned buffer =
        mote_gpu_fill_stream(&renderer->pool, renderer->stream, NULL, SPLAT_COLUMNS * size).buffer;

    gpu_heap stream = {.gl = renderer->gl, .buffers = {buffer}};
    draw->instances.count = buffer ? count : 0;
    for (int i = 0; i < SPLAT_COLUMNS && draw->instances.count > 0; i++) {
        draw->vertices[i] = (mote_gl_range){buffer, columns[i] ? i * size : 0, size};
        if (columns[i])
            mote_gpu_upload(&stream, i * count, columns[i], count);
    }
}

static void splat(liquid_canvas *base, const splat_job *job) {
    const gl_canvas *canvas = (gl_canvas *)base;
    const gpu_texture *target = canvas->images->all[job->target];
    bool is_spheres = job->kind == SPLAT_SPHERES;
    quad_arguments arguments = {job->arguments, {(float)target->width, (float)target->height}};
    gpu_draw draw = {canvas->renderer->liquid->splats[job->kind],
                     target,
                     is_spheres ? canvas->images->sphere_depths : NULL,
                     job->clears,
                     .blend = is_spheres ? GPU_REPLACE : GPU_ADD,
                     .arguments = &arguments,
                     .vertex_count = 4};
    (canvas->is_on_device ? find_columns : upload_columns)(canvas, job, &draw);
    mote_gpu_draw(canvas->renderer->gl, &draw);
}

static void run(liquid_canvas *base, liquid_pass which, liquid_image target, const void *arguments,
                const liquid_image inputs[LIQUID_MAX_INPUTS]) {
    const gl_canvas *canvas = (gl_canvas *)base;
    gpu_draw draw = {canvas->renderer->liquid->passes[which], canvas->images->all[target],
                     .blend = which == LIQUID_PASS_SHADE ? GPU_UNDER : GPU_REPLACE,
                     .arguments = arguments};
    for (int i = 0; i < LIQUID_MAX_INPUTS; i++)
        draw.textures[i] = canvas->images->all[inputs[i]];
    draw_screen(canvas->renderer, draw);
}

static void draw_front(liquid_canvas *base) {
    const gl_canvas *canvas = (gl_canvas *)base;
    mote_gl_renderer *renderer = canvas->renderer;
    const gpu_texture *const *all = canvas->images->all;
    for (liquid_image i = LIQUID_LIGHT; i <= LIQUID_MATTER && all[i]; i++)
        mote_gpu_draw(renderer->gl, &(gpu_draw){.target = all[i], .clears = true});

    renderer->depths = all[LIQUID_FRONT_DEPTHS];
    mote_gl_draw_dots(renderer, base->sim, canvas->is_on_device);
    mote_gl_draw_cards(
        renderer, (card_draw){canvas->is_on_device, .targets = {renderer->framebuffer->levels[0],
                                                                renderer->framebuffer->matter}});
}

void mote_gl_draw_liquid(mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    if (!renderer->liquid)
        return;

    const gpu_texture **all = framebuffer->liquid->all;
    all[LIQUID_SOLID_DEPTHS] = renderer->depths ? renderer->depths : renderer->liquid->no_solids;
    all[LIQUID_BACKDROP] = or_blank(renderer, framebuffer->backdrop);
    for (liquid_image i = LIQUID_HAZE; i < LIQUID_IMAGES; i++)
        all[i] = mote_gl_surface_image(renderer, solids_image(i));

    gl_canvas canvas = {{renderer->drawing, sim, framebuffer->width, framebuffer->height,
                         renderer->gain, splat, run, draw_front},
                        renderer,
                        framebuffer->liquid,
                        is_on_device};
    mote_draw_liquid(&canvas.base);
}
