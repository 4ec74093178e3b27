// Turns the light on the film into an 8-bit picture.
#include "render/software/tone_map.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/software/resample.h"

#define ROWS_PER_CHUNK 8

typedef struct development {
    const hdr_framebuffer *canvas;
    const grade *style;
    float sharp_share; // of level 0's light, beside the glow on level 1
    uint8_t *pixels;
} development;

// The glow joins a row just before it is tone mapped, which saves a pass over the film.
static void develop_rows(void *job, int chunk, int worker) {
    (void)worker;
    const development *work = job;
    const framebuffer_level *level = &work->canvas->levels[0];
    mote_simd simd = work->canvas->context->desc.simd;
    const resampler *filters = LANES_CHOOSE(simd, mote_resampler);
    tone_function *tone_row = LANES_CHOOSE(simd, mote_tone_row);
    size_t row_bytes = (size_t)level->width * (work->style->is_transparent ? 4 : 3);

    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, level->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++) {
        if (work->style->bloom > 0)
            filters->enlarge(level, level + 1, y, work->sharp_share);
        tone_row(work->canvas, y, work->style, work->pixels + y * row_bytes);
    }
}

void mote_develop(hdr_framebuffer *canvas, const grade *style, uint8_t *pixels) {
    development work = {.canvas = canvas, .style = style};
    work.pixels = pixels;

    mote_framebuffer_flatten(canvas);
    if (style->bloom > 0)
        work.sharp_share = mote_framebuffer_bloom(canvas, style->bloom);

    int chunks = DIVIDE_UP(canvas->levels[0].height, ROWS_PER_CHUNK);
    mote_parallel_for(canvas->context, chunks, develop_rows, &work);
}
