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
    int wall_group; // the group whose words hold its walls
} clearance;

// Columns left <= c < right of rows top <= r < bottom.
typedef struct cell_box {
    int left, top, right, bottom;
} cell_box;

static inline bool is_empty(cell_box box) {
    return box.left >= box.right || box.top >= box.bottom;
}

static inline int box_area(cell_box box) {
    return is_empty(box) ? 0 : (box.right - box.left) * (box.bottom - box.top);
}

static inline bool box_contains(cell_box box, cell_box part) {
    return is_empty(part) || (box.left <= part.left && box.top <= part.top &&
                              part.right <= box.right && part.bottom <= box.bottom);
}

static inline cell_box box_union(cell_box a, cell_box b) {
    if (is_empty(a) || is_empty(b))
        return is_empty(a) ? b : a;
    return (cell_box){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                      MAX(a.bottom, b.bottom)};
}

// Grows a box by `margin`, but not past `width` and `height`.
static inline cell_box grow_box(cell_box box, int margin, int width, int height) {
    return (cell_box){MAX(box.left - margin, 0), MAX(box.top - margin, 0),
                      MIN(box.right + margin, width), MIN(box.bottom + margin, height)};
}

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
    uint32_t *words;   // a grid for each group, one after another
    bool shares_walls; // some group's words have only its routes

    // By node. A link to the next node is as open as the cells on its two sides: 0, 1/2 or 1.
    cell_box linked; // the nodes for which these are valid
    float *east_links, *south_links;
    float *per_links; // 1 over the sum of the four links, or 0
    float *per_area;  // 1 over the free area around the node in cells, or 0

    // Dirty flags. Whoever keeps a copy of the grids, such as the GPU solver, clears them.
    uint32_t changed_words; // a bit for each group
    bool changed_costs;
} nav_grid;

// On a large map, only the costs and the walls cover all of it. Other grids are filled, and take
// memory, only where agents need them.
#define MAX_SMALL_CELLS (1024 * 1024)

static inline bool is_large(const nav_grid *map) {
    return map->width * map->height > MAX_SMALL_CELLS;
}

// Zeroed, with so many 32-bit words.
static inline void *new_grid(const nav_grid *map, arena *memory, size_t words) {
    return is_large(map) ? mote_arena_sparse(memory, words, sizeof(uint32_t))
                         : mote_arena_allocate(memory, words, sizeof(uint32_t));
}

static inline cell_box all_cells(const nav_grid *map) {
    return (cell_box){0, 0, map->width, map->height};
}

static inline int cell_index(const nav_grid *map, int column, int row) {
    return (row + 1) * map->stride + column + MAX_LANES;
}

static inline int column_of_cell(const nav_grid *map, int cell) {
    return (cell - MAX_LANES) % map->stride;
}

static inline int row_of_cell(const nav_grid *map, int cell) {
    return (cell - MAX_LANES) / map->stride - 1;
}

static inline bool has_cell(const nav_grid *map, cell_box box, int cell) {
    int column = column_of_cell(map, cell);
    int row = row_of_cell(map, cell);
    return column >= box.left && column < box.right && row >= box.top && row < box.bottom;
}

static inline uint32_t *group_words(const nav_grid *map, int group) {
    return map->words + group * map->size;
}

// The first group whose walls are grown as much as this one's.
static inline int first_alike(const nav_grid *map, int group) {
    int first = 0;
    while (map->groups[first].growth != map->groups[group].growth)
        first++;
    return first;
}

static inline const uint32_t *wall_words(const nav_grid *map, int group) {
    return group_words(map, map->groups[group].wall_group);
}

// A group's walls and route at a cell.
static inline uint32_t cell_word(const nav_grid *map, int group, int cell) {
    return group_words(map, group)[cell] | (wall_words(map, group)[cell] & WALL_BITS);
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
    return is_on_map(map, point) && !(wall_words(map, group)[cell_at(map, point)] & WALL_HERE);
}

static inline bool is_cost(float cost) {
    return cost == 0 || (cost >= 1 && cost <= MOTE_MAP_MAX_COST);
}

// `desc` has been checked, and lists its groups.
bool mote_nav_grid_init(nav_grid *map, const mote_crowd_desc *desc, arena *memory);

// Makes the links of these nodes valid.
void mote_nav_grid_link(nav_grid *map, cell_box nodes);

// For a copy of the grids: makes all links valid, and gives every group's words their walls.
MOTE_PRIVATE_API void mote_nav_grid_complete(nav_grid *map);

// `box` is on the map.
void mote_nav_grid_set_cost(nav_grid *map, cell_box box, float cost);

// Gives a row its costs, or with NULL makes it open ground.
void mote_nav_grid_set_row(nav_grid *map, int row, const float *costs);

// The nearest position, in metres, that is well inside a free cell. The group must have one.
mote_vec2 mote_nav_grid_nearest_free(const nav_grid *map, int group, mote_vec2 point);

// Whether a group's agents can walk straight between two points on the map, on ground that costs
// at most `highest_cost`.
bool mote_nav_grid_is_clear(const nav_grid *map, int group, mote_vec2 from, mote_vec2 to,
                            float highest_cost);

// How far a ray gets along the unit `direction` before a wall, in metres: INFINITY if it passes
// `reach` first. It does not pass between two walls that touch at a corner.
float mote_nav_grid_raycast(const nav_grid *map, mote_vec2 from, mote_vec2 direction, float reach);
