// The navigation grid: terrain costs, each group's walls, and the links that pressure flows along.
#pragma once

#include "base/memory.h"
#include "base/simd/dispatch.h"
#include "mote/crowd.h"

// All that an agent needs to know of its cell is one word, so that one gather fetches it.
enum {
    WALL_WEST = 1 << 0, // north is toward row 0
    WALL_EAST = 1 << 1,
    WALL_NORTH = 1 << 2,
    WALL_SOUTH = 1 << 3,
    WALL_NORTH_WEST = 1 << 4,
    WALL_NORTH_EAST = 1 << 5,
    WALL_SOUTH_WEST = 1 << 6,
    WALL_SOUTH_EAST = 1 << 7,
    WALLS_DIAGONAL = 0xf0,
    WALLS_AROUND = 0xff,
    WALL_HERE = 1 << 8,
    WALL_BITS = 0x1ff,

    // Above the walls is the route: two signed fields with the x and y of the heading, whose length
    // is HEADING_UNIT / cost. In a goal they hold the goal's index and that length.
    IN_GOAL = 1 << 9,
    HEADING_X_SHIFT = 10,
    HEADING_Y_SHIFT = 21,
    HEADING_BITS = 11,
    HEADING_UNIT = 1023,
};

// In cells. A move is cut into pieces shorter than the skin, so a thin one would be slow.
#define MIN_SKIN 0.05f
#define MAX_SKIN 0.49f

// Walls are grown by whole cells for a large group, so that what is left of its radius is less than
// half a cell, and an agent can touch only the eight cells around its own.
typedef struct clearance {
    int growth;     // cells
    float skin;     // the rest of the radius, in cells
    int free_cells; // after the growth
} clearance;

// Columns left <= c < right of rows top <= r < bottom.
typedef struct cell_box {
    int left, top, right, bottom;
} cell_box;

// Every grid has one layout, with a border of wall. A node is a corner of cells, and has the index
// of the cell to its south-east.
typedef struct nav_grid {
    int width, height;
    int stride; // a multiple of MAX_LANES
    int size;   // of a whole grid
    float cell; // metres
    float per_cell;

    float *costs;
    int free_cells;

    int group_count;
    clearance groups[MOTE_CROWD_MAX_GROUPS];
    uint32_t *words; // a grid for each group, one after another

    // By node. A link to the next node is as open as the cells on its two sides: 0, 1/2 or 1.
    float *east_links, *south_links;
    float *per_links; // 1 over the sum of the four links, or 0
    float *per_area;  // 1 over the free area around the node in cells, or 0

    // Dirty flags. Whoever keeps a copy of the grids, such as the GPU solver, clears them.
    uint32_t changed_words; // a bit for each group
    bool changed_costs;
} nav_grid;

static inline int cell_index(const nav_grid *map, int column, int row) {
    return (row + 1) * map->stride + column + MAX_LANES;
}

static inline int column_of_cell(const nav_grid *map, int cell) {
    return (cell - MAX_LANES) % map->stride;
}

static inline int row_of_cell(const nav_grid *map, int cell) {
    return (cell - MAX_LANES) / map->stride - 1;
}

static inline uint32_t *group_words(const nav_grid *map, int group) {
    return map->words + group * map->size;
}

static inline bool is_on_map(const nav_grid *map, mote_vec2 point) {
    float x = point.x * map->per_cell;
    float y = point.y * map->per_cell;
    return x >= 0 && x < (float)map->width && y >= 0 && y < (float)map->height;
}

// The index of the cell that holds a point on the map.
static inline int cell_at(const nav_grid *map, mote_vec2 point) {
    return cell_index(map, (int)(point.x * map->per_cell), (int)(point.y * map->per_cell));
}

static inline bool is_free_for(const nav_grid *map, int group, mote_vec2 point) {
    return is_on_map(map, point) && !(group_words(map, group)[cell_at(map, point)] & WALL_HERE);
}

static inline bool is_cost(float cost) {
    return cost == 0 || (cost >= 1 && cost <= MOTE_MAP_MAX_COST);
}

// `desc` has been checked, and lists its groups.
bool mote_nav_grid_init(nav_grid *map, const mote_crowd_desc *desc, arena *memory);

// `box` is on the map.
void mote_nav_grid_set_cost(nav_grid *map, cell_box box, float cost);

// Gives a row its costs, from floats that need not be aligned, or with NULL makes it open ground.
void mote_nav_grid_set_row(nav_grid *map, int row, const void *costs);

// The nearest position, in metres, that is well inside a free cell. The group must have one.
mote_vec2 mote_nav_grid_nearest_free(const nav_grid *map, int group, mote_vec2 point);

// Whether a group's agents can walk straight between two points on the map, on ground that costs
// at most `highest_cost`.
bool mote_nav_grid_is_clear(const nav_grid *map, int group, mote_vec2 from, mote_vec2 to,
                            float highest_cost);

// How far a ray gets along the unit `direction` before a wall, in metres: INFINITY if it passes
// `reach` first. It does not pass between two walls that touch at a corner.
float mote_nav_grid_raycast(const nav_grid *map, mote_vec2 from, mote_vec2 direction, float reach);
