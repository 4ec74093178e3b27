// Orders a mesh's points and triangles so that those near each other in the list are near each
// other in the mesh. No positions are known yet, so this goes by the links.
#include "solvers/constraints/constraints.h"

#include <stdlib.h>

typedef struct bisection {
    int point_count;
    int parts;
    uint32_t *order;

    // Each point's neighbours are those from its start up to the next point's.
    uint32_t *starts;
    uint32_t *neighbours;

    uint32_t *queue;
    bool *is_waiting;
} bisection;

static bool list_neighbours(const mote_constraints *solver, bisection *b, arena *scratch) {
    const constraint *end = solver->constraints + solver->constraint_count;
    for (const constraint *link = solver->constraints; link < end; link++)
        for (int k = 0; k < 2 && constraint_arity(link->kind) == 2; k++)
            b->starts[link->points[k]]++;
    for (int i = 0; i < b->point_count; i++)
        b->starts[i + 1] += b->starts[i];

    b->neighbours = NEW_ARRAY(scratch, uint32_t, (size_t)b->starts[b->point_count] + 1);
    for (int i = solver->constraint_count - 1; b->neighbours && i >= 0; i--) {
        const constraint *link = &solver->constraints[i];
        for (int k = 0; k < 2 && constraint_arity(link->kind) == 2; k++)
            b->neighbours[--b->starts[link->points[k]]] = link->points[1 - k];
    }
    return b->neighbours != NULL;
}

// Reorders the points by a breadth-first search from the last of them.
static void order_by_distance(const bisection *b, uint32_t *points, int count) {
    for (int i = 0; i < count; i++)
        b->is_waiting[points[i]] = true;

    int found = 0;
    for (int done = 0, seed = count - 1; done < count; done++) {
        if (done == found) {
            while (!b->is_waiting[points[seed]])
                seed--;
            b->is_waiting[points[seed]] = false;
            b->queue[found++] = points[seed];
        }

        uint32_t point = b->queue[done];
        for (uint32_t i = b->starts[point]; i < b->starts[point + 1]; i++) {
            if (b->is_waiting[b->neighbours[i]])
                b->queue[found++] = b->neighbours[i];
            b->is_waiting[b->neighbours[i]] = false;
        }
    }
    memcpy(points, b->queue, count * sizeof *points);
}

// Recursive graph bisection: the first search finds a far end, and the second starts there.
static void bisect(const bisection *b, int first, int end) {
    if (end - first < 2)
        return;

    int start = part_start(b->point_count, b->parts, first);
    for (int search = 0; search < 2; search++)
        order_by_distance(b, b->order + start, part_start(b->point_count, b->parts, end) - start);
    bisect(b, first, (first + end) / 2);
    bisect(b, (first + end) / 2, end);
}

uint32_t *mote_order_points(const mote_constraints *solver, int parts, arena *scratch) {
    size_t points = (size_t)solver->topology.point_count;
    bisection b = {.point_count = solver->topology.point_count, .parts = parts};
    b.order = NEW_ARRAY(scratch, uint32_t, points);
    b.starts = NEW_ARRAY(scratch, uint32_t, points + 1);
    b.queue = NEW_ARRAY(scratch, uint32_t, points);
    b.is_waiting = NEW_ARRAY(scratch, bool, points);
    if (!b.order || !b.starts || !b.queue || !b.is_waiting || !list_neighbours(solver, &b, scratch))
        return NULL;

    for (size_t i = 0; i < points; i++)
        b.order[i] = (uint32_t)i;
    bisect(&b, 0, parts);
    return b.order;
}

typedef struct keyed_triangle {
    uint64_t key;
    int index;
    uint32_t corners[3];
} keyed_triangle;

static int compare_keys(const void *first, const void *second) {
    const keyed_triangle *a = first;
    const keyed_triangle *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->index - b->index;
}

// By piece, and then by first corner. A leaf of the tree has about half as many points as
// triangles.
static bool sort_triangles(const mote_constraints *solver, uint32_t *triangles, arena *scratch) {
    int points = solver->topology.point_count;
    int count = solver->topology.triangle_count;
    const uint32_t *order =
        mote_order_points(solver, DIVIDE_UP(points, FACE_BRANCHES / 2), scratch);
    uint32_t *ranks = NEW_ARRAY(scratch, uint32_t, points);
    keyed_triangle *sorted = NEW_ARRAY(scratch, keyed_triangle, count);
    if (!order || !ranks || !sorted)
        return false;

    for (int i = 0; i < points; i++)
        ranks[order[i]] = (uint32_t)i;
    for (int i = 0; i < count; i++) {
        const uint32_t *corners = triangles + 3 * (size_t)i;
        uint64_t key = (uint64_t)solver->contacts.pieces[corners[0]] << 32 | ranks[corners[0]];
        sorted[i] = (keyed_triangle){key, i, {corners[0], corners[1], corners[2]}};
    }

    qsort(sorted, (size_t)count, sizeof *sorted, compare_keys);
    for (int i = 0; i < count; i++)
        memcpy(triangles + 3 * (size_t)i, sorted[i].corners, sizeof sorted[i].corners);
    return true;
}

bool mote_order_triangles(const mote_constraints *solver, uint32_t *triangles) {
    arena scratch = {.context = solver->memory.context};
    bool is_sorted =
        solver->topology.triangle_count == 0 || sort_triangles(solver, triangles, &scratch);
    mote_arena_release(&scratch);
    return is_sorted;
}
