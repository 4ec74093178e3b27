// Blooms and tone maps the HDR framebuffer into an 8-bit picture.
#include "render/software/tone_map.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/software/resample.h"

#define ROWS_PER_CHUNK 8

typedef struct tone_map_job {
    const hdr_framebuffer *framebuffer;
    const tone_settings *tone;
    float sharp_weight; // of level 0's light, beside the glow on level 1
    uint8_t *pixels;
} tone_map_job;

// The glow joins a row just before it is tone mapped, which saves a pass over the framebuffer.
static void tone_map_rows(void *job, int chunk, int worker) {
    (void)worker;
    const tone_map_job *work = job;
    const framebuffer_level *level = &work->framebuffer->levels[0];
    mote_simd simd = work->framebuffer->context->desc.simd;
    const resampler *filters = LANES_CHOOSE(simd, mote_resampler);
    tone_function *tone_row = LANES_CHOOSE(simd, mote_tone_row);
    size_t row_bytes = (size_t)level->width * (work->tone->is_transparent ? 4 : 3);

    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, level->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++) {
        if (work->tone->bloom > 0)
            filters->upsample(level, level + 1, y, work->sharp_weight);
        tone_row(work->framebuffer, y, work->tone, work->pixels + y * row_bytes);
    }
}

void mote_tone_map(hdr_framebuffer *framebuffer, const tone_settings *tone, uint8_t *pixels) {
    tone_map_job work = {.framebuffer = framebuffer, .tone = tone};
    work.pixels = pixels;

    mote_framebuffer_flatten(framebuffer);
    if (tone->bloom > 0)
        work.sharp_weight = mote_framebuffer_bloom(framebuffer, tone->bloom);

    int chunks = DIVIDE_UP(framebuffer->levels[0].height, ROWS_PER_CHUNK);
    mote_parallel_for(framebuffer->context, chunks, tone_map_rows, &work);
}
