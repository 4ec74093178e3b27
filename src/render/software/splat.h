// The two SIMD loops behind sprites.c: projecting particles to splats, and drawing the splats.
//
// A splat is the bump (R^2 - d^2)^4 of radius R pixels, on the finest level of the framebuffer
// where it fits in FRAMEBUFFER_MARGIN pixels either way.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/sprites.h"

// No splat is smaller. From here up, the sum of a splat's pixels is within 0.5% of the bump's
// integral wherever its centre falls, so nothing shimmers.
#define SPLAT_MIN_RADIUS 2.0f

// A splat belongs to the tile of its top left pixel. Tiles start at the corner of the margin.
#define TILE_WIDTH_BITS 6
#define TILE_HEIGHT_BITS 5

#define CHUNK_POINTS 8192

// The tiles of all levels are numbered in one sequence, row by row.
typedef struct tiling {
    int first[FRAMEBUFFER_LEVELS + 1]; // the last entry is the number of tiles
    int across[FRAMEBUFFER_LEVELS];
} tiling;

typedef struct splat {
    uint32_t box; // SPLAT_SPAN pixels square, from SPLAT_OFFSET floats past its tile's corner
    float x, y;   // of the box's first pixel, from the centre
    float radius_squared;
    float light[3]; // multiplies the bump
} splat;

#define SPLAT_OFFSET(box) ((box) >> 8)
#define SPLAT_SPAN(box) ((int)((box)&0xff))

// A chunk of splats as columns. A spare cache line keeps their rows out of the same cache set.
#define COLUMN_CAPACITY (CHUNK_POINTS + 16)

typedef struct projected {
    uint32_t tile[COLUMN_CAPACITY]; // the number of tiles, for a point that is out of sight
    uint32_t box[COLUMN_CAPACITY];
    float x[COLUMN_CAPACITY], y[COLUMN_CAPACITY];
    float radius_squared[COLUMN_CAPACITY];
    float light[3][COLUMN_CAPACITY];
} projected;

typedef struct projection {
    const hdr_framebuffer *framebuffer;
    const tiling *tiles;
    const view *eye;
    const sprite_set *sprites;
} projection;

typedef struct splatter {
    void (*project)(const projection *job, int first_row, int count, projected *out);
    void (*draw)(const splat *splats, int count, float *tile_corner, ptrdiff_t stride);
} splatter;

LANES_DECLARE(const splatter, mote_splatter);
