// The GPU renderer's backdrop and trails: see render/canvas.h.
#include "base/context.h"
#include "render/gpu/renderer.h"

void mote_prepare_canvas(mote_gl_renderer *renderer) {
    if (has_backdrop(renderer->drawing) || keeps_trails(renderer->drawing))
        renderer->rescale_shader = mote_gpu_image_pass(&renderer->pool, RESCALE_PASS);
}

static void fit_backdrop(gl_framebuffer *framebuffer, const mote_texture *image) {
    gpu_pool *pool = &framebuffer->pool;
    int width = framebuffer->width, height = framebuffer->height;
    arena scratch = {.context = pool->gl->context, .error = pool->memory->error};
    framebuffer->fitted = mote_gpu_target(pool, width, height, GPU_RGBA32F);
    mote_vec4 *pixels =
        pool->failed ? NULL : NEW_ARRAY(&scratch, mote_vec4, (size_t)width * height);
    pool->failed = !pixels;
    if (pixels) {
        mote_fit_backdrop(image, width, height, pixels);
        mote_gpu_upload_texels(pool->gl, framebuffer->fitted,
                               (gpu_texels){pixels, width, height, .stride = width});
    }
    mote_arena_release(&scratch);
}

void mote_make_canvas(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    gpu_pool *pool = &framebuffer->pool;
    int width = framebuffer->width, height = framebuffer->height;
    if (has_backdrop(drawing))
        framebuffer->backdrop = mote_gpu_target(pool, width, height, renderer->light_format);
    if (drawing->frame.backdrop.width > 0)
        fit_backdrop(framebuffer, &drawing->frame.backdrop);
    for (int i = 0; keeps_trails(drawing) && i < (framebuffer->matter ? 2 : 1); i++)
        framebuffer->trails[i] = mote_gpu_target(pool, width, height, renderer->light_format);
}

static void rescale(const mote_gl_renderer *renderer, const gpu_texture *target, gpu_blend blend,
                    const gpu_texture *image, rescale_arguments arguments) {
    if (target)
        draw_screen(renderer,
                    (gpu_draw){renderer->rescale_shader, target, .blend = blend,
                               .arguments = &arguments, .textures = {or_blank(renderer, image)}});
}

void mote_gl_fade_trails(const mote_gl_renderer *renderer, float kept) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    float light = kept > 0 ? kept * renderer->gain / framebuffer->trail_gain : 0;
    framebuffer->trail_gain = renderer->gain;
    for (int i = 0; i < 2; i++)
        rescale(renderer, framebuffer->trails[i], kept > 0 ? GPU_MULTIPLY : GPU_REPLACE, NULL,
                (rescale_arguments){.bias = {light, light, light, kept}});
}

void mote_gl_paint_trails(mote_gl_renderer *renderer, bool is_on_device) {
    gpu_texture *const *trails = renderer->framebuffer->trails;
    for (int multiplying = 1; multiplying >= 0; multiplying--)
        mote_gl_draw_cards(
            renderer, (card_draw){is_on_device, multiplying, .targets = {trails[0], trails[1]}});
}

void mote_gl_draw_canvas(mote_gl_renderer *renderer, bool is_on_device) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    const gpu_texture *drawn[2] = {framebuffer->levels[0], framebuffer->matter};
    rescale(renderer, framebuffer->backdrop, GPU_REPLACE, framebuffer->fitted,
            backdrop_arguments(&renderer->drawing->frame));
    mote_gl_draw_cards(renderer,
                       (card_draw){is_on_device, true, true, {drawn[0], framebuffer->backdrop}});
    for (int i = 0; i < 2 && framebuffer->trails[i]; i++)
        rescale(renderer, drawn[i], GPU_OVER, framebuffer->trails[i],
                (rescale_arguments){.gain = {1, 1, 1, 1}});
}
