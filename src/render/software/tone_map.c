// Blooms the HDR framebuffer, and makes a picture of it: tone mapped bytes, or linear floats.
#include "render/software/tone_map.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "mote/math/scalar.h"
#include "render/software/resample.h"

#define ROWS_PER_CHUNK 8

typedef struct tone_map_job {
    const hdr_framebuffer *framebuffer;
    const tone_settings *tone;
    float sharp_weight; // of level 0's light, beside the glow on level 1
    void *pixels;
    bool is_linear;
} tone_map_job;

static void expose_row(const hdr_framebuffer *framebuffer, int y, const tone_settings *tone,
                       float *pixels) {
    const framebuffer_level *level = &framebuffer->levels[0];
    const float *light = framebuffer_row(level, y);
    const float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
    const float *matter = framebuffer->matter ? matter_row(framebuffer, y) : NULL;
    const planar_image *backdrop = &framebuffer->backdrop;

    for (int x = 0; x < level->width; x++, pixels += 4) {
        float share = coverage ? mote_clamp(coverage[x], 0, 1) : 0;
        for (int k = 0, at = x; k < 3; k++, at += level->stride)
            pixels[k] =
                MIN((light[at] + (matter ? matter[at] : 0)) * tone->exposure, MOST_EXPOSED) +
                (backdrop->width > 0 ? planar_row(backdrop, k, y)[x] : tone->background[k]) *
                    (1 - share);
        pixels[3] = tone->is_transparent ? share : 1;
    }
}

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
        if (work->is_linear)
            expose_row(work->framebuffer, y, work->tone,
                       (float *)work->pixels + (size_t)4 * y * level->width);
        else
            tone_row(work->framebuffer, y, work->tone, (uint8_t *)work->pixels + y * row_bytes);
    }
}

static void finish(hdr_framebuffer *framebuffer, const tone_settings *tone, void *pixels,
                   bool is_linear) {
    tone_map_job work = {framebuffer, tone, .pixels = pixels, .is_linear = is_linear};

    mote_framebuffer_flatten(framebuffer);
    if (tone->bloom > 0)
        work.sharp_weight = mote_framebuffer_bloom(framebuffer, tone->bloom);

    int chunks = DIVIDE_UP(framebuffer->levels[0].height, ROWS_PER_CHUNK);
    mote_parallel_for(framebuffer->context, chunks, tone_map_rows, &work);
}

void mote_tone_map(hdr_framebuffer *framebuffer, const tone_settings *tone, uint8_t *pixels) {
    finish(framebuffer, tone, pixels, false);
}

void mote_expose(hdr_framebuffer *framebuffer, const tone_settings *tone, float *pixels) {
    finish(framebuffer, tone, pixels, true);
}
