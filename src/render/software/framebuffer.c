// The HDR framebuffer's memory, and the passes that resample between its levels.
#include "render/software/framebuffer.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/threads/parallel.h"
#include "render/software/resample.h"

#define ROWS_PER_CHUNK 16

typedef struct pass {
    const mote_context *context;
    const resampler *filters;
    const framebuffer_level *fine;
    const framebuffer_level *coarse;
    float keep;
} pass;

static size_t floats_of(const framebuffer_level *level) {
    return (size_t)(level->height + 2 * FRAMEBUFFER_MARGIN) * 3 * level->stride;
}

bool mote_framebuffer_create(hdr_framebuffer *framebuffer, mote_context *context, int width,
                             int height) {
    *framebuffer = (hdr_framebuffer){.context = context};

    size_t total = 0;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        // An odd number of cache lines, so that the rows of a tile share no cache set.
        int lines = (DIVIDE_UP(width, FRAMEBUFFER_MARGIN) + 2) | 1;
        framebuffer->levels[i] =
            (framebuffer_level){width, height, lines * FRAMEBUFFER_MARGIN, NULL};
        total += floats_of(&framebuffer->levels[i]);
        width = width / 2 + 2;
        height = height / 2 + 2;
    }

    if (!mote_reserve_scratch(context, DOWNSAMPLE_SCRATCH(&framebuffer->levels[1]) * sizeof(float)))
        return false;
    framebuffer->memory = mote_allocate_zeroed(context, total, sizeof(float));
    if (!framebuffer->memory)
        return false;

    float *next = framebuffer->memory;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        framebuffer_level *level = &framebuffer->levels[i];
        level->origin = next + FRAMEBUFFER_MARGIN * (3 * level->stride + 1);
        next += floats_of(level);
    }
    framebuffer->open_levels = 1;
    return true;
}

bool mote_framebuffer_add_planes(hdr_framebuffer *framebuffer, bool with_depths, bool with_matter) {
    size_t floats = (size_t)framebuffer->levels[0].stride * framebuffer->levels[0].height;
    float *planes = mote_allocate_zeroed(framebuffer->context, floats,
                                         (1 + with_depths + 3 * with_matter) * sizeof(float));
    if (!planes)
        return false;

    framebuffer->coverage = planes;
    framebuffer->depths = with_depths ? planes + floats : NULL;
    framebuffer->matter = with_matter ? planes + (1 + with_depths) * floats : NULL;
    return true;
}

void mote_framebuffer_release(hdr_framebuffer *framebuffer) {
    mote_arena_release(&framebuffer->surface_memory);
    mote_release(framebuffer->context, framebuffer->coverage);
    mote_release(framebuffer->context, framebuffer->memory);
    *framebuffer = (hdr_framebuffer){0};
}

static void clear_rows(void *job, int chunk, int worker) {
    (void)worker;
    const framebuffer_level *level = job;
    int first = chunk * ROWS_PER_CHUNK - FRAMEBUFFER_MARGIN;
    size_t rows = MIN(ROWS_PER_CHUNK, level->height + FRAMEBUFFER_MARGIN - first);
    memset(framebuffer_row(level, first) - FRAMEBUFFER_MARGIN, 0,
           rows * 3 * level->stride * sizeof(float));
}

void mote_framebuffer_open_levels(hdr_framebuffer *framebuffer, int count) {
    for (; framebuffer->open_levels < count; framebuffer->open_levels++) {
        framebuffer_level *level = &framebuffer->levels[framebuffer->open_levels];
        int chunks = DIVIDE_UP(level->height + 2 * FRAMEBUFFER_MARGIN, ROWS_PER_CHUNK);
        mote_parallel_for(framebuffer->context, chunks, clear_rows, level);
    }
}

void mote_framebuffer_clear(hdr_framebuffer *framebuffer) {
    framebuffer->open_levels = 0;
    mote_framebuffer_open_levels(framebuffer, 1);

    const framebuffer_level *level = &framebuffer->levels[0];
    if (framebuffer->coverage)
        memset(framebuffer->coverage, 0, (size_t)level->stride * level->height * sizeof(float));
}

void mote_framebuffer_move_to_matter(const hdr_framebuffer *framebuffer) {
    const framebuffer_level *level = &framebuffer->levels[0];
    size_t row_bytes = 3 * (size_t)level->stride * sizeof(float);
    for (int y = 0; framebuffer->matter && y < level->height; y++) {
        memcpy(matter_row(framebuffer, y), framebuffer_row(level, y), row_bytes);
        memset(framebuffer_row(level, y), 0, row_bytes);
    }
}

static void downsample_rows(void *job, int chunk, int worker) {
    const pass *work = job;
    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, work->coarse->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++)
        work->filters->downsample(work->fine, work->coarse, y,
                                  worker_scratch(work->context, worker));
}

static void upsample_rows(void *job, int chunk, int worker) {
    (void)worker;
    const pass *work = job;
    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, work->fine->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++)
        work->filters->upsample(work->fine, work->coarse, y, work->keep);
}

static pass pass_below(const hdr_framebuffer *framebuffer, int level) {
    return (pass){.context = framebuffer->context,
                  .filters = LANES_CHOOSE(framebuffer->context->desc.simd, mote_resampler),
                  .fine = &framebuffer->levels[level],
                  .coarse = &framebuffer->levels[level + 1]};
}

// Fills the level below `level` from it.
static void downsample(const hdr_framebuffer *framebuffer, int level) {
    pass work = pass_below(framebuffer, level);
    int chunks = DIVIDE_UP(work.coarse->height, ROWS_PER_CHUNK);
    mote_parallel_for(framebuffer->context, chunks, downsample_rows, &work);
}

// Scales `level` by `keep`, and adds the level below to it.
static void upsample(const hdr_framebuffer *framebuffer, int level, float keep) {
    pass work = pass_below(framebuffer, level);
    work.keep = keep;
    int chunks = DIVIDE_UP(work.fine->height, ROWS_PER_CHUNK);
    mote_parallel_for(framebuffer->context, chunks, upsample_rows, &work);
}

void mote_framebuffer_flatten(hdr_framebuffer *framebuffer) {
    for (; framebuffer->open_levels > 1; framebuffer->open_levels--)
        upsample(framebuffer, framebuffer->open_levels - 2, 1);
}

// A sum of blurs, each twice as wide as the last, gives the sharp core and long tail of the glare
// in an eye or a lens. There is no threshold, so nothing flickers as it crosses one.
float mote_framebuffer_bloom(hdr_framebuffer *framebuffer, float share) {
    float weights[FRAMEBUFFER_LEVELS];
    int widest = mote_bloom_weights(framebuffer->levels[0].height, share, weights);
    for (int level = 0; level < widest; level++)
        downsample(framebuffer, level);

    // The way back up starts from a blank level.
    framebuffer->open_levels = widest + 1;
    mote_framebuffer_open_levels(framebuffer, widest + 2);

    for (int level = widest; level >= 1; level--)
        upsample(framebuffer, level, weights[level]);
    return weights[0];
}
