// Finds a place for each agent of an order: the points of a hexagonal lattice that are the shortest
// walk from its destination.
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/motion/walls.h"

#define ROW_HEIGHT 0.8660254f // of the lattice, in spacings

// The usual spacing leaves a gap of half an agent, and stays below the density at which pressure
// would push the formation apart.
#define SPACING_RADII 3
#define FORMATION_FILL 0.7f

typedef struct lattice {
    const route_search *search;
    mote_vec2 centre;
    float spacing;
} lattice;

// Counts the points within a walk of `reach` metres, up to `most`, and writes them to `places`.
static int find_places(const lattice *grid, float reach, formation_point *places, int most) {
    const nav_grid *map = grid->search->map;
    cell_box area = grid->search->area;
    mote_vec2 steps = {grid->spacing, grid->spacing * ROW_HEIGHT};
    mote_vec2 far = {(float)map->width * map->cell, (float)map->height * map->cell};
    int first_row = -(int)(MIN(reach, grid->centre.y) / steps.y);
    int last_row = (int)(MIN(reach, far.y - grid->centre.y) / steps.y);
    int first = -(int)(MIN(reach, grid->centre.x) / steps.x) - 1;
    int last = (int)(MIN(reach, far.x - grid->centre.x) / steps.x);

    int count = 0;
    for (int row = first_row; row <= last_row; row++)
        for (int i = first; i <= last && count < most; i++) {
            mote_vec2 offset = {((float)i + 0.5f * (float)(row & 1)) * steps.x,
                                (float)row * steps.y};
            mote_vec2 point = mote_vec2_add(grid->centre, offset);
            mote_vec2 at = mote_vec2_scale(point, map->per_cell);
            if (mote_vec2_length(offset) > reach || at.x < (float)area.left ||
                at.y < (float)area.top || at.x >= (float)area.right || at.y >= (float)area.bottom)
                continue;

            // Walks are measured between the centres of cells, and so can be a little long.
            int32_t walk = grid->search->front.distances[cell_at(map, point)];
            if (walk != UNREACHED && ((float)walk / CELL_LENGTH - 1.5f) * map->cell <= reach)
                places[count++] = (formation_point){{point.x, point.y}, 0};
        }
    return count;
}

// Returns a reach that holds `count` places. In a room that is too small, they close up.
static float find_room(route_search *search, lattice *grid, int group, formation_point *places,
                       int count) {
    const nav_grid *map = search->map;
    float reach = 0.6f * grid->spacing * sqrtf((float)count);
    for (int settled = 0;; reach *= 1.5f) {
        mote_search_around(search, group, cell_at(map, grid->centre), reach * map->per_cell);
        if (find_places(grid, reach, places, count) == count)
            return reach;

        // A walk through all of a room's cells is the longest that it has.
        bool is_whole_room =
            search->front.settled == settled && reach * map->per_cell > (float)settled;
        settled = search->front.settled;
        if (is_whole_room)
            break;
    }

    while (find_places(grid, reach, places, count) < count)
        grid->spacing *= 0.8f;
    return reach;
}

// Hoare's selection: puts the lower half of the points along `axis` before the rest.
static void split_in_half(formation_point *points, int count, int axis) {
    int middle = count / 2;
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = points[middle].at[axis];
        int i = low;
        int j = high;
        while (i <= j) {
            while (points[i].at[axis] < pivot)
                i++;
            while (pivot < points[j].at[axis])
                j--;
            if (i <= j) {
                formation_point was = points[i];
                points[i++] = points[j];
                points[j--] = was;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

// Halves both sets alike, again and again. So agents keep their neighbours, those in front get the
// far places, and few must pass another.
// NOLINTNEXTLINE(misc-no-recursion): it is at most 28 deep
static void pair_up(formation_point *members, formation_point *places, int count) {
    if (count < 2)
        return;

    mote_vec2 low = {INFINITY, INFINITY};
    mote_vec2 high = {0, 0};
    for (int i = 0; i < count; i++) {
        low = mote_vec2_min(low, (mote_vec2){places[i].at[0], places[i].at[1]});
        high = mote_vec2_max(high, (mote_vec2){places[i].at[0], places[i].at[1]});
    }

    int axis = high.y - low.y > high.x - low.x;
    split_in_half(members, count, axis);
    split_in_half(places, count, axis);
    pair_up(members, places, count / 2);
    pair_up(members + count / 2, places + count / 2, count - count / 2);
}

static mote_vec2 clear_place(const mote_crowd *crowd, const agent_columns *agents, int row,
                             mote_vec2 place) {
    const nav_grid *map = &crowd->solver->map;
    vmap measures = vmap_of(map);
    vlocation spot = locate(&measures, (vpoint){place.x, place.y});
    vpoint ease = clear_of_walls(spot.within, wall_words(map, group_at(crowd, row))[spot.cell],
                                 skin_of(crowd->solver, agents, row));
    return mote_vec2_add_scaled(place, (mote_vec2){ease.x, ease.y}, map->cell);
}

float mote_form_up(mote_crowd *crowd, int count, mote_vec2 centre, float spacing, int group,
                   float radius) {
    const crowd_solver *solver = crowd->solver;
    order_book *book = &crowd->orders;
    if (spacing == 0)
        spacing = MAX(SPACING_RADII * radius * contact_scale(solver),
                      1 / sqrtf(FORMATION_FILL * ROW_HEIGHT * PACKING * solver->desc.max_density));

    // Only if the map has no free cell left is the centre in a wall.
    lattice grid = {&book->site, centre, MAX(spacing, 1e-3f * solver->map.cell)};
    float reach = 0;
    if (count > 1 && is_free_for(&solver->map, group, centre)) {
        reach = find_room(&book->site, &grid, group, book->places, count);
        for (float low = 0; reach - low > 0.01f * grid.spacing + 1e-4f * reach;) {
            float middle = (low + reach) / 2;
            *(find_places(&grid, middle, book->places, count) == count ? &reach : &low) = middle;
        }
        find_places(&grid, reach, book->places, count);
        pair_up(book->members, book->places, count);
    }

    agent_columns agents = mote_crowd_columns(crowd);
    float farthest = 0;
    for (int i = 0; i < count; i++) {
        const float *at = book->places[i].at;
        mote_vec2 place = reach > 0 ? (mote_vec2){at[0], at[1]} : centre;
        int row = book->members[i].row;
        put_pair(crowd, COLUMN_TARGET_X, row, clear_place(crowd, &agents, row, place));
        farthest = MAX(farthest, mote_vec2_distance(place, centre));
    }
    return farthest + MAX(grid.spacing, solver->map.cell);
}
