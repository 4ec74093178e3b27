// The film's memory, and the passes that carry light between its levels.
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

bool mote_framebuffer_create(hdr_framebuffer *canvas, mote_context *context, int width,
                             int height) {
    *canvas = (hdr_framebuffer){.context = context};

    size_t total = 0;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        // An odd number of cache lines, so that the rows of a tile share no cache set.
        int lines = (DIVIDE_UP(width, FRAMEBUFFER_MARGIN) + 2) | 1;
        canvas->levels[i] = (framebuffer_level){width, height, lines * FRAMEBUFFER_MARGIN, NULL};
        total += floats_of(&canvas->levels[i]);
        width = width / 2 + 2;
        height = height / 2 + 2;
    }

    if (!mote_reserve_scratch(context, SHRINK_SCRATCH(&canvas->levels[1]) * sizeof(float)))
        return false;
    canvas->memory = mote_allocate_zeroed(context, total, sizeof(float));
    if (!canvas->memory)
        return false;

    float *next = canvas->memory;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        framebuffer_level *level = &canvas->levels[i];
        level->origin = next + FRAMEBUFFER_MARGIN * (3 * level->stride + 1);
        next += floats_of(level);
    }
    canvas->open_levels = 1;
    return true;
}

bool mote_framebuffer_add_planes(hdr_framebuffer *canvas, bool with_depths) {
    size_t floats = (size_t)canvas->levels[0].stride * canvas->levels[0].height;
    canvas->cover =
        mote_allocate_zeroed(canvas->context, floats, (1 + with_depths) * sizeof(float));
    canvas->depths = canvas->cover && with_depths ? canvas->cover + floats : NULL;
    return canvas->cover != NULL;
}

void mote_framebuffer_release(hdr_framebuffer *canvas) {
    mote_release(canvas->context, canvas->cover);
    mote_release(canvas->context, canvas->memory);
    *canvas = (hdr_framebuffer){0};
}

static void blank_rows(void *job, int chunk, int worker) {
    (void)worker;
    const framebuffer_level *level = job;
    int first = chunk * ROWS_PER_CHUNK - FRAMEBUFFER_MARGIN;
    size_t rows = MIN(ROWS_PER_CHUNK, level->height + FRAMEBUFFER_MARGIN - first);
    memset(framebuffer_row(level, first) - FRAMEBUFFER_MARGIN, 0,
           rows * 3 * level->stride * sizeof(float));
}

void mote_framebuffer_open_levels(hdr_framebuffer *canvas, int count) {
    for (; canvas->open_levels < count; canvas->open_levels++) {
        framebuffer_level *level = &canvas->levels[canvas->open_levels];
        int chunks = DIVIDE_UP(level->height + 2 * FRAMEBUFFER_MARGIN, ROWS_PER_CHUNK);
        mote_parallel_for(canvas->context, chunks, blank_rows, level);
    }
}

void mote_framebuffer_clear(hdr_framebuffer *canvas) {
    canvas->open_levels = 0;
    mote_framebuffer_open_levels(canvas, 1);

    const framebuffer_level *level = &canvas->levels[0];
    if (canvas->cover)
        memset(canvas->cover, 0, (size_t)level->stride * level->height * sizeof(float));
}

static void shrink_rows(void *job, int chunk, int worker) {
    const pass *work = job;
    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, work->coarse->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++)
        work->filters->shrink(work->fine, work->coarse, y, worker_scratch(work->context, worker));
}

static void enlarge_rows(void *job, int chunk, int worker) {
    (void)worker;
    const pass *work = job;
    int end = MIN((chunk + 1) * ROWS_PER_CHUNK, work->fine->height);
    for (int y = chunk * ROWS_PER_CHUNK; y < end; y++)
        work->filters->enlarge(work->fine, work->coarse, y, work->keep);
}

static pass pass_below(const hdr_framebuffer *canvas, int level) {
    return (pass){.context = canvas->context,
                  .filters = LANES_CHOOSE(canvas->context->desc.simd, mote_resampler),
                  .fine = &canvas->levels[level],
                  .coarse = &canvas->levels[level + 1]};
}

// Fills the level below `level` from it.
static void shrink(const hdr_framebuffer *canvas, int level) {
    pass work = pass_below(canvas, level);
    int chunks = DIVIDE_UP(work.coarse->height, ROWS_PER_CHUNK);
    mote_parallel_for(canvas->context, chunks, shrink_rows, &work);
}

// Scales `level` by `keep`, and adds the level below to it.
static void enlarge(const hdr_framebuffer *canvas, int level, float keep) {
    pass work = pass_below(canvas, level);
    work.keep = keep;
    int chunks = DIVIDE_UP(work.fine->height, ROWS_PER_CHUNK);
    mote_parallel_for(canvas->context, chunks, enlarge_rows, &work);
}

void mote_framebuffer_flatten(hdr_framebuffer *canvas) {
    for (; canvas->open_levels > 1; canvas->open_levels--)
        enlarge(canvas, canvas->open_levels - 2, 1);
}

// A sum of blurs, each twice as wide as the last, gives the sharp core and long tail of the glare
// in an eye or a lens. There is no threshold, so nothing flickers as it crosses one.
float mote_framebuffer_bloom(hdr_framebuffer *canvas, float share) {
    float shares[FRAMEBUFFER_LEVELS];
    int widest = mote_bloom_shares(canvas->levels[0].height, share, shares);
    for (int level = 0; level < widest; level++)
        shrink(canvas, level);

    // The way back up starts from a blank level.
    canvas->open_levels = widest + 1;
    mote_framebuffer_open_levels(canvas, widest + 2);

    for (int level = widest; level >= 1; level--)
        enlarge(canvas, level, shares[level]);
    return shares[0];
}
