// Reads finished pictures back, by request and then collection.
#include "render/gpu/renderer.h"

void mote_prepare_picture(const mote_gl_renderer *renderer) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    gpu_pool *pool = &framebuffer->pool;
    if (framebuffer->image.pixels)
        return;

    framebuffer->picture =
        mote_gpu_target(pool, framebuffer->width, framebuffer->height, GPU_RGBA8);
    size_t size = pool->failed ? 0 : row_bytes(framebuffer->picture) * framebuffer->height;
    framebuffer->picture_rows = mote_gpu_fill_stream(pool, mote_gpu_stream(pool), NULL, size);

    bool has_alpha = renderer->drawing->frame.background.w == 0;
    framebuffer->image = (mote_image){framebuffer->width, framebuffer->height,
                                      has_alpha ? MOTE_PIXEL_RGBA8 : MOTE_PIXEL_RGB8,
                                      pool->failed ? NULL : NEW_ARRAY(pool->memory, uint8_t, size)};
    pool->failed = !framebuffer->image.pixels;
}

bool mote_request_picture(const mote_gl_renderer *renderer, gpu_readback *request,
                          mote_error *error) {
    mote_gl *gl = renderer->gl;
    mote_gl_range rows = renderer->framebuffer->picture_rows;
    mote_gpu_copy_from_texture(gl, rows, renderer->framebuffer->picture);
    *request = mote_gpu_request(&(gpu_heap){.gl = gl, .buffers = {rows.buffer}}, 0, rows.size / 4);
    return request->buffer ||
           FAIL(error, MOTE_ERROR_MEMORY, "%s is out of memory for an image", gl->info.renderer);
}

// In place, since no byte moves to a later address.
static void pack_rows(const mote_image *image, size_t stride) {
    uint8_t *to = (uint8_t *)image->pixels;
    size_t width = (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *from = (const uint8_t *)image->pixels + y * stride;
        if (image->format == MOTE_PIXEL_RGBA8) {
            memmove(to, from, 4 * width);
            to += 4 * width;
            continue;
        }

        // The fourth byte is overwritten by the next pixel.
        for (size_t x = 0; x < width; x++, to += 3)
            memmove(to, from + 4 * x, 4);
    }
}

bool mote_collect_picture(const mote_gl_renderer *renderer, gpu_readback request, bool waits) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    if (!mote_gpu_collect(renderer->gl, request, (void *)framebuffer->image.pixels, waits))
        return false;

    pack_rows(&framebuffer->image, row_bytes(framebuffer->picture));
    return true;
}
