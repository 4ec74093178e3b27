// Reads finished pictures back, by request and then collection.
#include "render/gpu/renderer.h"

void mote_prepare_picture(const mote_gl_renderer *renderer, gl_picture *picture) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    gpu_pool *pool = &framebuffer->pool;
    if (picture->image.pixels)
        return;

    bool is_linear = picture == &framebuffer->linear;
    picture->texture = mote_gpu_target(pool, framebuffer->width, framebuffer->height,
                                       is_linear ? GPU_RGBA32F : GPU_RGBA8);
    size_t size = pool->failed ? 0 : row_bytes(picture->texture) * framebuffer->height;
    picture->rows = mote_gpu_fill_stream(pool, mote_gpu_stream(pool), NULL, size);

    bool has_alpha = renderer->drawing->frame.background.w == 0;
    picture->image =
        (mote_image){framebuffer->width, framebuffer->height,
                     is_linear   ? MOTE_PIXEL_RGBA_FLOAT
                     : has_alpha ? MOTE_PIXEL_RGBA8
                                 : MOTE_PIXEL_RGB8,
                     pool->failed ? NULL : NEW_ARRAY(pool->memory, float, size / sizeof(float))};
    pool->failed = !picture->image.pixels;
}

bool mote_request_picture(mote_gl *gl, const gl_picture *picture, gpu_readback *request,
                          mote_error *error) {
    mote_gl_range rows = picture->rows;
    mote_gpu_copy_from_texture(gl, rows, picture->texture);
    *request = mote_gpu_request(&(gpu_heap){.gl = gl, .buffers = {rows.buffer}}, 0, rows.size / 4);
    return request->buffer ||
           FAIL(error, MOTE_ERROR_MEMORY, "%s is out of memory for an image", gl->info.renderer);
}

// In place, since no byte moves to a later address.
static void pack_rows(const mote_image *image, const gpu_texture *texture) {
    size_t stride = row_bytes(texture), texel = texel_bytes(texture->format);
    uint8_t *to = (uint8_t *)image->pixels;
    size_t width = (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *from = (const uint8_t *)image->pixels + y * stride;
        if (image->format != MOTE_PIXEL_RGB8) {
            memmove(to, from, texel * width);
            to += texel * width;
            continue;
        }

        // The fourth byte is overwritten by the next pixel.
        for (size_t x = 0; x < width; x++, to += 3)
            memmove(to, from + 4 * x, 4);
    }
}

bool mote_collect_picture(mote_gl *gl, const gl_picture *picture, gpu_readback request,
                          bool waits) {
    if (!mote_gpu_collect(gl, request, (void *)picture->image.pixels, waits))
        return false;

    pack_rows(&picture->image, picture->texture);
    return true;
}
