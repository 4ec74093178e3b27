// Draws sprites a batch at a time: sorts them into tiles of the framebuffer, then draws each tile.
//
// A tile fits in the first-level cache, and its splats are drawn in the order of their points, so
// the sums do not depend on the threads. A splat may reach into the tiles to the right and below.
// Tiles are therefore drawn in four phases, in each of which no two are neighbours.
#include "render/software/sprites.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/threads/parallel.h"
#include "render/software/splat.h"

#define BATCH_CHUNKS 32
#define PHASES 4

typedef struct tile {
    int number; // in the tiling
    int stride;
    float *corner;
} tile;

struct sprite_pass {
    hdr_framebuffer *framebuffer;
    const splatter *functions;
    tiling numbering;
    tile *tiles; // by phase
    int phase_starts[PHASES + 1];

    // For each chunk of a batch: its splats in the order of their tiles, and where each tile's
    // begin. After the last tile come the points that are out of sight.
    splat *splats;
    uint16_t *starts;
    int starts_per_chunk;
};

typedef struct batch {
    const sprite_pass *pass;
    projection points;
    int first_row;
    int chunks;
    const tile *phase;
} batch;

static void number_tiles(sprite_pass *pass) {
    tiling *tiles = &pass->numbering;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        const framebuffer_level *level = &pass->framebuffer->levels[i];
        int down = DIVIDE_UP(level->height + FRAMEBUFFER_MARGIN, 1 << TILE_HEIGHT_BITS);
        tiles->across[i] = DIVIDE_UP(level->width + FRAMEBUFFER_MARGIN, 1 << TILE_WIDTH_BITS);
        tiles->first[i + 1] = tiles->first[i] + tiles->across[i] * down;
    }
}

static void list_phase(sprite_pass *pass, int phase) {
    const tiling *tiles = &pass->numbering;
    int count = pass->phase_starts[phase];

    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        const framebuffer_level *level = &pass->framebuffer->levels[i];
        for (int number = tiles->first[i]; number < tiles->first[i + 1]; number++) {
            int column = (number - tiles->first[i]) % tiles->across[i];
            int row = (number - tiles->first[i]) / tiles->across[i];
            if (column % 2 + row % 2 * 2 != phase)
                continue;

            float *corner = framebuffer_row(level, (row << TILE_HEIGHT_BITS) - FRAMEBUFFER_MARGIN) +
                            (column << TILE_WIDTH_BITS) - FRAMEBUFFER_MARGIN;
            pass->tiles[count++] = (tile){number, level->stride, corner};
        }
    }
    pass->phase_starts[phase + 1] = count;
}

sprite_pass *mote_sprite_pass_create(hdr_framebuffer *framebuffer) {
    mote_context *context = framebuffer->context;
    sprite_pass *pass = mote_allocate_zeroed(context, 1, sizeof *pass);
    if (!pass)
        return NULL;

    pass->framebuffer = framebuffer;
    pass->functions = LANES_CHOOSE(context->desc.simd, mote_splatter);
    number_tiles(pass);

    int tile_count = pass->numbering.first[FRAMEBUFFER_LEVELS];
    pass->starts_per_chunk = ROUND_UP(tile_count + 1, MEMORY_ALIGNMENT);
    pass->tiles = mote_allocate(context, tile_count, sizeof(tile));
    pass->splats = mote_allocate(context, BATCH_CHUNKS, CHUNK_POINTS * sizeof(splat));
    pass->starts = mote_allocate(context, BATCH_CHUNKS, pass->starts_per_chunk * sizeof(uint16_t));
    if (!pass->tiles || !pass->splats || !pass->starts ||
        !mote_reserve_scratch(context, sizeof(projected))) {
        mote_sprite_pass_destroy(pass);
        return NULL;
    }

    for (int phase = 0; phase < PHASES; phase++)
        list_phase(pass, phase);
    return pass;
}

void mote_sprite_pass_destroy(sprite_pass *pass) {
    if (!pass)
        return;

    const mote_context *context = pass->framebuffer->context;
    mote_release(context, pass->tiles);
    mote_release(context, pass->splats);
    mote_release(context, pass->starts);
    mote_release(context, pass);
}

static uint16_t *starts_of(const sprite_pass *pass, int chunk) {
    return pass->starts + (size_t)chunk * pass->starts_per_chunk;
}

static splat *splats_of(const sprite_pass *pass, int chunk) {
    return pass->splats + (size_t)chunk * CHUNK_POINTS;
}

// A counting sort, filled from the back so that each tile's end turns into its start.
static void sort_chunk(void *job, int chunk, int worker) {
    const batch *work = job;
    const sprite_pass *pass = work->pass;
    int first_row = work->first_row + chunk * CHUNK_POINTS;
    int count = MIN(CHUNK_POINTS, work->points.sprites->count - first_row);
    projected *columns = worker_scratch(pass->framebuffer->context, worker);
    pass->functions->project(&work->points, first_row, count, columns);

    int tile_count = pass->numbering.first[FRAMEBUFFER_LEVELS];
    uint16_t *starts = starts_of(pass, chunk);
    memset(starts, 0, (tile_count + 1) * sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[columns->tile[i]]++;

    uint16_t end = 0;
    for (int i = 0; i <= tile_count; i++)
        starts[i] = end += starts[i];

    splat *splats = splats_of(pass, chunk);
    for (int i = count - 1; i >= 0; i--)
        splats[--starts[columns->tile[i]]] =
            (splat){columns->box[i],
                    columns->x[i],
                    columns->y[i],
                    columns->radius_squared[i],
                    {columns->light[0][i], columns->light[1][i], columns->light[2][i]}};
}

// A tile's splats lie in many short runs, which the hardware cannot foresee.
static void prefetch_run(const sprite_pass *pass, int chunk, int tile_number) {
    const uint16_t *start = starts_of(pass, chunk) + tile_number;
    int end = MIN(start[1], start[0] + 32);
    for (int i = start[0]; i < end; i += 2)
        PREFETCH(splats_of(pass, chunk) + i);
}

static void draw_tile(void *job, int index, int worker) {
    (void)worker;
    const batch *work = job;
    const sprite_pass *pass = work->pass;
    const tile *current = &work->phase[index];

    for (int chunk = 0; chunk < work->chunks; chunk++) {
        if (chunk + 1 < work->chunks)
            prefetch_run(pass, chunk + 1, current->number);

        const uint16_t *start = starts_of(pass, chunk) + current->number;
        if (start[1] > start[0])
            pass->functions->draw(splats_of(pass, chunk) + start[0], start[1] - start[0],
                                  current->corner, current->stride);
    }
}

static int levels_reached(const batch *work) {
    const int *first = work->pass->numbering.first;
    int count = 1;
    for (int chunk = 0; chunk < work->chunks; chunk++) {
        const uint16_t *starts = starts_of(work->pass, chunk);
        while (starts[first[count]] < starts[first[FRAMEBUFFER_LEVELS]])
            count++;
    }
    return count;
}

void mote_draw_sprites(sprite_pass *pass, const view *eye, const sprite_set *sprites) {
    const mote_context *context = pass->framebuffer->context;
    batch work = {.pass = pass, .points = {pass->framebuffer, &pass->numbering, eye, sprites}};

    for (; work.first_row < sprites->count; work.first_row += BATCH_CHUNKS * CHUNK_POINTS) {
        work.chunks = MIN(BATCH_CHUNKS, DIVIDE_UP(sprites->count - work.first_row, CHUNK_POINTS));
        mote_parallel_for(context, work.chunks, sort_chunk, &work);
        mote_framebuffer_open_levels(pass->framebuffer, levels_reached(&work));

        for (int phase = 0; phase < PHASES; phase++) {
            work.phase = pass->tiles + pass->phase_starts[phase];
            int count = pass->phase_starts[phase + 1] - pass->phase_starts[phase];
            mote_parallel_for(context, count, draw_tile, &work);
        }
    }
}
