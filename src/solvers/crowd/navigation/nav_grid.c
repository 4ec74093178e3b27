// The navigation grid: terrain costs, each group's walls, and the links that pressure flows along.
#include "solvers/crowd/navigation/nav_grid.h"

#include <stdlib.h>

static const struct {
    int column, row;
    uint32_t bit;
} neighbours[] = {
    {-1, 0, WALL_WEST},       {1, 0, WALL_EAST},         {0, -1, WALL_NORTH},
    {0, 1, WALL_SOUTH},       {-1, -1, WALL_NORTH_WEST}, {1, -1, WALL_NORTH_EAST},
    {-1, 1, WALL_SOUTH_WEST}, {1, 1, WALL_SOUTH_EAST},
};

// Grows a box by `margin`, but not past `width` and `height`.
static cell_box grow(cell_box box, int margin, int width, int height) {
    return (cell_box){MAX(box.left - margin, 0), MAX(box.top - margin, 0),
                      MIN(box.right + margin, width), MIN(box.bottom + margin, height)};
}

// Whether the gap between a cell and some wall is less than `growth` cells.
static bool is_near_wall(const nav_grid *map, int column, int row, int growth) {
    if (column < growth || row < growth || column + growth >= map->width ||
        row + growth >= map->height)
        return true;

    for (int down = -growth; down <= growth; down++)
        for (int across = -growth; across <= growth; across++) {
            int gap_x = MAX(abs(across) - 1, 0);
            int gap_y = MAX(abs(down) - 1, 0);
            if (gap_x * gap_x + gap_y * gap_y < MAX(growth * growth, 1) &&
                map->costs[cell_index(map, column + across, row + down)] == 0)
                return true;
        }
    return false;
}

static void update_walls(nav_grid *map, int group, cell_box changed) {
    clearance *body = &map->groups[group];
    uint32_t *words = group_words(map, group);

    cell_box box = grow(changed, body->growth, map->width, map->height);
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            uint32_t *word = &words[cell_index(map, column, row)];
            bool blocked = is_near_wall(map, column, row, body->growth);
            body->free_cells += (*word & WALL_HERE ? 1 : 0) - blocked;
            *word = blocked ? WALL_HERE : *word & ~(uint32_t)WALL_HERE;
        }

    box = grow(box, 1, map->width, map->height);
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            uint32_t *word = &words[cell_index(map, column, row)];
            *word &= ~(uint32_t)WALLS_AROUND;
            for (int i = 0; i < COUNT_OF(neighbours); i++)
                if (word[neighbours[i].row * map->stride + neighbours[i].column] & WALL_HERE)
                    *word |= neighbours[i].bit;
        }
}

// The free area around a node, in cells. Where two walls touch at a corner, the node would join the
// two sides, so it is given none.
static float node_area(const nav_grid *map, int node) {
    bool north_west = map->costs[node - map->stride - 1] > 0;
    bool north_east = map->costs[node - map->stride] > 0;
    bool south_west = map->costs[node - 1] > 0;
    bool south_east = map->costs[node] > 0;

    if (north_west == south_east && north_east == south_west && north_west != north_east)
        return 0;
    return 0.25f * (float)(north_west + north_east + south_west + south_east);
}

static float link(const nav_grid *map, int node, int along, int across) {
    if (map->per_area[node] == 0 || map->per_area[node + along] == 0)
        return 0;
    return 0.5f * (float)((map->costs[node] > 0) + (map->costs[node - across] > 0));
}

static float reciprocal_or_zero(float value) {
    return value > 0 ? 1 / value : 0;
}

static void update_links(nav_grid *map, cell_box changed) {
    cell_box box = grow(changed, 2, map->width + 1, map->height + 1);
    int stride = map->stride;

    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            int node = cell_index(map, column, row);
            map->per_area[node] = reciprocal_or_zero(node_area(map, node));
        }

    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            int node = cell_index(map, column, row);
            map->east_links[node] = link(map, node, 1, stride);
            map->south_links[node] = link(map, node, stride, 1);
            map->per_links[node] =
                reciprocal_or_zero(map->east_links[node] + map->east_links[node - 1] +
                                   map->south_links[node] + map->south_links[node - stride]);
        }
}

static void update(nav_grid *map, cell_box changed) {
    for (int group = 0; group < map->group_count; group++)
        update_walls(map, group, changed);
    update_links(map, changed);
    map->changed_words = UINT32_MAX;
    map->changed_costs = true;
}

static void put_cost(nav_grid *map, int column, int row, float cost) {
    float *slot = &map->costs[cell_index(map, column, row)];
    map->free_cells += (cost > 0) - (*slot > 0);
    *slot = cost;
}

static clearance clearance_for(float radius) {
    int growth = (int)ceilf(radius - 0.5f);
    return (clearance){growth, mote_clamp(radius - (float)growth, MIN_SKIN, MAX_SKIN), 0};
}

bool mote_nav_grid_init(nav_grid *map, const mote_crowd_desc *desc, arena *memory) {
    *map = (nav_grid){.width = desc->map.width,
                      .height = desc->map.height,
                      .stride = ROUND_UP(desc->map.width + 2, MAX_LANES),
                      .cell = desc->cell,
                      .per_cell = 1 / desc->cell,
                      .group_count = desc->group_count};
    map->size = (map->height + 3) * map->stride + 2 * MAX_LANES;

    float **grids[] = {&map->costs, &map->east_links, &map->south_links, &map->per_links,
                       &map->per_area};
    for (int i = 0; i < COUNT_OF(grids); i++)
        if (!(*grids[i] = NEW_ARRAY(memory, float, map->size)))
            return false;
    if (!(map->words = NEW_ARRAY(memory, uint32_t, map->group_count * map->size)))
        return false;

    for (int i = 0; i < map->group_count * map->size; i++)
        map->words[i] = WALL_HERE;
    for (int group = 0; group < map->group_count; group++)
        map->groups[group] = clearance_for(desc->groups[group].radius / map->cell);

    const float *costs = desc->map.costs;
    for (int row = 0; row < map->height; row++)
        for (int column = 0; column < map->width; column++)
            put_cost(map, column, row, costs ? costs[row * map->width + column] : 1);

    update(map, (cell_box){0, 0, map->width, map->height});
    return true;
}

void mote_nav_grid_set_cost(nav_grid *map, cell_box box, float cost) {
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++)
            put_cost(map, column, row, cost);
    update(map, box);
}

// Walls and links follow from each cost, so only the stretch that differs is updated.
void mote_nav_grid_set_row(nav_grid *map, int row, const void *costs) {
    cell_box changed = {map->width, row, 0, row + 1};
    for (int column = 0; column < map->width; column++) {
        float cost = 1;
        if (costs)
            memcpy(&cost, (const char *)costs + column * sizeof cost, sizeof cost);
        if (bits_of_float(cost) == bits_of_float(map->costs[cell_index(map, column, row)]))
            continue;

        put_cost(map, column, row, cost);
        changed.left = MIN(changed.left, column);
        changed.right = column + 1;
    }
    if (changed.left < changed.right)
        update(map, changed);
}

// Searches square rings outward, until no further ring can hold a nearer cell.
mote_vec2 mote_nav_grid_nearest_free(const nav_grid *map, int group, mote_vec2 point) {
    const uint32_t *words = group_words(map, group);
    float skin = map->groups[group].skin;
    mote_vec2 from = {mote_clamp(point.x / map->cell, 0, (float)map->width),
                      mote_clamp(point.y / map->cell, 0, (float)map->height)};
    int home_column = (int)from.x;
    int home_row = (int)from.y;

    mote_vec2 nearest = from;
    float least = INFINITY;
    for (int ring = 0; (float)(ring - 1) < least; ring++) {
        int last_row = MIN(home_row + ring, map->height - 1);
        for (int row = MAX(home_row - ring, 0); row <= last_row; row++) {
            int hop = abs(row - home_row) == ring ? 1 : 2 * ring;
            for (int column = home_column - ring; column <= home_column + ring; column += hop) {
                if (column < 0 || column >= map->width ||
                    words[cell_index(map, column, row)] & WALL_HERE)
                    continue;

                mote_vec2 spot = {(float)column +
                                      mote_clamp(from.x - (float)column, skin, 1 - skin),
                                  (float)row + mote_clamp(from.y - (float)row, skin, 1 - skin)};
                float distance = mote_vec2_distance(spot, from);
                if (distance < least) {
                    least = distance;
                    nearest = spot;
                }
            }
        }
    }
    return mote_vec2_scale(nearest, map->cell);
}

// How far along a ray the far side of a cell lies, on one axis.
static float next_side(const nav_grid *map, int cell, float from, float direction) {
    if (direction == 0)
        return INFINITY;
    return ((float)(cell + (direction > 0)) * map->cell - from) / direction;
}

// Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing", 1987.
FORCE_INLINE float trace(const nav_grid *map, const uint32_t *words, float highest_cost,
                         mote_vec2 from, mote_vec2 direction, float reach) {
    int column = (int)(from.x * map->per_cell);
    int row = (int)(from.y * map->per_cell);
    float travelled = 0;
    for (;;) {
        int cell = cell_index(map, column, row);
        if (words ? words[cell] & WALL_HERE || map->costs[cell] > highest_cost
                  : map->costs[cell] == 0)
            return MAX(travelled, 0);

        float across = next_side(map, column, from.x, direction.x);
        float down = next_side(map, row, from.y, direction.y);
        travelled = MIN(across, down);
        if (travelled >= reach)
            return INFINITY;

        if (across < down)
            column += direction.x > 0 ? 1 : -1;
        else
            row += direction.y > 0 ? 1 : -1;
    }
}

float mote_nav_grid_raycast(const nav_grid *map, mote_vec2 from, mote_vec2 direction, float reach) {
    return is_on_map(map, from) ? trace(map, NULL, 0, from, direction, reach) : 0;
}

bool mote_nav_grid_is_clear(const nav_grid *map, int group, mote_vec2 from, mote_vec2 to,
                            float highest_cost) {
    mote_vec2 way = mote_vec2_sub(to, from);
    return trace(map, group_words(map, group), highest_cost, from, mote_vec2_normalize(way),
                 mote_vec2_length(way)) == INFINITY;
}
