// Finds whether a mesh is regular, from its links alone: see tiles.h.
#include "solvers/constraints/tiles.h"

// Even so, packs that need no gathers are no slower than full ones that do.
#define LEAST_LANES_USED 3

#define MOST_TWINS_OF_BLOCK 64

// Of the constraints whose lowest point is this one: how far on their highest is.
typedef struct point_reach {
    int of_any;
    int of_edges;
} point_reach;

static void measure_reaches(const mote_constraints *solver, point_reach *reaches) {
    for (int i = 0; i < solver->constraint_count; i++) {
        const constraint *c = &solver->constraints[i];
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        for (int k = 0; k < constraint_arity(c->kind); k++) {
            lowest = MIN(lowest, c->points[k]);
            highest = MAX(highest, c->points[k]);
        }

        point_reach *reach = &reaches[lowest];
        reach->of_any = MAX(reach->of_any, (int)(highest - lowest));
        if (c->kind == CONSTRAINT_EDGE)
            reach->of_edges = MAX(reach->of_edges, (int)(highest - lowest));
    }
}

// Cuts each run of points that no link leaves. A grid's longest edge goes a row and a column on,
// and its diagonals repeat every two rows. No constraint may reach its own place in the next tile.
static int64_t cut_tiles(const mote_constraints *solver, const point_reach *reaches) {
    int64_t blocks = 0;
    int points = solver->topology.point_count;
    for (int first = 0, end = 0; first < points && blocks < points; first = end) {
        point_reach most = {0};
        for (int last = first; end <= last; end++) {
            last = MAX(last, end + reaches[end].of_any);
            most.of_any = MAX(most.of_any, reaches[end].of_any);
            most.of_edges = MAX(most.of_edges, reaches[end].of_edges);
        }

        int period = 2 * MAX(most.of_edges - 1, 1);
        int least = MAX(DIVIDE_UP(end - first, MAX_LANES), most.of_any + 1);
        int size = MIN(ROUND_UP(least, period), end - first);
        for (int i = 0; i < end - first; i++)
            solver->slots[first + i] = (int)(blocks + i % size) * MAX_LANES + i / size;
        blocks += size;
    }
    return blocks;
}

// Returns its lane.
static int describe(const mote_constraints *solver, const constraint *c, twins *own) {
    *own = (twins){.arity = constraint_arity(c->kind)};
    memset(own->links, -1, sizeof own->links);

    int lane = MAX_LANES;
    for (int k = 0; k < own->arity; k++)
        lane = MIN(lane, solver->slots[c->points[k]] % MAX_LANES);
    for (int k = 0; k < own->arity; k++)
        own->offsets[k] = offset_of(solver, c->points[k]) - lane;
    return lane;
}

static bool match_twins(mote_constraints *solver, arena *scratch, int *firsts, twins_list *found) {
    for (int i = 0; i < solver->constraint_count && solver->is_tiled; i++) {
        twins own;
        int lane = describe(solver, &solver->constraints[i], &own);
        int *first = &firsts[own.offsets[0] / BLOCK_FLOATS];
        int number = *first;
        for (int tried = 0; number > 0; number = found->items[number - 1].next) {
            const twins *other = &found->items[number - 1];
            if (other->arity == own.arity && other->links[lane] < 0 &&
                memcmp(other->offsets, own.offsets, sizeof own.offsets) == 0)
                break;
            solver->is_tiled &= ++tried < MOST_TWINS_OF_BLOCK;
        }

        if (number == 0) {
            own.next = *first;
            if (!PUSH(scratch, *found, own))
                return false;
            number = *first = found->count;
        }
        found->items[number - 1].links[lane] = i;
        solver->is_tiled &= found->count <= solver->constraint_count / LEAST_LANES_USED;
    }
    return true;
}

// Greedy, as in graph.c. Returns false if there are too few colours.
static bool color_twins(const twins_list *found, uint32_t (*taken)[3]) {
    for (twins *own = found->items; own < found->items + found->count; own++) {
        uint32_t unused = UINT32_MAX;
        for (int k = 0; k < own->arity; k++)
            unused &= ~taken[own->offsets[k] / BLOCK_FLOATS][own->arity - 2];
        if (!unused)
            return false;

        own->color = lowest_bit(unused);
        for (int k = 0; k < own->arity; k++)
            taken[own->offsets[k] / BLOCK_FLOATS][own->arity - 2] |= 1u << own->color;
    }
    return true;
}

bool mote_find_tiles(mote_constraints *solver, arena *scratch, twins_list *found) {
    int points = solver->topology.point_count;
    point_reach *reaches = NEW_ARRAY(scratch, point_reach, points);
    if (!reaches)
        return false;

    measure_reaches(solver, reaches);
    int64_t blocks = cut_tiles(solver, reaches);
    solver->is_tiled = solver->constraint_count > 0 && blocks <= points / LEAST_LANES_USED;
    if (!solver->is_tiled)
        return true;

    solver->block_count = (int)blocks + 1;
    int *firsts = NEW_ARRAY(scratch, int, (size_t)blocks);
    uint32_t(*taken)[3] = mote_arena_allocate(scratch, (size_t)blocks, sizeof *taken);
    if (!firsts || !taken || !match_twins(solver, scratch, firsts, found))
        return false;

    solver->is_tiled = solver->is_tiled && color_twins(found, taken);
    return true;
}
