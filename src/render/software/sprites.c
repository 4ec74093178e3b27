// Draws sprites a batch at a time: sorts them into tiles of the film, then draws each tile.
//
// A tile fits in the first-level cache, and its splats are drawn in the order of their points, so
// the sums do not depend on the threads. A splat may reach into the tiles to the right and below.
// Tiles therefore take four turns, in each of which no two are neighbours.
#include "render/software/sprites.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/threads/parallel.h"
#include "render/software/splat.h"

#define BATCH_CHUNKS 32
#define TURNS 4

typedef struct tile {
    int number; // in the tiling
    int stride;
    float *corner;
} tile;

struct painter {
    hdr_framebuffer *canvas;
    const splatter *sweeps;
    tiling numbering;
    tile *tiles; // by turn
    int turn_starts[TURNS + 1];

    // For each chunk of a batch: its splats in the order of their tiles, and where each tile's
    // begin. After the last tile come the points that are out of sight.
    splat *splats;
    uint16_t *starts;
    int starts_per_chunk;
};

typedef struct batch {
    const painter *brush;
    projection points;
    int first_row;
    int chunks;
    const tile *turn;
} batch;

static void number_tiles(painter *brush) {
    tiling *tiles = &brush->numbering;
    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        const framebuffer_level *level = &brush->canvas->levels[i];
        int down = DIVIDE_UP(level->height + FRAMEBUFFER_MARGIN, 1 << TILE_HEIGHT_BITS);
        tiles->across[i] = DIVIDE_UP(level->width + FRAMEBUFFER_MARGIN, 1 << TILE_WIDTH_BITS);
        tiles->first[i + 1] = tiles->first[i] + tiles->across[i] * down;
    }
}

static void list_turn(painter *brush, int turn) {
    const tiling *tiles = &brush->numbering;
    int count = brush->turn_starts[turn];

    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++) {
        const framebuffer_level *level = &brush->canvas->levels[i];
        for (int number = tiles->first[i]; number < tiles->first[i + 1]; number++) {
            int column = (number - tiles->first[i]) % tiles->across[i];
            int row = (number - tiles->first[i]) / tiles->across[i];
            if (column % 2 + row % 2 * 2 != turn)
                continue;

            float *corner = framebuffer_row(level, (row << TILE_HEIGHT_BITS) - FRAMEBUFFER_MARGIN) +
                            (column << TILE_WIDTH_BITS) - FRAMEBUFFER_MARGIN;
            brush->tiles[count++] = (tile){number, level->stride, corner};
        }
    }
    brush->turn_starts[turn + 1] = count;
}

painter *mote_painter_create(hdr_framebuffer *canvas) {
    mote_context *context = canvas->context;
    painter *brush = mote_allocate_zeroed(context, 1, sizeof *brush);
    if (!brush)
        return NULL;

    brush->canvas = canvas;
    brush->sweeps = LANES_CHOOSE(context->desc.simd, mote_splatter);
    number_tiles(brush);

    int tile_count = brush->numbering.first[FRAMEBUFFER_LEVELS];
    brush->starts_per_chunk = ROUND_UP(tile_count + 1, MEMORY_ALIGNMENT);
    brush->tiles = mote_allocate(context, tile_count, sizeof(tile));
    brush->splats = mote_allocate(context, BATCH_CHUNKS, CHUNK_POINTS * sizeof(splat));
    brush->starts =
        mote_allocate(context, BATCH_CHUNKS, brush->starts_per_chunk * sizeof(uint16_t));
    if (!brush->tiles || !brush->splats || !brush->starts ||
        !mote_reserve_scratch(context, sizeof(projected))) {
        mote_painter_destroy(brush);
        return NULL;
    }

    for (int turn = 0; turn < TURNS; turn++)
        list_turn(brush, turn);
    return brush;
}

void mote_painter_destroy(painter *brush) {
    if (!brush)
        return;

    const mote_context *context = brush->canvas->context;
    mote_release(context, brush->tiles);
    mote_release(context, brush->splats);
    mote_release(context, brush->starts);
    mote_release(context, brush);
}

static uint16_t *starts_of(const painter *brush, int chunk) {
    return brush->starts + (size_t)chunk * brush->starts_per_chunk;
}

static splat *splats_of(const painter *brush, int chunk) {
    return brush->splats + (size_t)chunk * CHUNK_POINTS;
}

// A counting sort, filled from the back so that each tile's end turns into its start.
static void sort_chunk(void *job, int chunk, int worker) {
    const batch *work = job;
    const painter *brush = work->brush;
    int first_row = work->first_row + chunk * CHUNK_POINTS;
    int count = MIN(CHUNK_POINTS, work->points.sprites->count - first_row);
    projected *columns = worker_scratch(brush->canvas->context, worker);
    brush->sweeps->project(&work->points, first_row, count, columns);

    int tile_count = brush->numbering.first[FRAMEBUFFER_LEVELS];
    uint16_t *starts = starts_of(brush, chunk);
    memset(starts, 0, (tile_count + 1) * sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[columns->tile[i]]++;

    uint16_t end = 0;
    for (int i = 0; i <= tile_count; i++)
        starts[i] = end += starts[i];

    splat *splats = splats_of(brush, chunk);
    for (int i = count - 1; i >= 0; i--)
        splats[--starts[columns->tile[i]]] =
            (splat){columns->box[i],
                    columns->x[i],
                    columns->y[i],
                    columns->radius_squared[i],
                    {columns->light[0][i], columns->light[1][i], columns->light[2][i]}};
}

// A tile's splats lie in many short runs, which the hardware cannot foresee.
static void prefetch_run(const painter *brush, int chunk, int tile_number) {
    const uint16_t *start = starts_of(brush, chunk) + tile_number;
    int end = MIN(start[1], start[0] + 32);
    for (int i = start[0]; i < end; i += 2)
        PREFETCH(splats_of(brush, chunk) + i);
}

static void draw_tile(void *job, int index, int worker) {
    (void)worker;
    const batch *work = job;
    const painter *brush = work->brush;
    const tile *place = &work->turn[index];

    for (int chunk = 0; chunk < work->chunks; chunk++) {
        if (chunk + 1 < work->chunks)
            prefetch_run(brush, chunk + 1, place->number);

        const uint16_t *start = starts_of(brush, chunk) + place->number;
        if (start[1] > start[0])
            brush->sweeps->draw(splats_of(brush, chunk) + start[0], start[1] - start[0],
                                place->corner, place->stride);
    }
}

static int levels_reached(const batch *work) {
    const int *first = work->brush->numbering.first;
    int count = 1;
    for (int chunk = 0; chunk < work->chunks; chunk++) {
        const uint16_t *starts = starts_of(work->brush, chunk);
        while (starts[first[count]] < starts[first[FRAMEBUFFER_LEVELS]])
            count++;
    }
    return count;
}

void mote_draw_sprites(painter *brush, const view *eye, const sprite_set *sprites) {
    const mote_context *context = brush->canvas->context;
    batch work = {.brush = brush, .points = {brush->canvas, &brush->numbering, eye, sprites}};

    for (; work.first_row < sprites->count; work.first_row += BATCH_CHUNKS * CHUNK_POINTS) {
        work.chunks = MIN(BATCH_CHUNKS, DIVIDE_UP(sprites->count - work.first_row, CHUNK_POINTS));
        mote_parallel_for(context, work.chunks, sort_chunk, &work);
        mote_framebuffer_open_levels(brush->canvas, levels_reached(&work));

        for (int turn = 0; turn < TURNS; turn++) {
            work.turn = brush->tiles + brush->turn_starts[turn];
            int count = brush->turn_starts[turn + 1] - brush->turn_starts[turn];
            mote_parallel_for(context, count, draw_tile, &work);
        }
    }
}
