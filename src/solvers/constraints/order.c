// Orders a mesh's triangles so that those near each other in the list are near each other in the
// mesh.
//
// No positions are known yet. So each point's coordinates are the numbers of edges between it and
// three far-flung points of its piece, and the order is that of a Morton curve through those.
#include "solvers/constraints/constraints.h"

#include <stdlib.h>

#define LANDMARKS 3
#define MORTON_BITS 12 // of each coordinate

typedef struct ordering {
    const mesh *topology;
    triangle_fans fans;
    uint32_t *queue;
    uint32_t *hops[1 + LANDMARKS]; // from a piece's first point, and from each landmark; plus 1
} ordering;

typedef struct keyed_triangle {
    uint64_t key;
    uint32_t index;
    uint32_t corners[3];
} keyed_triangle;

bool mote_list_fans(arena *memory, const mesh *topology, triangle_fans *fans) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    fans->starts = NEW_ARRAY(memory, uint32_t, (size_t)topology->point_count + 1);
    fans->triangles = NEW_ARRAY(memory, uint32_t, corners + 1);
    if (!fans->starts || !fans->triangles)
        return false;

    for (size_t i = 0; i < corners; i++)
        fans->starts[topology->triangles[i]]++;
    for (int i = 0; i < topology->point_count; i++)
        fans->starts[i + 1] += fans->starts[i];
    for (size_t i = corners; i-- > 0;)
        fans->triangles[--fans->starts[topology->triangles[i]]] = (uint32_t)(i / 3);
    return true;
}

// A breadth-first search. Returns the point that is furthest from the sources of this search and of
// the landmarks before it.
static uint32_t count_hops(const ordering *o, int search, uint32_t origin) {
    uint32_t *hops = o->hops[search];
    uint32_t furthest = origin;
    uint32_t most = 0;
    hops[origin] = 1;
    o->queue[0] = origin;

    for (int done = 0, found = 1; done < found; done++) {
        uint32_t point = o->queue[done];
        uint32_t nearest = hops[point];
        for (int earlier = 1; earlier < search; earlier++)
            nearest = MIN(nearest, o->hops[earlier][point]);
        furthest = nearest > most ? point : furthest;
        most = MAX(most, nearest);

        for (uint32_t i = 3 * o->fans.starts[point]; i < 3 * o->fans.starts[point + 1]; i++) {
            uint32_t other = o->topology->triangles[3 * o->fans.triangles[i / 3] + i % 3];
            if (hops[other] == 0) {
                hops[other] = hops[point] + 1;
                o->queue[found++] = other;
            }
        }
    }
    return furthest;
}

static uint64_t key_of(const ordering *o, uint32_t piece, uint32_t point) {
    uint64_t key = piece;
    for (int bit = MORTON_BITS - 1; bit >= 0; bit--)
        for (int landmark = 1; landmark <= LANDMARKS; landmark++)
            key = key << 1 | (o->hops[landmark][point] >> bit & 1);
    return key;
}

static int compare_keys(const void *first, const void *second) {
    const keyed_triangle *a = first;
    const keyed_triangle *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)a->index - (int)b->index;
}

static bool order(const mote_constraints *solver, uint32_t *triangles, arena *scratch) {
    const mesh *topology = &solver->topology;
    size_t points = (size_t)topology->point_count;
    ordering o = {.topology = topology,
                  .queue = NEW_ARRAY(scratch, uint32_t, (2 + LANDMARKS) * points)};
    keyed_triangle *sorted = NEW_ARRAY(scratch, keyed_triangle, topology->triangle_count);
    if (!o.queue || !sorted || !mote_list_fans(scratch, topology, &o.fans))
        return false;

    for (int search = 0; search <= LANDMARKS; search++)
        o.hops[search] = o.queue + (1 + search) * points;

    for (int i = 0; i < topology->triangle_count; i++) {
        const uint32_t *corners = triangles + 3 * (size_t)i;
        uint32_t origin = corners[0];
        for (int search = 0; search <= LANDMARKS && o.hops[search][origin] == 0; search++)
            origin = count_hops(&o, search, origin);

        sorted[i] = (keyed_triangle){key_of(&o, solver->contacts.pieces[corners[0]], corners[0]),
                                     (uint32_t)i,
                                     {corners[0], corners[1], corners[2]}};
    }

    qsort(sorted, (size_t)topology->triangle_count, sizeof *sorted, compare_keys);
    for (int i = 0; i < topology->triangle_count; i++)
        memcpy(triangles + 3 * (size_t)i, sorted[i].corners, sizeof sorted[i].corners);
    return true;
}

bool mote_order_triangles(const mote_constraints *solver, uint32_t *triangles) {
    arena scratch = {.context = solver->memory.context};
    bool is_ordered = solver->topology.triangle_count == 0 || order(solver, triangles, &scratch);
    mote_arena_release(&scratch);
    return is_ordered;
}
