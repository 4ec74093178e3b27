// The navigation grid: terrain costs, each group's walls, and the links that pressure flows along.
#include "solvers/crowd/navigation/nav_grid.h"

#include <stdlib.h>

#define LINK_MARGIN 32 // cells

// Whether the gap between a cell and some wall is less than `growth` cells.
static bool is_near_wall(const nav_grid *map, int column, int row, int growth) {
    if (column < growth || row < growth || column + growth >= map->width ||
        row + growth >= map->height)
        return true;

    for (int down = -growth; down <= growth; down++)
        for (int across = -growth; across <= growth; across++) {
            int gap_x = MAX(abs(across) - 1, 0);
            int gap_y = MAX(abs(down) - 1, 0);
            if (gap_x * gap_x + gap_y * gap_y < growth * growth &&
                map->costs[cell_index(map, column + across, row + down)] == 0)
                return true;
        }
    return false;
}

static uint32_t walls_around(const uint32_t *word, int stride) {
    const uint32_t *north = word - stride;
    const uint32_t *south = word + stride;
    return ((word[-1] & WALL_HERE) * WALL_WEST | (word[1] & WALL_HERE) * WALL_EAST |
            (north[0] & WALL_HERE) * WALL_NORTH | (south[0] & WALL_HERE) * WALL_SOUTH |
            (north[-1] & WALL_HERE) * WALL_NORTH_WEST | (north[1] & WALL_HERE) * WALL_NORTH_EAST |
            (south[-1] & WALL_HERE) * WALL_SOUTH_WEST | (south[1] & WALL_HERE) * WALL_SOUTH_EAST) /
           WALL_HERE;
}

static void update_walls(nav_grid *map, int group, cell_box changed) {
    clearance *body = &map->groups[group];
    uint32_t *words = group_words(map, group);

    cell_box box = grow_box(changed, body->growth, map->width, map->height);
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            uint32_t *word = &words[cell_index(map, column, row)];
            bool blocked = body->growth == 0 ? map->costs[cell_index(map, column, row)] == 0
                                             : is_near_wall(map, column, row, body->growth);
            body->free_cells += (*word & WALL_HERE ? 1 : 0) - blocked;
            *word = blocked ? WALL_HERE : *word & ~(uint32_t)WALL_HERE;
        }

    box = grow_box(box, 1, map->width, map->height);
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            uint32_t *word = &words[cell_index(map, column, row)];
            *word = (*word & ~(uint32_t)WALLS_AROUND) | walls_around(word, map->stride);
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
    cell_box box = grow_box(changed, 2, map->width + 1, map->height + 1);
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

// It grows by strips, with some room to spare.
void mote_nav_grid_link(nav_grid *map, cell_box nodes) {
    cell_box old = map->linked;
    if (box_contains(old, grow_box(nodes, 0, map->width + 1, map->height + 1)))
        return;

    cell_box all = box_union(old, grow_box(nodes, LINK_MARGIN, map->width + 1, map->height + 1));
    if (is_empty(old))
        old = (cell_box){all.left, all.top, all.left, all.top};
    cell_box strips[] = {{all.left, all.top, all.right, old.top},
                         {all.left, old.top, old.left, old.bottom},
                         {old.right, old.top, all.right, old.bottom},
                         {all.left, old.bottom, all.right, all.bottom}};
    for (int i = 0; i < COUNT_OF(strips); i++)
        if (!is_empty(strips[i]))
            update_links(map, strips[i]);
    map->linked = all;
    map->changed_costs = true;
}

void mote_nav_grid_complete(nav_grid *map) {
    mote_nav_grid_link(map, (cell_box){0, 0, map->width + 1, map->height + 1});
    for (int group = 0; map->shares_walls && group < map->group_count; group++) {
        for (int cell = 0; cell < map->size; cell++)
            group_words(map, group)[cell] = cell_word(map, group, cell);
        map->groups[group].wall_group = group;
        map->changed_words |= 1u << group;
    }
    map->shares_walls = false;
}

static void update(nav_grid *map, cell_box changed) {
    for (int group = 0; group < map->group_count; group++) {
        clearance *body = &map->groups[group];
        if (body->wall_group == group)
            update_walls(map, group, changed);
        body->free_cells = map->groups[body->wall_group].free_cells;
    }

    // A cell changes the links of nodes up to two cells away.
    cell_box near = grow_box(map->linked, 2, map->width, map->height);
    near = (cell_box){MAX(near.left, changed.left), MAX(near.top, changed.top),
                      MIN(near.right, changed.right), MIN(near.bottom, changed.bottom)};
    if (!is_empty(map->linked) && !is_empty(near))
        update_links(map, near);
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
    return (clearance){growth, mote_clamp(radius - (float)growth, MIN_SKIN, MAX_SKIN), 0, 0};
}

bool mote_nav_grid_init(nav_grid *map, const mote_crowd_desc *desc, arena *memory) {
    *map = (nav_grid){.width = desc->map.width,
                      .height = desc->map.height,
                      .stride = ROUND_UP(desc->map.width + 2, MAX_LANES),
                      .cell = desc->cell,
                      .per_cell = 1 / desc->cell,
                      .group_count = desc->group_count};
    map->size = (map->height + 3) * map->stride + 2 * MAX_LANES;

    float **grids[] = {&map->east_links, &map->south_links, &map->per_links, &map->per_area};
    for (int i = 0; i < COUNT_OF(grids); i++)
        if (!(*grids[i] = new_grid(map, memory, (size_t)map->size)))
            return false;
    if (!(map->costs = NEW_ARRAY(memory, float, map->size)) ||
        !(map->words = new_grid(map, memory, (size_t)map->group_count * (size_t)map->size)))
        return false;

    for (int group = 0; group < map->group_count; group++) {
        clearance *body = &map->groups[group];
        *body = clearance_for(desc->groups[group].radius / map->cell);
        body->wall_group = is_large(map) ? first_alike(map, group) : group;
        map->shares_walls |= body->wall_group != group;
        for (int cell = 0; body->wall_group == group && cell < map->size; cell++)
            group_words(map, group)[cell] = WALL_HERE;
    }

    const float *costs = desc->map.costs;
    for (int row = 0; row < map->height; row++)
        for (int column = 0; column < map->width; column++)
            put_cost(map, column, row, costs ? costs[row * map->width + column] : 1);

    update(map, all_cells(map));
    if (!is_large(map))
        mote_nav_grid_complete(map);
    return true;
}

void mote_nav_grid_set_cost(nav_grid *map, cell_box box, float cost) {
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++)
            put_cost(map, column, row, cost);
    update(map, box);
}

// Walls and links follow from each cost, so only the stretch that differs is updated.
void mote_nav_grid_set_row(nav_grid *map, int row, const float *costs) {
    cell_box changed = {map->width, row, 0, row + 1};
    for (int column = 0; column < map->width; column++) {
        float cost = costs ? costs[column] : 1;
        if (cost == map->costs[cell_index(map, column, row)])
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
    const uint32_t *words = wall_words(map, group);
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
    return trace(map, wall_words(map, group), highest_cost, from, mote_vec2_normalize(way),
                 mote_vec2_length(way)) == INFINITY;
}
